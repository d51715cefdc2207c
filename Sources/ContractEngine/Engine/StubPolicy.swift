import ContractBase
import ContractCore
import ContractReplies

/// Answers inside a `URLSession`, where a failure is a `URLError`.
///
/// It runs on a queue that every session shares, so it leaves checking to `Audit`, which reads the engine's events later.
package struct StubPolicy: AnswerPolicy {
  package let refusesAtOnce = false
  package let negotiatesContent = false

  package init() {}

  /// No reply is generated for a request that a server would refuse.
  package func contract(for routed: RoutedCall, in engine: Engine) -> Contract? {
    guard routed.contract == nil, let generator = engine.generator(for: routed.call) else { return routed.contract }
    if case .refused = Refusal.verdict(on: routed.call, in: engine.environment) { return nil }
    return generator
  }

  package func reporter(for call: ReceivedCall, answeredBy contract: Contract?, isInvalid: Bool)
    -> @Sendable (JudgedFindings) -> Void
  {
    { _ in }
  }

  package func check(_: RenderedReply?, by: Contract, to: RoutedCall, isLasting: Bool, in: Engine) -> JudgedFindings {
    JudgedFindings()
  }

  package func opened(_ stream: OpenStream) {}

  package func explainMiss(of call: Call, among routes: Routes) -> Finding {
    routes.contracts.explainMiss(of: call, scenario: routes.scenario)
  }

  package func reply(for failure: AnswerFailure, _ finding: Finding, to call: Call, in environment: Environment)
    -> WireReply
  {
    switch failure {
    case .unmatched, .refused: .failure(.unsupportedURL, finding.message)
    case .unacceptable: .failure(.cannotParseResponse, finding.message)
    case .unrenderable where finding.code == .unsupportedFeature: .failure(.unsupportedURL, finding.message)
    case .unrenderable: .failure(.resourceUnavailable, finding.message)
    case .handlerThrew(let error): WireReply(error: error)
    }
  }
}
