import ContractBase
import ContractCore
import ContractReplies

/// All that differs between answering as a stub in a `URLSession` and answering as a server, in the order it is asked.
package protocol AnswerPolicy: Sendable {
  /// Whether a call is judged before it is routed, so that no GraphQL contract takes an invalid one.
  var refusesAtOnce: Bool { get }

  /// The contract that took the call, or what stands in for one.
  func contract(for routed: RoutedCall, in engine: Engine) -> Contract?

  /// Told of each call, and of whether it is refused. It returns what is given that call's findings, which may come long after the reply's head.
  func reporter(for call: ReceivedCall, answeredBy contract: Contract?, isInvalid: Bool)
    -> @Sendable (JudgedFindings) -> Void

  /// The findings to report before a reply goes out. There is no reply if the contract couldn't make one.
  func check(
    _ reply: RenderedReply?, by contract: Contract, to routed: RoutedCall, isLasting: Bool, in engine: Engine
  )
    -> JudgedFindings

  /// Whether the type and the framing of a lone result follow the request's `Accept` header.
  var negotiatesContent: Bool { get }

  func opened(_ stream: OpenStream)

  func explainMiss(of call: Call, among routes: Routes) -> Finding

  /// What the client gets when there is no reply for it.
  func reply(for failure: AnswerFailure, _ finding: Finding, to call: Call, in environment: Environment) -> WireReply
}

/// Why a call has no reply.
package enum AnswerFailure {
  case unmatched
  /// No contract took it, and no server would.
  case refused(Refusal)
  /// The reply has parts, and the request takes none of their kind.
  case unacceptable
  /// The contract couldn't make its reply.
  case unrenderable
  case handlerThrew(any Error)
}
