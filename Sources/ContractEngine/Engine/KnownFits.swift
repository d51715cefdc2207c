import ContractCore
import GraphQLSyntax

/// The replies in which a server has found nothing wrong for an operation, so that it needn't walk them again.
///
/// Only Boolean variables decide what an operation selects, so the verdict on a reply that never varies holds for every
/// request with the same ones.
struct KnownFits: Sendable {
  private struct Fit {
    /// It goes when the engine forgets the request's document.
    weak var operation: ResolvedOperation?
    /// For each variable that the operation declares: absent, not a Boolean, or its value.
    let choices: [Bool??]

    init(_ call: GraphQLCall) {
      let operation = call.runnable.first
      self.operation = operation
      choices = operation?.definition.variables.map { call.variables[$0.name].map(\.boolean) } ?? []
    }
  }

  /// How many are kept for each contract. The oldest makes room.
  private static var limit: Int { 64 }

  private var fits: [Contract: [Fit]] = [:]

  func has(_ contract: Contract, for call: GraphQLCall) -> Bool {
    let wanted = Fit(call)
    guard let operation = wanted.operation else { return false }
    return fits[contract]?.contains { $0.operation === operation && $0.choices == wanted.choices } == true
  }

  mutating func add(_ contract: Contract, for call: GraphQLCall) {
    if fits[contract]?.count == Self.limit { fits[contract]?.removeFirst() }
    fits[contract, default: []].append(Fit(call))
  }
}
