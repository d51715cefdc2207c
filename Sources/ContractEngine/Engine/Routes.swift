import ContractCore

/// Which contracts can answer, and how often each has.
package struct Routes: Sendable {
  /// Contracts that answer ahead of all that were there before them.
  struct Override: Sendable {
    let number: Int
    let router: Router
  }

  package var router: Router
  /// The oldest first.
  var overrides: [Override] = []
  package var scenario: String?
  /// What answers a valid GraphQL request that nothing else does.
  package var fallback: Contract?
  /// Contracts of `router` ahead of this position that have `times` count as used up.
  package var sequenceStart = 0
  private(set) var answers: [Contract: Int] = [:]

  package init(_ router: Router = Router(), scenario: String?) {
    self.router = router
    self.scenario = scenario
  }

  /// In the order in which they are asked.
  var routers: [Router] { overrides.reversed().map(\.router) + [router] }
  package var contracts: [Contract] { routers.flatMap(\.contracts) }

  /// The active contracts that have a filter.
  var filtered: [Contract] {
    guard !overrides.isEmpty || !router.filtered.isEmpty else { return [] }
    return routers.flatMap(\.filtered).filter { $0.isActive(in: scenario) }
  }

  func isUnused(_ contract: Contract) -> Bool { answers[contract] == nil && contract.isActive(in: scenario) }

  mutating func take(_ call: Call) -> Contract? {
    func route(by router: Router, from start: Int) -> Contract? {
      router.route(call, scenario: scenario, sequenceStart: start) { position in
        let contract = router.contracts[position]
        return contract.conditions.times.map { position >= start && answers[contract] ?? 0 < $0 } ?? true
      }.map { router.contracts[$0] }
    }
    var found: Contract?
    for override in overrides.reversed() where found == nil { found = route(by: override.router, from: 0) }
    guard let contract = found ?? route(by: router, from: sequenceStart) else { return nil }
    answers.count(contract, by: 1)
    return contract
  }

  /// For a contract that took a call and couldn't answer it yet.
  mutating func giveBack(_ contract: Contract) { answers.count(contract, by: -1) }

  /// Puts contracts ahead of all that are there, for good.
  package mutating func override(with contracts: [Contract]) {
    overrides.append(Override(number: overrides.count, router: Router(contracts)))
  }

  package var overridingCount: Int { overrides.reduce(0) { $0 + $1.router.contracts.count } }

  /// Goes on where `earlier` was, for contracts that have been read again. Those of a file that changed start anew.
  package mutating func resume(from earlier: Routes) {
    scenario = earlier.scenario
    overrides = earlier.overrides
    let counted = earlier.answers.filter { $0.key.conditions.times != nil }
    for contract in contracts where contract.conditions.times != nil {
      let source = contract.location.source
      answers[contract] =
        counted.first { old, _ in
          old.location.span == contract.location.span && old.location.source.path == source.path
            && old.location.source.bytes == source.bytes
        }?.value
    }
  }
}

extension [Contract: Int] {
  /// A count of none has no entry.
  mutating func count(_ contract: Contract, by step: Int) {
    let count = self[contract, default: 0] + step
    self[contract] = count > 0 ? count : nil
  }
}
