import ContractBase
import ContractCore
import ContractEngine

/// The stubs that a server answers from, and what its admin routes may do to them.
package protocol ServedStubs: Sendable {
  /// It may be another after a reload.
  var engine: Engine { get }

  /// The routes that a new session starts with.
  var sessionStart: Routes { get }

  func choose(scenario: String?)
  /// Puts contracts that fit the schema ahead of the rest.
  func putAhead(_ contracts: [Contract]) throws
  func reset()
  /// Told of each scenario that a session chooses.
  func notice(scenario: String)
}

extension AuditedEngine: ServedStubs {
  package var sessionStart: Routes { engine.routes }
  package func putAhead(_ contracts: [Contract]) throws { _ = try override(with: contracts) }
}

extension Engine {
  /// Puts posted contracts ahead of the rest, up to the limit that `docs/reference/limits.md` states.
  package func putAhead(_ contracts: [Contract]) throws {
    let limit = 10_000
    guard routes.overridingCount + contracts.count <= limit else {
      throw Finding(.limitExceeded, "more than \(limit) contracts have been posted since the last reset", at: nil)
    }
    changeRoutes { $0.override(with: contracts) }
  }
}
