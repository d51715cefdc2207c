import ContractCore
import ContractEngine

/// The stubs that a server answers from, and what its admin routes may do to them.
package protocol ServedStubs: Sendable {
  /// It may be another after a reload.
  var engine: Engine { get }

  func choose(scenario: String?)
  /// Puts contracts that fit the schema ahead of the rest.
  func putAhead(_ contracts: [Contract]) throws
  func reset()
}

extension AuditedEngine: ServedStubs {
  package func putAhead(_ contracts: [Contract]) throws { _ = try override(with: contracts) }
}
