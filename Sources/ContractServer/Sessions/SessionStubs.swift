import ContractBase
import ContractCore
import ContractEngine

/// The stubs of one session: the server's, as they are reloaded or overridden, with a state of its own on top.
final class SessionStubs: ServedStubs {
  private struct State {
    var engine: Engine
    /// The server's engine, as it was when `engine` was made from it.
    weak var base: Engine?
    var revision: Int
    var posted: [[Contract]] = []
    /// Nil until it chooses, or clears, a scenario.
    var choice: String??
  }

  private let server: any ServedStubs
  private let state: Locked<State>

  init(of server: any ServedStubs) {
    self.server = server
    state = Locked(Self.start(from: server))
  }

  private static func start(from server: any ServedStubs, after earlier: State? = nil) -> State {
    let base = server.engine
    let revision = base.revision
    var routes = server.sessionStart
    for contracts in earlier?.posted ?? [] { routes.override(with: contracts) }
    if case .some(let scenario) = earlier?.choice ?? .none { routes.scenario = scenario }
    routes.resumeCounts(from: earlier?.engine.routes ?? Routes(scenario: nil))
    return State(
      engine: base.session(with: routes, cache: earlier?.engine.cache ?? SharedCache()), base: base, revision: revision,
      posted: earlier?.posted ?? [], choice: earlier?.choice ?? .none)
  }

  private func withCurrent<Output: Sendable>(_ body: (inout State) throws -> Output) rethrows -> Output {
    try state.withLock { state in
      if case let base = server.engine, base !== state.base || base.revision != state.revision {
        state = Self.start(from: server, after: state)
      }
      return try body(&state)
    }
  }

  var engine: Engine { withCurrent { $0.engine } }
  var sessionStart: Routes { server.sessionStart }

  func choose(scenario: String?) {
    scenario.map(notice)
    withCurrent { state in
      state.choice = .some(scenario)
      state.engine.changeRoutes { $0.scenario = scenario }
    }
  }

  func notice(scenario: String) { server.notice(scenario: scenario) }

  func putAhead(_ contracts: [Contract]) throws {
    try withCurrent { state in
      try state.engine.putAhead(contracts)
      state.posted.append(contracts)
    }
  }

  func reset() { state.withLock { $0 = Self.start(from: server) } }
}
