import GraphQLSyntax

/// The replies in which a server has found nothing wrong for one document, so that it needn't walk them again.
///
/// Only Boolean variables decide what an operation selects, so the verdict on a reply that never varies holds for every
/// request with the same ones.
struct KnownFits: Sendable {
  private struct Fit: Equatable {
    let contract: Contract
    let operation: Name?
    /// For each variable that the operation declares: absent, not a Boolean, or its value.
    let choices: [Bool??]
  }

  private static var limit: Int { 64 }

  private var fits: [Fit] = []

  private static func fit(of contract: Contract, to call: GraphQLCall) -> Fit {
    let operation = call.runnable.first
    let choices = operation?.definition.variables.map { call.variables[$0.name].map(\.boolean) }
    return Fit(contract: contract, operation: operation?.name, choices: choices ?? [])
  }

  func has(_ contract: Contract, for call: GraphQLCall) -> Bool { fits.contains(Self.fit(of: contract, to: call)) }

  mutating func add(_ contract: Contract, for call: GraphQLCall) {
    if fits.count < Self.limit { fits.append(Self.fit(of: contract, to: call)) }
  }
}
