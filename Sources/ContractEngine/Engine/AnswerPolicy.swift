import ContractBase
import ContractCore
import ContractReplies

/// All that differs between answering as a stub in a `URLSession` and answering as a server, in the order it is asked.
package protocol AnswerPolicy: Sendable {
  /// Whether a call may run at all.
  func verdict(on call: Call, isWellTyped: Bool, in environment: Environment) -> Refusal.Verdict

  /// The contract that took the call, or what stands in for one.
  func contract(for routed: RoutedCall, in engine: Engine) -> Contract?

  /// Told of each call. It returns what is given that call's findings, which may come long after the reply's head.
  func reporter(for call: ReceivedCall, answeredBy contract: Contract?) -> @Sendable (JudgedFindings) -> Void

  /// The findings to report before a reply goes out. There is no reply if the contract couldn't make one.
  func check(
    _ reply: RenderedReply?, by contract: Contract, to routed: RoutedCall, isLasting: Bool, in engine: Engine
  )
    -> JudgedFindings

  /// Whether the type and the framing of a lone result follow the request's `Accept` header.
  var negotiatesContent: Bool { get }

  func opened(_ stream: OpenStream)

  /// For a call that no contract takes: why it is invalid, if it is to be told so.
  func refusal(ofMissed routed: RoutedCall) -> Refusal?

  func explainMiss(of call: Call, among routes: Routes) -> Finding

  /// What the client gets when there is no reply for it.
  func reply(for failure: AnswerFailure, _ finding: Finding, to call: Call, in environment: Environment) -> WireReply
}

/// Why a call has no reply.
package enum AnswerFailure {
  case unmatched
  /// The reply has events, and the request takes no stream.
  case unacceptable
  /// The contract couldn't make its reply.
  case unrenderable
  case handlerThrew(any Error)
}
