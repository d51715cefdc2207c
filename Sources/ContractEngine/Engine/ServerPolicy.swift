import ContractBase
import ContractCore
import ContractReplies
import GraphQLTypes

/// What a server adds to an engine's contracts for one request, and where that request's findings go.
package protocol ServerPolicyDelegate: Sendable {
  /// What answers a call that no stub does, ahead of a generated reply.
  func spareContract(for call: ReceivedCall) -> Contract?

  /// What answers in place of the GraphQL stub that took a call, if anything does.
  func replacement(of contract: Contract, for call: ReceivedCall) -> Contract?

  func reporter(for call: ReceivedCall, answeredBy contract: Contract?, isInvalid: Bool)
    -> @Sendable (JudgedFindings) -> Void

  func opened(_ stream: OpenStream)
}

/// Answers as GraphQL over HTTP asks: it refuses an invalid call, answers introspection, and gives a failure a status.
///
/// It checks each exchange at once, so that its verdict covers all that a client has got.
package struct ServerPolicy: AnswerPolicy {
  package let refusesAtOnce = true
  package let negotiatesContent = true
  private let delegate: any ServerPolicyDelegate

  package init(delegate: any ServerPolicyDelegate) { self.delegate = delegate }

  package func contract(for routed: RoutedCall, in engine: Engine) -> Contract? {
    if let contract = routed.contract, contract.selector != nil {
      return delegate.replacement(of: contract, for: routed.received) ?? contract
    }
    var received = routed.received
    received.call = routed.takeable
    if engine.environment.project != nil, received.call.graphQL?.runnable.first.map(Introspector.answers) == true {
      if let contract = routed.contract { engine.changeRoutes { $0.giveBack(contract) } }
      return .introspection(at: engine.location)
    }
    return routed.contract ?? delegate.spareContract(for: received) ?? engine.generator(for: received.call)
  }

  package func reporter(for call: ReceivedCall, answeredBy contract: Contract?, isInvalid: Bool)
    -> @Sendable (JudgedFindings) -> Void
  {
    delegate.reporter(for: call, answeredBy: contract, isInvalid: isInvalid)
  }

  package func check(
    _ reply: RenderedReply?, by contract: Contract, to routed: RoutedCall, isLasting: Bool, in engine: Engine
  ) -> JudgedFindings {
    let graphQL = routed.call.graphQL
    var fits: Locked<KnownFits>?
    if isLasting, graphQL?.onError == nil, case .faultless = routed.verdict { fits = engine.knownFits }
    if let graphQL, fits?.withLock({ $0.has(contract, for: graphQL) }) == true { return JudgedFindings() }
    let found = AnswerFindings(of: routed.call, answeredBy: contract, with: reply, in: engine.environment)
    let findings = found.general + (found.exchange?.findings.blaming(contract) ?? JudgedFindings())
    if findings.isEmpty, let graphQL { fits?.withLock { $0.add(contract, for: graphQL) } }
    return findings
  }

  package func opened(_ stream: OpenStream) { delegate.opened(stream) }

  package func explainMiss(of call: Call, among routes: Routes) -> Finding {
    let isREST = call.seemsREST
    let call = isREST ? call.withoutGraphQL : call
    let rivals = routes.contracts.filter { !isREST || $0.selector == nil }
    guard rivals.isEmpty else { return rivals.explainMiss(of: call, scenario: routes.scenario) }
    return Finding(.unmatchedRequest, "no stub \(isREST ? "or file " : "")answers \(call.summary)", at: nil)
  }

  package func reply(for failure: AnswerFailure, _ finding: Finding, to call: Call, in environment: Environment)
    -> WireReply
  {
    let status: Int
    switch failure {
    case .refused(let refusal): return refusal.reply(to: call)
    case .unmatched: status = 404
    case .unacceptable: status = 406
    case .unrenderable where finding.code == .unmatchedRequest: status = 404
    case .unrenderable: status = finding.topic == .liveReply ? 502 : 500
    case .handlerThrew: return .error(500, finding.message)
    }
    return environment.settings.dialect.hasPlainTextErrors
      ? Self.voodooError(status, finding.message, to: call) : .error(status, finding.message)
  }

  private static func voodooError(_ status: Int, _ message: String, to call: Call) -> WireReply {
    let isRESTMiss = status == 404 && call.graphQL == nil
    let text = isRESTMiss ? "No endpoint registered for: \(call.request.method) \(call.request.url.path)" : message
    return WireReply(
      head: .init(status: status, headers: [Header("Content-Type", "text/plain")]), body: Array(text.utf8))
  }
}
