import Foundation
import GraphQLSyntax

/// Takes a plain request, has the contract that matches it produce a reply, and records both.
///
/// The library and `verify`'s replay are adapters on it. It checks nothing, since an adapter may be on a queue that
/// every session shares; `Audit` reads its events later.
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
    /// The contract at `position` took the call. There is no reply if its handler threw.
    case answer(Call, position: Int, reply: RenderedReply?)
    case fault(Finding)
  }

  /// Which contracts can answer, and how often each has.
  package struct Routes: Sendable {
    package var router: Router
    package var scenario: String?
    /// Contracts ahead of this position that have `times` count as used up.
    package var sequenceStart = 0
    /// By position.
    package fileprivate(set) var answers: [Int: Int] = [:]

    package init(_ router: Router = Router(), scenario: String?) {
      self.router = router
      self.scenario = scenario
    }

    fileprivate mutating func take(_ call: Call) -> Match? {
      let position = router.route(call, scenario: scenario) { position in
        router.contracts[position].conditions.times.map { position >= sequenceStart && answers[position] ?? 0 < $0 }
          ?? true
      }
      guard let position else { return nil }
      answers[position, default: 0] += 1
      return Match(position: position, contract: router.contracts[position])
    }
  }

  fileprivate struct Match {
    let position: Int
    let contract: Contract
  }

  private struct Routed {
    let received: ReceivedCall
    let match: Match?

    /// A plain HTTP endpoint answers a batch as a whole.
    var takesWholeBatch: Bool { match.map { $0.contract.selector == nil } ?? false }
  }

  private struct State {
    var routes: Routes
    var calls: [ReceivedCall] = []
    var events: [Event] = []
    var memory: EngineMemory
  }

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
  package func hasAnswered(at position: Int) -> Bool { state.withLock { $0.routes.answers[position] != nil } }
  /// What came in so far, in order. A batch is one call for each of its operations.
  package var calls: [ReceivedCall] { state.withLock { $0.calls } }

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

  private func route(_ received: ReceivedCall) -> Routed {
    state.withLock { state in
      var received = received
      if let graphQL = received.call.graphQL { state.memory.persist(graphQL) }
      let match = state.routes.take(received.call)
      if case .http(let selector) = match?.contract.target {
        received.pathParameters = selector.parameters(in: received.call.request.url) ?? [:]
      }
      state.calls.append(received)
      return Routed(received: received, match: match)
    }
  }

  private func response(for routed: Routed) -> Response {
    let call = routed.received.call
    guard let match = routed.match else { return .now(miss(call)) }
    do {
      switch try production(for: routed.received, by: match) {
      case .ready(let reply):
        return .now(send(reply, for: call, by: match))
      case .pending(let produce):
        return .later { [self] in
          do { return send(try await produce(), for: call, by: match) } catch { return fail(call, in: match, error) }
        }
      }
    } catch {
      return .now(fail(call, in: match, error))
    }
  }

  private func production(for call: ReceivedCall, by match: Match) throws -> Production {
    if let kept = state.withLock({ $0.memory[replyAt: match.position] }) { return .ready(kept) }
    let contract = match.contract
    guard let production = try contract.producer.reply(to: Prompt(contract, on: .request(call), in: setting)) else {
      throw Finding(.invalidContract, "this contract has no reply", at: contract.location)
    }
    if case .ready(let reply) = production { state.withLock { $0.memory.keep(reply, at: match.position) } }
    return production
  }

  private func send(_ reply: RenderedReply, for call: Call, by match: Match) -> WireReply {
    if let finding = reply.unsupported { return fail(call, in: match, finding) }
    record(call, answeredBy: match, with: reply)
    var wire = reply.wire
    if !honoursDelays { wire.delay = 0 }
    return wire
  }

  private func record(_ call: Call, answeredBy match: Match, with reply: RenderedReply?) {
    state.withLock { state in
      var call = call
      call.graphQL = call.graphQL.map(state.memory.completed)
      state.events.append(.answer(call, position: match.position, reply: reply))
    }
  }

  private func miss(_ call: Call) -> WireReply {
    if let graphQL = call.graphQL, graphQL.document == nil, graphQL.extensions[.persistedQuery] != nil {
      let error =
        #"{"errors":[{"message":"PersistedQueryNotFound","extensions":{"code":"PERSISTED_QUERY_NOT_FOUND"}}]}"#
      return .json(Array(error.utf8))
    }
    let routes = routes
    let finding = routes.router.explainMiss(of: call, scenario: routes.scenario)
    return fail(finding.placed(at: location), with: .unsupportedURL)
  }

  private func fail(_ call: Call, in match: Match, _ error: any Error) -> WireReply {
    if let finding = error as? Finding {
      return fail(
        finding.with(.error), with: finding.code == .unsupportedFeature ? .unsupportedURL : .resourceUnavailable)
    }
    record(call, answeredBy: match, with: nil)
    let message = "the handler of \(Value(match.contract.name).json) threw \(error)"
    state.withLock { $0.events.append(.fault(Finding(.handlerFailed, message, at: match.contract.location))) }
    return WireReply(error: error)
  }

  private func fail(_ finding: Finding, with code: URLError.Code) -> WireReply {
    state.withLock { $0.events.append(.fault(finding)) }
    return .failure(code, finding.message)
  }
}
