import ContractBase
import ContractCore

/// A call, and the contract that took it.
package struct RoutedCall: Sendable {
  var received: ReceivedCall
  var contract: Contract?
  /// Nil if it wasn't judged before it was routed. An endpoint for plain HTTP may take a refused call all the same.
  var verdict: Refusal.Verdict?

  var call: Call { received.call }
  var refusal: Refusal? { if case .refused(let refusal) = verdict { refusal } else { nil } }

  /// The call, as a contract may take it.
  var takeable: Call { refusal == nil ? call : call.withoutGraphQL }

  /// A plain HTTP endpoint answers a batch as a whole.
  var takesWholeBatch: Bool { contract.map { $0.selector == nil } ?? false }
}
