import GraphQLSyntax

/// An engine whose contracts are checked as they are added, and whose exchanges are checked when someone asks.
package final class AuditedEngine: Sendable {
  package let engine: Engine
  private let audit: Locked<Audit>

  package init(in setting: Setting, scenario: String?, at location: Location) {
    engine = Engine(Engine.Routes(scenario: scenario), in: setting, at: location)
    audit = Locked(Audit(in: setting))
  }

  /// Adds contracts after those that are there. It throws, and adds none, if an active one doesn't fit the schema.
  package func add(_ contracts: [Contract]) throws {
    try audit.withLock { audit in
      let routes = engine.routes
      var router = routes.router
      for contract in contracts { router.add(contract) }
      let start = routes.router.contracts.count
      let errors = audit.checkContracts(of: router, scenario: routes.scenario, from: start)
      guard errors.isEmpty else {
        audit.forget(from: start)
        throw FatalFindings(Array(errors))
      }
      engine.changeRoutes { $0.router = router }
    }
  }

  /// The scenario's contracts are checked when it is first chosen.
  package func choose(scenario: String?) {
    audit.withLock { audit in
      engine.changeRoutes { $0.scenario = scenario }
      audit.record(audit.checkContracts(of: engine.routes.router, scenario: scenario))
    }
  }

  /// The active contracts that have answered nothing.
  package var unusedContracts: [Contract] {
    let routes = engine.routes
    return routes.router.contracts.enumerated()
      .filter { routes.answers[$0.offset] == nil && $0.element.isActive(in: routes.scenario) }.map(\.element)
  }

  /// Every error and warning so far.
  package var findings: JudgedFindings {
    audit.withLock { audit in
      let events = engine.takeEvents()
      audit.check(events, contracts: engine.routes.router.contracts)
      return audit.findings.reworded { $0 = $0.placed(at: engine.location) }
    }
  }
}
