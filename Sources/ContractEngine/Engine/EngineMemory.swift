import ContractBase
import ContractCore
import ContractReplies

/// What an engine keeps so as not to work it out again: recent documents, parsed, and replies that never vary.
package struct EngineMemory: Sendable {
  /// An array is hashed a byte at a time, which is slow.
  private struct Text: Hashable {
    let bytes: [UInt8]

    func hash(into hasher: inout Hasher) { bytes.withUnsafeBytes { hasher.combine(bytes: $0) } }
  }

  private var byText = RecentValues<Text, RequestDocument>(budget: 1 << 20)
  /// A client whose hash was forgotten is asked for the text again, as by any server.
  private var byHash = RecentValues<String, RequestDocument>(budget: 4 << 20)
  /// Comparing with the newest text is much quicker than hashing.
  private var newest: RequestDocument?
  private var newestText: [UInt8] = []
  private var replies: [Contract: RenderedReply] = [:]

  package init() {}

  /// A document takes room in line with its text, and a little besides.
  private static func cost(ofText length: Int) -> Int { length + 512 }

  mutating func document(withText text: [UInt8]) -> RequestDocument? {
    newestText.isIdentical(with: text) ? newest : byText.value(for: Text(bytes: text))
  }

  package mutating func keep(_ document: RequestDocument, withText text: [UInt8]) {
    if let newest { byText.insert(newest, for: Text(bytes: newestText), cost: Self.cost(ofText: newestText.count)) }
    newest = document
    newestText = text
  }

  subscript(replyOf contract: Contract) -> RenderedReply? { replies[contract] }

  /// Keeps the reply of a contract, if every request would bring the same.
  package mutating func keep(_ reply: RenderedReply, for contract: Contract) {
    if reply.isLasting { replies[contract] = reply.readyToRepeat }
  }

  /// Keeps the text that a persisted query was sent with.
  mutating func persist(_ call: GraphQLCall) {
    guard let hash = call.persistedHash, let document = call.document else { return }
    byHash.insert(document, for: hash, cost: Self.cost(ofText: hash.utf8.count + (document.source?.bytes.count ?? 0)))
  }

  /// A persisted query is matched and checked by the text that was once sent with its hash.
  mutating func completed(_ call: GraphQLCall) -> GraphQLCall {
    guard call.document == nil, let hash = call.persistedHash else { return call }
    var call = call
    call.document = byHash.value(for: hash)
    return call
  }
}
