import Foundation
import GraphQLSyntax

/// Takes a plain request, has the contract that matches it produce a reply, and records both.
///
/// The library and `verify`'s replay are adapters on it. An adapter may be on a queue that every session shares, so it
/// checks only a request that it would generate a reply for; `Audit` reads its events later.
package final class Engine: Sendable {
  package enum Response: Sendable {
    case now(WireReply)
    case later(@Sendable () async -> WireReply)

    /// The reply, once all of it is there.
    package func whole() async -> WireReply {
      switch self {
      case .now(let reply): await reply.gathered()
      case .later(let produce): await produce().gathered()
      }
    }
  }

  enum Event: Sendable {
    /// The contract took the call. There is no reply if it couldn't make one.
    case answer(Call, by: Contract, reply: RenderedReply?)
    case fault(Finding)
  }

  private struct Routed {
    let received: ReceivedCall
    let contract: Contract?

    /// A plain HTTP endpoint answers a batch as a whole.
    var takesWholeBatch: Bool { contract.map { $0.selector == nil } ?? false }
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
  }

  private static let queryNotFound =
    #"{"errors":[{"message":"PersistedQueryNotFound","extensions":{"code":"PERSISTED_QUERY_NOT_FOUND"}}]}"#

  package let setting: Setting
  /// What is blamed when no contract can be.
  package let location: Location
  private let honoursDelays: Bool
  private let state: Locked<State>

  package init(
    _ routes: Routes, in setting: Setting, at location: Location, honoursDelays: Bool = true,
    memory: EngineMemory = EngineMemory()
  ) {
    self.setting = setting
    self.location = location
    self.honoursDelays = honoursDelays
    state = Locked(State(routes: routes, memory: memory))
  }

  package var routes: Routes { state.withLock { $0.routes } }
  package func hasAnswered(by contract: Contract) -> Bool { state.withLock { $0.routes.answers[contract] != nil } }
  /// The contracts whose handlers haven't returned.
  var running: [Contract] { state.withLock { Array($0.running.keys) } }
  /// The persisted queries that were asked for their text, and haven't come again with it.
  var awaitingText: [GraphQLCall] { state.withLock { $0.awaitingText } }
  /// What came in so far, in order. A batch is one call for each of its operations.
  package var calls: [ReceivedCall] { state.withLock { $0.calls } }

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
    state.withLock { state in
      state.routes = routes
      state.calls = []
      state.events = []
      state.awaitingText = []
    }
  }

  /// Keeps a finding that an adapter has made.
  package func report(_ finding: Finding) { state.withLock { $0.events.append(.fault(finding)) } }

  func changeRoutes(_ change: (inout Routes) -> Void) { state.withLock { change(&$0.routes) } }

  /// What has happened since this was last called.
  func takeEvents() -> [Event] {
    state.withLock { state in
      defer { state.events = [] }
      return state.events
    }
  }

  /// It never waits.
  package func respond(to request: WireRequest) -> Response {
    let decoded = DecodedRequest(request, parse: document)
    let calls = decoded.calls.isEmpty ? [Call(request, graphQL: nil)] : decoded.calls.map { Call(request, graphQL: $0) }
    let routed = calls.map { route(ReceivedCall(call: $0, uploads: decoded.uploads)) }
    // Only once they are answered or counted as running, so that a verdict that follows one's arrival covers it.
    defer { publish(routed.map(\.received)) }
    guard decoded.isBatch else { return response(for: routed[0]) }
    if let whole = routed.first(where: \.takesWholeBatch) { return response(for: whole) }
    let responses = routed.map(response)
    return .later {
      var replies: [WireReply] = []
      for response in responses { replies.append(await response.whole()) }
      return WireReply(batch: replies)
    }
  }

  /// Fails a request that its adapter couldn't read.
  package func refuse(_ reason: String) -> WireReply {
    fail(Finding(.invalidRequest, reason, at: location), with: .cannotDecodeRawData)
  }

  private func document(_ query: String) -> RequestDocument {
    let text = Array(query.utf8)
    if let known = state.withLock({ $0.memory[documentOf: text] }) { return known }
    let document = RequestDocument(text: text)
    state.withLock { $0.memory[documentOf: text] = document }
    return document
  }

  private func route(_ incoming: ReceivedCall) -> Routed {
    var received = incoming
    let filtered = state.withLock { state in
      if let graphQL = received.call.graphQL {
        if let clash = state.memory.persist(graphQL) { state.events.append(.fault(clash)) }
        if graphQL.document != nil { state.awaitingText.removeAll(where: graphQL.isRetry) }
        received.isPersisted = graphQL.document == nil
        received.call.graphQL = state.memory.completed(graphQL)
      }
      return state.routes.filtered
    }
    // No lock is held, since a filter may ask the stub what it has seen.
    for contract in filtered {
      guard let filter = contract.conditions.filter, case .filter(nil) = contract.mismatch(with: received.call) else {
        continue
      }
      received.call.objections[ObjectIdentifier(filter)] = .some(filter.objection(received.taken(by: contract)))
    }
    let contract = state.withLock { $0.routes.take(received.call) }
    return Routed(received: received.taken(by: contract), contract: contract)
  }

  private func publish(_ calls: [ReceivedCall]) {
    let arrival = state.withLock { state in
      state.calls += calls
      defer { state.arrival = nil }
      return state.arrival
    }
    arrival?.open()
  }

  private func response(for routed: Routed) -> Response {
    let call = routed.received.call
    let arrival = DispatchTime.now()
    guard let contract = routed.contract ?? fallback(for: call) else { return .now(miss(call)) }
    do {
      switch try production(for: routed.received, by: contract) {
      case .ready(let reply):
        let wire = send(reply, for: call, by: contract)
        return reply.gates.isEmpty ? .now(wire) : .later { await wire.held(by: reply.gates, since: arrival) }
      case .pending(let produce):
        state.withLock { $0.running[contract, default: 0] += 1 }
        return .later { [self] in
          var gates: [Gate] = []
          let wire: WireReply
          do {
            let reply = try await produce()
            gates = reply.gates
            wire = send(reply, for: call, by: contract)
          } catch {
            wire = fail(call, in: contract, error)
          }
          state.withLock { $0.running[contract] = $0.running[contract].flatMap { $0 > 1 ? $0 - 1 : nil } }
          return await wire.held(by: gates, since: arrival)
        }
      }
    } catch {
      return .now(fail(call, in: contract, error))
    }
  }

  /// Nil for a request that a server would refuse, whose faults are then reported beside the miss.
  private func fallback(for call: Call) -> Contract? {
    guard let fallback = routes.fallback, let graphQL = call.graphQL, let project = setting.project else { return nil }
    guard graphQL.document != nil else { return graphQL.persistedHash == nil ? nil : fallback }
    if graphQL.runnable.count == 1,
      !SentExchange(graphQL, answeredBy: fallback, with: nil, in: project).findings.hasErrors
    {
      return fallback
    }
    record(call, answeredBy: fallback, with: nil)
    return nil
  }

  private func production(for call: ReceivedCall, by contract: Contract) throws -> Production {
    if let kept = state.withLock({ $0.memory[replyOf: contract] }) { return .ready(kept) }
    guard let production = try contract.producer.reply(to: Prompt(contract, on: .request(call), in: setting)) else {
      throw Finding(.invalidContract, "this contract has no reply", at: contract.location)
    }
    if case .ready(let reply) = production { state.withLock { $0.memory.keep(reply, for: contract) } }
    return production
  }

  private func send(_ reply: RenderedReply, for call: Call, by contract: Contract) -> WireReply {
    if let finding = reply.unsupported { return fail(call, in: contract, finding) }
    record(call, answeredBy: contract, with: reply)
    var wire = reply.wire
    if !honoursDelays { wire.delay = 0 }
    return wire
  }

  private func record(_ call: Call, answeredBy contract: Contract, with reply: RenderedReply?) {
    state.withLock { $0.events.append(.answer(call, by: contract, reply: reply)) }
  }

  private func miss(_ call: Call) -> WireReply {
    if let graphQL = call.graphQL, graphQL.document == nil, graphQL.extensions[.persistedQuery] != nil {
      return askForText(of: call)
    }
    let routes = routes
    return fail(
      routes.contracts.explainMiss(of: call, scenario: routes.scenario).placed(at: location), with: .unsupportedURL)
  }

  private func askForText(of call: Call) -> WireReply {
    if let graphQL = call.graphQL {
      state.withLock { if !$0.awaitingText.contains(where: graphQL.isRetry) { $0.awaitingText.append(graphQL) } }
    }
    return .json(Array(Self.queryNotFound.utf8))
  }

  private func fail(_ call: Call, in contract: Contract, _ error: any Error) -> WireReply {
    if error is MissingQueryText {
      changeRoutes { $0.giveBack(contract) }
      return askForText(of: call)
    }
    if let finding = error as? Finding {
      return fail(
        finding.with(.error), with: finding.code == .unsupportedFeature ? .unsupportedURL : .resourceUnavailable)
    }
    record(call, answeredBy: contract, with: nil)
    report(Finding(.handlerFailed, "the handler of \(Value(contract.name).json) threw \(error)", at: contract.location))
    return WireReply(error: error)
  }

  private func fail(_ finding: Finding, with code: URLError.Code) -> WireReply {
    report(finding)
    return .failure(code, finding.message)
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

extension WireReply {
  fileprivate func held(by gates: [Gate], since arrival: DispatchTime) async -> WireReply {
    for gate in gates { await gate.wait(since: arrival) }
    return self
  }
}
