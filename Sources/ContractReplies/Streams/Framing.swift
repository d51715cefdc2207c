import ContractBase
import ContractCore

/// How several results are sent in one reply.
package enum Framing: Sendable {
  /// Apollo's two multipart protocols.
  case deferredParts, subscriptionParts
  /// GraphQL over server-sent events, with a connection for each operation.
  case graphQLEvents
  /// Server-sent events with no names, for a request that isn't GraphQL.
  case plainEvents
  /// Each result on its own, for a WebSocket.
  case messages

  private static let delimiter = "\r\n--graphql"

  /// The one that the request asks for by name, if any.
  init?(namedBy request: WireRequest, isSubscription: Bool) {
    let acceptance = Acceptance(of: request)
    if request.isMessage {
      self = .messages
    } else if isSubscription
      ? acceptance.namesMultipart("subscriptionSpec", "1.0") : acceptance.namesMultipart("deferSpec", "20220824")
    {
      self = isSubscription ? .subscriptionParts : .deferredParts
    } else if acceptance.namesEventStream {
      self = .graphQLEvents
    } else {
      return nil
    }
  }

  /// Apollo iOS and Python's gql need these values without quotes.
  var contentType: String {
    switch self {
    case .deferredParts: MediaType.multipart + ";boundary=graphql;deferSpec=20220824"
    case .subscriptionParts: MediaType.multipart + ";boundary=graphql;subscriptionSpec=1.0"
    case .graphQLEvents, .plainEvents: MediaType.eventStream + "; charset=utf-8"
    case .messages: MediaType.json
    }
  }

  private var isMultipart: Bool { self == .deferredParts || self == .subscriptionParts }

  var opening: [UInt8] { isMultipart ? Array(Self.delimiter.utf8) : [] }

  /// A client takes a part only when the next delimiter comes, so each part brings that along.
  func frame(_ result: [UInt8]) -> [UInt8] {
    switch self {
    case .deferredParts: Self.part(result)
    case .subscriptionParts: Self.part("{\"payload\":".utf8 + result + "}".utf8)
    case .graphQLEvents: "event: next\n".utf8 + Self.event(result)
    case .plainEvents: Self.event(result)
    case .messages: result
    }
  }

  var closing: [UInt8] {
    Array((isMultipart ? "--\r\n" : self == .graphQLEvents ? "event: complete\ndata:\n\n" : "").utf8)
  }

  var heartbeat: [UInt8]? {
    switch self {
    case .subscriptionParts: Self.part(Array("{}".utf8))
    case .graphQLEvents, .plainEvents: Array(":\n\n".utf8)
    case .deferredParts, .messages: nil
    }
  }

  private static func part(_ json: [UInt8]) -> [UInt8] {
    "\r\ncontent-type: application/json\r\n\r\n".utf8 + json + delimiter.utf8
  }

  private static func event(_ text: [UInt8]) -> [UInt8] {
    let lines = text.filter { $0 != "\r" }.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
    return lines.flatMap { Array("data: ".utf8) + $0 + "\n".utf8 } + "\n".utf8
  }
}
