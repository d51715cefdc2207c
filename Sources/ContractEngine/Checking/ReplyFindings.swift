import ContractBase
import ContractReplies
import GraphQLTypes

/// The reply's half of the check of an exchange.
struct ReplyFindings {
  private(set) var all: [Finding] = []

  /// With no expectations, only the text is judged.
  init(of reply: RenderedReply, against expectations: [Expectation], by checker: BodyChecker) {
    if !expectations.isEmpty || reply.events != nil, let results = StreamedResults(of: reply) {
      check(results, of: reply, against: expectations, by: checker)
      return
    }
    guard let document = reply.document else {
      guard reply.unsupported == nil else { return }
      all = [reply.syntaxFault ?? (expectations.isEmpty ? nil : Self.absenceOfJSON(in: reply))].compactMap { $0 }
      if case .bytes(let raw) = reply.content, !all.isEmpty { all[0].tie(toUnchecked: raw.bytes) }
      if !expectations.isEmpty { all += reply.misspellings }
      return
    }
    let written = reply.given ?? document
    all = written.findings + written.duplicateKeys()
    guard reply.checkableBody != nil, !expectations.isEmpty else { return }
    all += reply.misspellings
    if case let data = written.root[.data] ?? written.root, reply.hasStandIns,
      data.variable != nil || Self.isStandIn(written.source[data.span])
    {
      let message =
        "all of this reply's data comes from the request or the cache, so only a stub or a server can check it"
      all.append(Finding(.uncheckedBody, message, at: written.source[data.span]).awaitingRequest)
      return
    }
    if checker.conventions.client == .apolloIOS, let fault = IncrementalReply.newerForm(in: document) {
      all.append(fault)
    }
    for var expectation in expectations {
      expectation.isOfGiven = reply.given != nil
      all += checker.check(written, against: expectation).filter { !Self.isOfOpenTag($0, in: reply) }
    }
  }

  /// A subscription's events are each a result. Any other operation's parts are one, together.
  private mutating func check(
    _ results: StreamedResults, of reply: RenderedReply, against expectations: [Expectation], by checker: BodyChecker
  ) {
    guard reply.unsupported == nil else { return }
    all = results.faults + (checker.conventions.client == .apolloIOS ? results.faultsForApollo : [])
    let operations = expectations.compactMap(\.operation)
    let single = operations.first { $0.definition.kind != .subscription }
    if let operation = operations.first, let framing = results.multipart, results.namesProtocol,
      (framing != .subscriptionSpec) == (single == nil)
    {
      let message =
        "\(operation.title) is a \(operation.definition.kind.rawValue), but this body has the content type of \(single == nil ? "a deferred reply" : "a subscription")"
      all.append(Finding(.malformedResponse, message, at: reply.origin))
    }
    if !expectations.isEmpty, let index = results.parts.firstIndex(where: { $0.document == nil }) {
      let unreadable = Finding(
        .malformedResponse, "event \(index + 1) isn't JSON, so no GraphQL client can read it", at: reply.origin)
      all.append(results.parts[index].syntaxFault ?? unreadable)
      if single != nil { return }
    }
    let isWholeResult =
      results.multipart == nil && results.parts.count == 1 && results.parts[0].document?.root[.hasNext] == nil
    guard single != nil || results.hasPatches, !isWholeResult, let incremental = results.incremental else {
      all += results.parts.filter { $0.document != nil || expectations.isEmpty }.flatMap {
        ReplyFindings(of: $0, against: expectations, by: checker).all
      }
      if let single, results.parts.isEmpty, results.isEnded, all.isEmpty {
        all.append(
          Finding(.malformedResponse, "\(single.title) needs a result, but this reply has none", at: reply.origin))
      }
      return
    }
    var found: [Finding] = []
    for expectation in expectations {
      found +=
        checker.check(incremental.whole, against: expectation) + incremental.faults(against: expectation, by: checker)
    }
    let open = results.parts.first(where: \.hasStandIns)
    all += found.filter { finding in open.map { Self.isOfOpenTag(finding, in: $0) } != true }
    all += results.parts.flatMap { ReplyFindings(of: $0, against: [], by: checker).all + $0.misspellings }
  }

  /// A success must have a body to check. A failure's need not be GraphQL.
  private static func absenceOfJSON(in reply: RenderedReply) -> Finding? {
    guard reply.error == nil, reply.head.isSuccess, reply.laterParts == nil else { return nil }
    var found = "no body"
    if case .bytes(let raw) = reply.content, let first = raw.bytes.first(where: { !$0.isWhitespace }) {
      if case .failure(let fault) = raw.parsed, first == "{" || first == "[" || fault.code == .mergeConflict {
        return fault
      }
      found = "a body that isn't JSON"
    }
    let message = "this reply is a \(reply.head.status) with \(found), which no GraphQL client can read"
    return Finding(.uncheckedBody, message, at: reply.origin)
  }

  /// Whether the finding is about text that stands for a value that isn't known.
  private static func isOfOpenTag(_ finding: Finding, in reply: RenderedReply) -> Bool {
    reply.hasStandIns && finding.code != .missingField && finding.code != .unknownField
      && finding.location.map(isStandIn) == true
  }

  /// JSON text has no form for a value that isn't known, so there it is a string, as `jsonBytes` spells a variable.
  private static func isStandIn(_ value: Location) -> Bool {
    value.bytes.starts(with: "\"{{variables.".utf8) && value.bytes.suffix(3).elementsEqual("}}\"".utf8)
  }
}
