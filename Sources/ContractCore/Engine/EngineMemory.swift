import GraphQLSyntax

/// What an engine keeps so as not to work it out again: parsed documents, and replies that never vary.
package struct EngineMemory: Sendable {
  private var byText: [[UInt8]: RequestDocument] = [:]
  private var byHash: [String: RequestDocument] = [:]
  /// Comparing with the newest text is much quicker than hashing.
  private var newest: (text: [UInt8], document: RequestDocument)?
  private var replies: [Contract: RenderedReply] = [:]

  package init() {}

  package subscript(documentOf text: [UInt8]) -> RequestDocument? {
    get { newest?.text == text ? newest?.document : byText[text] }
    set {
      if let newest { byText[newest.text] = newest.document }
      newest = newValue.map { (text, $0) }
    }
  }

  subscript(replyOf contract: Contract) -> RenderedReply? { replies[contract] }

  /// Keeps the reply of a contract, if every request would bring the same.
  package mutating func keep(_ reply: RenderedReply, for contract: Contract) {
    if !reply.dependsOnRequest, reply.laterParts == nil { replies[contract] = reply }
  }

  /// Keeps the text that a persisted query was sent with. It returns a warning if the hash had another.
  mutating func persist(_ call: GraphQLCall) -> Finding? {
    guard let hash = call.persistedHash, let document = call.document,
      let earlier = byHash.updateValue(document, forKey: hash), earlier.source?.bytes != document.source?.bytes
    else { return nil }
    let message = "the hash \(hash.shortened()) was sent with two different texts, so a server refuses at least one"
    return Finding(.invalidRequest, message, at: nil).with(.warning)
  }

  /// A persisted query is matched and checked by the text that was once sent with its hash.
  func completed(_ call: GraphQLCall) -> GraphQLCall {
    guard call.document == nil, let hash = call.persistedHash else { return call }
    var call = call
    call.document = byHash[hash]
    return call
  }
}
