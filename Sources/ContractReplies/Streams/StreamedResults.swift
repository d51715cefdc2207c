import ContractBase
import ContractCore
import GraphQLTypes

/// The GraphQL results of a reply that streams: its events, or the parts of a body that was framed by hand.
package struct StreamedResults {
  package internal(set) var parts: [RenderedReply] = []
  /// What is wrong with the framing.
  package var faults: [Finding] = []
  /// What only Apollo iOS can't read in it.
  package var faultsForApollo: [Finding] = []
  /// For a multipart body: the protocol that its content type names, or that of a deferred reply if it names none.
  package var multipart: MultipartProtocol?
  package var namesProtocol = false
  /// Whether nothing is to follow the last part.
  package var isEnded = true

  /// Nil for a reply that is one result, or no GraphQL.
  package init?(of reply: RenderedReply) {
    if let events = reply.events {
      parts = events.listed.filter { $0.error == nil }
      isEnded = events.ending == .complete && events.openFeed == nil && parts.count == events.listed.count
      return
    }
    guard case .bytes(let raw) = reply.content, reply.document == nil, reply.error == nil, reply.head.isSuccess,
      let type = reply.head.headers["Content-Type"], let text = try? raw.text()
    else { return nil }
    switch MediaType.essence(of: type) {
    case MediaType.multipart: readMultipart(text, type: type, of: reply)
    case MediaType.eventStream: readEventStream(text, of: reply)
    default: return nil
    }
  }

  package var hasPatches: Bool { parts.dropFirst().contains { $0.document?.root[.incremental] != nil } }

  /// The parts as those of one result.
  package var incremental: IncrementalReply? { IncrementalReply(parts.compactMap(\.document), isEnded: isEnded) }
}

extension RenderedReply {
  /// As `checkableBody`, for a stream too: each of its events, or its incremental parts as one.
  package var checkableBodies: [ValueDocument] {
    guard let results = StreamedResults(of: self) else { return checkableBody.map { [$0] } ?? [] }
    return results.hasPatches ? results.incremental.map { [$0.whole] } ?? [] : results.parts.compactMap(\.checkableBody)
  }
}
