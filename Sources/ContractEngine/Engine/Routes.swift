import ContractBase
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
  var usedInSessions: Set<Contract> = []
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

  /// The active contracts that declare objects, from the weightiest down.
  var declarations: [Contract] {
    guard !overrides.isEmpty || !router.declarations.isEmpty else { return [] }
    return routers.map(\.declarations).flatMap { all in
      all.filter { scenario != nil && $0.conditions.scenario == scenario }
        + all.filter { $0.conditions.scenario == nil }
    }
  }

  package func isUnused(_ contract: Contract) -> Bool {
    answers[contract] == nil && !usedInSessions.contains(contract) && contract.objects == nil
      && contract.isActive(in: scenario)
  }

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

  /// The warning for a call that gets a generated reply, though a stub lacked only a header or a variable.
  func nearMiss(of call: Call) -> Finding? {
    let name = call.graphQL?.operationName
    let near = routers.lazy.flatMap(\.contracts).first { contract in
      guard name == nil || contract.soleName ?? name == name, contract.selector != nil, contract.isActive(in: scenario)
      else { return false }
      return switch contract.mismatch(with: call) {
      case .variable, .present, .header: true
      default: false
      }
    }
    guard var finding = near.map({ [$0].explainMiss(of: call, scenario: scenario) }) else { return nil }
    finding.message += "; a generated reply answered in its place"
    return finding.with(.warning)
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
    resumeCounts(from: earlier)
  }

  /// Takes over how often each contract has answered, and nothing of what these routes have counted.
  package mutating func resumeCounts(from earlier: Routes) {
    let counted = earlier.answers.filter { $0.key.conditions.times != nil && $0.key.origin == .file }
    answers = [:]
    for contract in contracts where contract.conditions.times != nil {
      let source = contract.location.source
      answers[contract] =
        earlier.answers[contract]
        ?? counted.first { old, _ in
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
