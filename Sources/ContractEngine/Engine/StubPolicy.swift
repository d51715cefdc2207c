import ContractBase
import ContractCore
import ContractReplies

/// Answers inside a `URLSession`, where a failure is a `URLError`.
///
/// It runs on a queue that every session shares, so it leaves checking to `Audit`, which reads the engine's events later.
package struct StubPolicy: AnswerPolicy {
  package let negotiatesContent = false

  package init() {}

  package func verdict(on call: Call, isWellTyped: Bool, in environment: Environment) -> Refusal.Verdict { .passable }

  /// No reply is generated for a request that a server would refuse. Its findings are then reported beside the miss.
  package func contract(for routed: RoutedCall, in engine: Engine) -> Contract? {
    guard routed.contract == nil, let generator = engine.generator(for: routed.call) else { return routed.contract }
    guard let graphQL = routed.call.graphQL, graphQL.document != nil, let project = engine.environment.project else {
      return generator
    }
    let isValid =
      graphQL.runnable.count == 1
      && !SentExchange(graphQL, answeredBy: generator, with: nil, in: project).findings.hasErrors
    if !isValid { engine.keep(.answer(routed.call, by: generator, reply: nil)) }
    return isValid ? generator : nil
  }

  package func reporter(for call: ReceivedCall, answeredBy contract: Contract?) -> @Sendable (JudgedFindings) -> Void {
    { _ in }
  }

  package func check(_: RenderedReply?, by: Contract, to: RoutedCall, isLasting: Bool, in: Engine) -> JudgedFindings {
    JudgedFindings()
  }

  package func opened(_ stream: OpenStream) {}

  package func refusal(ofMissed routed: RoutedCall) -> Refusal? { nil }

  package func explainMiss(of call: Call, among routes: Routes) -> Finding {
    routes.contracts.explainMiss(of: call, scenario: routes.scenario)
  }

  package func reply(for failure: AnswerFailure, _ finding: Finding, to call: Call, in environment: Environment)
    -> WireReply
  {
    switch failure {
    case .unmatched: .failure(.unsupportedURL, finding.message)
    case .unacceptable: .failure(.cannotParseResponse, finding.message)
    case .unrenderable where finding.code == .unsupportedFeature: .failure(.unsupportedURL, finding.message)
    case .unrenderable: .failure(.resourceUnavailable, finding.message)
    case .handlerThrew(let error): WireReply(error: error)
    }
  }
}
