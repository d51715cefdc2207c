import ContractBase
import ContractCore
import ContractReplies
import ContractThreads
import Foundation
import GraphQLTypes

/// Takes a plain request, has the contract that matches it produce a reply, and records both.
///
/// The library, `verify`'s replay and the server are adapters on it. Where they differ, it asks an `AnswerPolicy`.
package final class Engine: Sendable {
  package enum Response: Sendable {
    case now(WireReply)
    case later(@Sendable () async -> WireReply)

    /// The reply, once its head is there.
    package func begun() async -> WireReply {
      switch self {
      case .now(let reply): reply
      case .later(let produce): await produce()
      }
    }

    /// The reply, once all of it is there.
    package func whole() async -> WireReply { await begun().gathered() }
  }

  enum Event: Sendable {
    /// The contract took the call. There is no reply if it couldn't make one.
    case answer(Call, by: Contract, reply: RenderedReply?)
    case finding(Finding)
  }

  private struct State {
    var routes: Routes
    var calls: [ReceivedCall] = []
    var events: [Event] = []
    var memory: EngineMemory
    /// It opens when the next call comes.
    var arrival: Gate?
    /// How many replies each contract is still making.
    var running: [Contract: Int] = [:]
    var awaitingText: [GraphQLCall] = []
    /// How often the routes have been changed.
    var revision = 0
    var declared: (contracts: [Contract], objects: KnownObjects)?
    var observer: (@Sendable (ReceivedCall) -> Void)?
  }

  package let environment: Environment
  /// What is blamed when no contract can be.
  package let location: Location
  package let cache: SharedCache
  /// A replay has no delays, and no objects, so that each contract gives just the reply that was checked.
  let isReplay: Bool
  /// Whether it keeps every call and event, for a test to ask about. Without them, its memory stays level.
  let keepsHistory: Bool
  let knownFits = Locked(KnownFits())
  private let state: Locked<State>
  /// For a session's engine: the one that keeps its history, and what a verdict needs.
  private let parent: Engine?

  private var ledger: Locked<State> { parent?.state ?? state }

  package init(
    _ routes: Routes, in environment: Environment, at location: Location, isReplay: Bool = false,
    keepsHistory: Bool = true,
    memory: EngineMemory = EngineMemory(), cache: SharedCache = SharedCache(), parent: Engine? = nil
  ) {
    self.environment = environment
    self.location = location
    self.cache = cache
    self.isReplay = isReplay
    self.parent = parent
    self.keepsHistory = keepsHistory
    state = Locked(State(routes: routes, memory: memory))
  }

  /// An engine with routes and values of its own, whose calls and findings count as this one's.
  package func session(with routes: Routes, cache: SharedCache) -> Engine {
    Engine(routes, in: environment, at: location, keepsHistory: keepsHistory, cache: cache, parent: self)
  }

  package var revision: Int { state.withLock { $0.revision } }
  package var routes: Routes { state.withLock { $0.routes } }
  package func hasAnswered(by contract: Contract) -> Bool {
    state.withLock { $0.routes.answers[contract] != nil || $0.routes.usedInSessions.contains(contract) }
  }
  /// The contracts whose handlers haven't returned.
  var running: [Contract] { state.withLock { Array($0.running.keys) } }
  /// What came in so far, in order. A batch is one call for each of its operations.
  package var calls: [ReceivedCall] { state.withLock { $0.calls } }

  /// Errors for when a test or a run is over. Until then, a persisted query may yet come again with its text.
  package var abandonedQueries: JudgedFindings {
    let unanswered = state.withLock { $0.awaitingText }.map {
      let message =
        "the persisted query \($0.operationName?.description ?? $0.persistedHash ?? "") was answered "
        + "PersistedQueryNotFound, and the app hasn't sent its text since, so nothing answered or checked it"
      return Finding(.unmatchedRequest, message, at: keepsHistory ? location : nil).waivable(by: .rule)
    }
    return environment.settings.rules.judge(unanswered)
  }

  /// Goes on waiting for the texts that `earlier` has asked for.
  package func succeed(_ earlier: Engine) {
    let awaited = earlier.state.withLock { $0.awaitingText }
    state.withLock { $0.awaitingText = awaited }
  }

  /// The calls so far, and what opens when there is one more.
  func callsAndArrival() -> (calls: [ReceivedCall], arrival: Gate) {
    state.withLock { state in
      let arrival = state.arrival ?? Gate()
      state.arrival = arrival
      return (state.calls, arrival)
    }
  }

  /// Forgets all that came in, but for the texts of queries, which a client may think that it has sent.
  func restart(with routes: Routes) {
    cache.clear()
    state.withLock { state in
      state.routes = routes
      state.revision += 1
      state.calls = []
      state.events = []
      state.awaitingText = []
    }
  }

  /// Keeps a finding that an adapter has made.
  package func report(_ finding: Finding) { keep(.finding(finding)) }

  func keep(_ event: Event) { if keepsHistory { ledger.withLock { $0.events.append(event) } } }

  /// Has `observer` told of each call, before anyone can wait for it.
  package func observe(with observer: @escaping @Sendable (ReceivedCall) -> Void) {
    state.withLock { $0.observer = observer }
  }

  package func changeRoutes(_ change: (inout Routes) -> Void) {
    state.withLock { state in
      change(&state.routes)
      state.revision += 1
    }
  }

  /// What has happened since this was last called.
  func takeEvents() -> [Event] {
    state.withLock { state in
      defer { state.events = [] }
      return state.events
    }
  }

  /// It never waits.
  package func respond(to request: WireRequest, policy: any AnswerPolicy = StubPolicy()) -> Response {
    let decoded = DecodedRequest(
      request, dialect: environment.settings.dialect, catalog: environment.catalog,
      parse: document)
    var calls = decoded.calls.map { graphQL in
      var graphQL = graphQL
      graphQL.project = environment.project
      return Call(request, graphQL: graphQL)
    }
    if calls.isEmpty { calls = [Call(request, graphQL: nil)] }
    let routed = calls.map {
      route(
        ReceivedCall(call: $0, uploads: decoded.uploads, cache: cache),
        policy: policy)
    }
    // Only once they are answered or counted as running, so that a verdict that follows one's arrival covers it.
    defer { if keepsHistory { publish(routed.map(\.received)) } }
    if let only = decoded.isBatch ? routed.first(where: \.takesWholeBatch) : routed[0] {
      return Answer(to: only, by: self, policy: policy, isInBatch: false).response()
    }
    let responses = routed.map { Answer(to: $0, by: self, policy: policy, isInBatch: true).response() }
    return .later {
      var replies: [WireReply] = []
      for response in responses { replies.append(await response.whole()) }
      return WireReply(batch: replies)
    }
  }

  /// Fails a request that its adapter couldn't read.
  package func refuse(_ reason: String) -> WireReply {
    report(Finding(.invalidRequest, reason, at: location))
    return .failure(.cannotDecodeRawData, reason)
  }

  /// Whether an active contract is written for the request's own method and URL.
  package func hasEndpoint(for request: WireRequest) -> Bool {
    let routes = routes
    return routes.contracts.contains {
      $0.conditions.method == request.method && $0.isActive(in: routes.scenario)
        && $0.matches(Call(request, graphQL: nil))
    }
  }

  /// Whether any active contract would take a request that holds no GraphQL.
  package func hasStub(for request: WireRequest) -> Bool {
    let routes = routes
    return routes.contracts.contains { $0.isActive(in: routes.scenario) && $0.matches(Call(request, graphQL: nil)) }
  }

  private func document(_ query: String) -> RequestDocument {
    let text = Array(query.utf8)
    if let known = ledger.withLock({ $0.memory.document(withText: text) }) { return known }
    let document = RequestDocument(text: text)
    ledger.withLock { $0.memory.keep(document, withText: text) }
    return document
  }

  private func route(_ incoming: ReceivedCall, policy: any AnswerPolicy) -> RoutedCall {
    var routed = RoutedCall(received: incoming)
    let mayPersist = incoming.call.graphQL?.hasWrongHash == false || environment.settings.rules.waives(.invalidRequest)
    let filtered = state.withLock { state in
      if let graphQL = incoming.call.graphQL {
        if mayPersist { state.memory.persist(graphQL) }
        routed.received.isPersisted = graphQL.document == nil || graphQL.isStored
        if graphQL.document == nil {
          routed.received.call = Call(incoming.call.request, graphQL: state.memory.completed(graphQL))
        } else if !state.awaitingText.isEmpty {
          state.awaitingText.removeAll(where: graphQL.isRetry)
        }
      }
      routed.received.objects = objects(in: &state)
      return state.routes.filtered
    }
    if parent != nil, let graphQL = incoming.call.graphQL, graphQL.document != nil {
      ledger.withLock { $0.awaitingText.removeAll(where: graphQL.isRetry) }
    }
    if policy.refusesAtOnce { routed.verdict = Refusal.verdict(on: routed.call, in: environment) }
    if !filtered.isEmpty {
      routed.received.call = routed.call.with(objections: objections(of: filtered, to: routed))
    }
    routed.contract = state.withLock { $0.routes.take(routed.takeable) }
    routed.received = routed.received.taken(by: routed.contract)
    if parent != nil, keepsHistory, let contract = routed.contract {
      ledger.withLock { _ = $0.routes.usedInSessions.insert(contract) }
    }
    return routed
  }

  private func objects(in state: inout State) -> KnownObjects? {
    guard !isReplay, let project = environment.project else { return nil }
    let contracts = state.routes.declarations
    if let declared = state.declared, declared.contracts == contracts { return declared.objects }
    func store(_ contracts: [Contract]) -> ObjectStore {
      ObjectStore(contracts.compactMap(\.objects), in: project.schema)
    }
    if let earlier = state.declared.map({ Set($0.contracts) }) {
      cache.objects.forget(store(contracts.filter { !earlier.contains($0) }))
    }
    let faults = contracts.flatMap { project.findings(ofObjectsIn: $0).errors }
    let objects = KnownObjects(store(contracts), faults: faults, memory: cache.objects)
    state.declared = (contracts, objects)
    return objects
  }

  /// No lock is held, since a filter may ask the stub what it has seen.
  private func objections(of filtered: [Contract], to routed: RoutedCall) -> [ObjectIdentifier: String?] {
    var call = routed.takeable
    for contract in filtered {
      guard let filter = contract.conditions.filter, case .filter(nil) = contract.mismatch(with: call) else { continue }
      var objections = call.objections
      objections[ObjectIdentifier(filter)] = .some(filter.objection(routed.received.taken(by: contract)))
      call = call.with(objections: objections)
    }
    return call.objections
  }

  private func publish(_ calls: [ReceivedCall]) {
    if let observer = ledger.withLock({ $0.observer }) { calls.forEach(observer) }
    let arrival = ledger.withLock { state in
      state.calls += calls
      defer { state.arrival = nil }
      return state.arrival
    }
    arrival?.open()
  }

  // MARK: For an answer

  /// What makes up a reply to a call that no stub takes, if anything does.
  func generator(for call: Call) -> Contract? {
    guard environment.project != nil, call.graphQL?.document != nil || call.graphQL?.persistedHash != nil else {
      return nil
    }
    return routes.fallback
  }

  func reply(to call: ReceivedCall, by contract: Contract) throws -> RenderResult {
    if let kept = state.withLock({ $0.memory[replyOf: contract] }) { return .ready(kept) }
    let result = try contract.render(for: call, in: environment)
    if case .ready(let reply) = result { state.withLock { $0.memory.keep(reply, for: contract) } }
    return result
  }

  var objects: KnownObjects? { state.withLock { objects(in: &$0) } }

  func countRunning(_ contract: Contract, by step: Int) { ledger.withLock { $0.running.count(contract, by: step) } }

  func awaitText(of call: GraphQLCall) {
    ledger.withLock { state in
      guard state.awaitingText.count < 100, !state.awaitingText.contains(where: call.isRetry) else { return }
      state.awaitingText.append(
        GraphQLCall(operationName: call.operationName, extensions: call.extensions))
    }
  }
}

extension ReceivedCall {
  fileprivate func taken(by contract: Contract?) -> ReceivedCall {
    guard case .http(let selector) = contract?.target else { return self }
    var taken = self
    taken.pathParameters = selector.parameters(in: call.request.url) ?? [:]
    return taken
  }
}

extension GraphQLCall {
  /// A client may leave the hash out when it sends the text.
  fileprivate func isRetry(of earlier: GraphQLCall) -> Bool {
    persistedHash.map { $0 == earlier.persistedHash } ?? (operationName == earlier.operationName)
  }
}
