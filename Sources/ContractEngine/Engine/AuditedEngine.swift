import ContractBase
import ContractCore
import ContractThreads
import Foundation

/// An engine whose contracts are checked as they are added, and whose exchanges are checked when someone asks.
package final class AuditedEngine: Sendable {
  private struct State {
    var audit: Audit
    /// What `reset` returns to.
    var start: (routes: Routes, audit: Audit)?
    var overrides = 0
    /// The positions of the calls that `nextCall` has given out.
    var awaited: Set<Int> = []
    /// Overrides that were removed before they had answered anything.
    var removedUnused: [Contract] = []
    var findingsBeforeReset = JudgedFindings()
    var usedBeforeReset: Set<Contract> = []
    var wasRead = false
  }

  /// How long a verdict waits for handlers that are still running.
  private static var patience: Double { 2 }

  package let engine: Engine
  private let state: Locked<State>

  package init(in environment: Environment, scenario: String?, at location: Location) {
    engine = Engine(Routes(scenario: scenario), in: environment, at: location)
    state = Locked(State(audit: Audit(in: environment, scenario: scenario)))
  }

  // MARK: Contracts

  /// Adds contracts after those that are there. It throws, and adds none, if an active one doesn't fit the schema.
  package func add(_ contracts: [Contract]) throws {
    try state.withLock { state in
      let routes = engine.routes
      var router = routes.router
      for contract in contracts { router.add(contract) }
      try state.audit.admit(router, from: routes.router.contracts.count, scenario: routes.scenario)
      engine.changeRoutes { $0.router = router }
    }
  }

  /// As `add`, but ahead of all that are there. It returns the number to remove them by.
  package func override(with contracts: [Contract]) throws -> Int {
    try state.withLock { state in
      let override = Routes.Override(number: state.overrides, router: Router(contracts))
      try state.audit.admit(override.router, from: 0, scenario: engine.routes.scenario)
      state.overrides += 1
      engine.changeRoutes { $0.overrides.append(override) }
      return override.number
    }
  }

  package func removeOverride(_ number: Int) {
    state.withLock { state in
      let routes = engine.routes
      guard let override = routes.overrides.first(where: { $0.number == number }) else { return }
      state.removedUnused += override.router.contracts.filter(routes.isUnused)
      engine.changeRoutes { $0.overrides.removeAll { $0.number == number } }
    }
  }

  package func failForUnstubbed() { engine.changeRoutes { $0.fallback = nil } }

  /// Has each valid GraphQL request that no contract matches answered with a reply that is all made up.
  package func generateForUnstubbed() throws {
    let fallback = try Contract.generator(in: engine.environment, at: engine.location)
    engine.changeRoutes { $0.fallback = fallback }
  }

  /// The scenario's contracts are checked when it is first chosen.
  package func choose(scenario: String?) {
    state.withLock { state in
      engine.changeRoutes { $0.scenario = scenario }
      state.audit.choose(scenario, among: engine.routes.routers)
    }
  }

  /// Has the contracts of a scenario checked, for a session that has chosen it.
  package func notice(scenario: String) { state.withLock { $0.audit.choose(scenario, among: engine.routes.routers) } }

  /// Makes the present what `reset` returns to. Nothing may have been answered yet.
  package func markStart() { state.withLock { $0.start = (engine.routes, $0.audit) } }

  /// Errors that nobody has read stay.
  package func reset() {
    // A handler that is let go may hold the last reference to the stub, whose end takes the lock.
    let former = (engine.routes, state.withLock { $0.audit })
    defer { withExtendedLifetime(former) {} }
    state.withLock { state in
      guard let start = state.start else { return }
      let current = currentFindings(&state)
      let cleared = state.audit.restart(from: start.audit, leaving: current)
      state.findingsBeforeReset = (state.findingsBeforeReset + cleared).distinct
      state.usedBeforeReset.formUnion(start.routes.contracts.filter(engine.hasAnswered))
      engine.restart(with: start.routes)
      state.awaited = []
      state.removedUnused = []
    }
  }

  /// The active contracts that have answered nothing since the start or the last reset.
  package var unusedContracts: [Contract] {
    let routes = engine.routes
    return routes.contracts.filter(routes.isUnused) + state.withLock { $0.removedUnused }
  }

  package func wasUsedBeforeReset(_ contract: Contract) -> Bool {
    state.withLock { $0.usedBeforeReset.contains(contract) }
  }

  // MARK: Calls and findings

  /// The first wanted call that this hasn't given out yet, whether it has come or is still to. Nil at the deadline.
  package func nextCall(until deadline: DispatchTime, where isWanted: (ReceivedCall) -> Bool) async throws
    -> ReceivedCall?
  {
    while true {
      let (calls, arrival) = engine.callsAndArrival()
      let awaited = state.withLock { $0.awaited }
      for position in calls.indices where !awaited.contains(position) && isWanted(calls[position]) {
        if state.withLock({ $0.awaited.insert(position).inserted }) { return calls[position] }
      }
      try Task.checkCancellation()
      guard DispatchTime.now() < deadline else { return nil }
      await arrival.wait(until: deadline)
    }
  }

  /// Blocks until no handler is running, or for as long as one may reasonably need.
  package func waitForHandlers() {
    let stopwatch = Stopwatch()
    while hasRunningHandlers, stopwatch.seconds < Self.patience { Thread.sleep(forTimeInterval: 0.002) }
  }

  package func awaitHandlers() async {
    let stopwatch = Stopwatch()
    while hasRunningHandlers, stopwatch.seconds < Self.patience { await Gate().wait(until: .now() + 0.002) }
  }

  /// Every error and warning since the start or the last reset, or with `ofAllTime` those too that a reset has cleared.
  /// The caller must pass the errors on, since from now on they count as read.
  package func readFindings(ofAllTime: Bool = false) -> JudgedFindings {
    state.withLock { state in
      // A handler that returns meanwhile is then in one or the other.
      let open = unfinishedHandlers
      let current = currentFindings(&state) + open
      state.audit.markRead(current)
      state.wasRead = true
      return placed(ofAllTime ? (state.findingsBeforeReset + current).distinct : current)
    }
  }

  /// The errors that `readFindings` hasn't given out, or that have happened again since.
  package var unreadErrors: JudgedFindings {
    state.withLock { state in
      let current = currentFindings(&state)
      return placed(state.audit.unreadErrors(among: current))
    }
  }

  /// Whether anyone has asked for its findings.
  package var wasRead: Bool { state.withLock(\.wasRead) }

  package var hasRunningHandlers: Bool { !engine.running.isEmpty }

  private func currentFindings(_ state: inout State) -> JudgedFindings {
    state.audit.check(engine.takeEvents())
    return state.audit.findings + engine.abandonedQueries
  }

  private func placed(_ findings: JudgedFindings) -> JudgedFindings {
    findings.reworded { $0 = $0.placed(at: engine.location) }
  }

  private var unfinishedHandlers: JudgedFindings {
    let running = engine.running.sorted { $0.name < $1.name }.map {
      let message =
        "the handler of \(Value($0.name).json) is still running, so its reply hasn't been checked; "
        + "if it needs the test's actor, call `await stub.waitForHandlers()` first"
      return Finding(.unfinishedHandler, message, at: $0.location)
    }
    return engine.environment.settings.rules.judge(running)
  }
}
