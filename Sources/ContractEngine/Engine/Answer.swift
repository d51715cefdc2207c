import ContractBase
import ContractCore
import ContractReplies
import ContractThreads
import Foundation

/// One call on its way to a reply, once it has been routed.
struct Answer: Sendable {
  private static let queryNotFound =
    #"{"errors":[{"message":"PersistedQueryNotFound","extensions":{"code":"PERSISTED_QUERY_NOT_FOUND"}}]}"#

  private let engine: Engine
  private let policy: any AnswerPolicy
  private let routed: RoutedCall
  private let isInBatch: Bool
  private let contract: Contract?
  /// Why no server would run a call that no contract takes.
  private let refusal: Refusal?
  private let reportFindings: @Sendable (JudgedFindings) -> Void

  private var call: Call { routed.call }
  private var environment: Environment { engine.environment }

  init(to routed: RoutedCall, by engine: Engine, policy: any AnswerPolicy, isInBatch: Bool) {
    self.engine = engine
    self.policy = policy
    self.routed = routed
    self.isInBatch = isInBatch
    contract = policy.contract(for: routed, in: engine)
    refusal = contract == nil ? Self.refusal(of: routed, in: engine) : nil
    reportFindings = policy.reporter(for: routed.received, answeredBy: contract, isInvalid: refusal != nil)
  }

  private static func refusal(of routed: RoutedCall, in engine: Engine) -> Refusal? {
    Refusal.of(missed: routed.call, verdict: routed.verdict ?? Refusal.verdict(on: routed.call, in: engine.environment))
  }

  func response() -> Engine.Response {
    guard let contract else { return .now(miss()) }
    if routed.contract == nil, case let routes = engine.routes, contract === routes.fallback {
      routes.nearMiss(of: call).map { record(ExchangeSecrets(of: call).hiding(in: $0)) }
    }
    let arrival = DispatchTime.now()
    do {
      // A hash that the manifest lacks is one that the app's server doesn't know either.
      if let graphQL = call.graphQL, graphQL.document == nil, graphQL.persistedHash != nil, contract.selector != nil,
        environment.catalog.hasManifest, !engine.isReplay
      {
        throw MissingQueryText()
      }
      switch try engine.reply(to: routed.received, by: contract) {
      case .ready(let reply):
        let wire = send(reply, by: contract, isLasting: reply.isLasting)
        return reply.gates.isEmpty ? .now(wire) : .later { await wire.held(by: reply.gates, since: arrival) }
      case .pending(let produce):
        engine.countRunning(contract, by: 1)
        return .later {
          let (wire, gates) = await send(by: contract, awaiting: produce)
          return await wire.held(by: gates, since: arrival)
        }
      }
    } catch {
      return .now(fail(in: contract, error))
    }
  }

  // MARK: Findings

  private func record(_ reply: RenderedReply?, by contract: Contract, isLasting: Bool = false) {
    if engine.keepsHistory, !engine.isReplay { engine.keep(.answer(call, by: contract, reply: reply)) }
    reportFindings(policy.check(reply, by: contract, to: routed, isLasting: isLasting, in: engine))
  }

  private func record(_ finding: Finding) {
    engine.report(finding)
    reportFindings(environment.settings.rules.judge([finding]))
  }

  // MARK: Replies

  private func send(by contract: Contract, awaiting produce: () async throws -> RenderedReply) async
    -> (WireReply, [Gate])
  {
    defer { engine.countRunning(contract, by: -1) }
    do {
      let reply = try await produce()
      return (send(reply, by: contract, isLasting: false), reply.gates)
    } catch {
      return (fail(in: contract, error), [])
    }
  }

  private func send(_ reply: RenderedReply, by contract: Contract, isLasting: Bool) -> WireReply {
    record(reply, by: contract, isLasting: isLasting)
    let delivery = Delivery(to: call, in: environment, isServed: policy.negotiatesContent, isInBatch: isInBatch)
    switch delivery.way(of: reply) {
    case .whole(let reply):
      var wire = wire(of: reply)
      if policy.negotiatesContent, prefersGraphQLResponse(for: reply) {
        wire.head.headers.set("Content-Type", to: MediaType.graphQLResponse)
      }
      return wire
    case .parts(let events, let framing):
      let observer = feedObserver(of: reply, by: contract, for: delivery, in: framing)
      let player = EventPlayer(events, framing: framing, for: delivery, keepsTime: !engine.isReplay, observer: observer)
      if !delivery.hasOneResult { policy.opened(OpenStream(call: call) { try push($0, to: player) }) }
      return player.play(in: wire(of: reply))
    case .unacceptable(let objection): return fail(.unacceptable, Self.finding(objection, to: contract))
    }
  }

  private static func finding(_ objection: String, to contract: Contract) -> Finding {
    Finding(.invalidRequest, "the stub \(Value(contract.name).json) \(objection)", at: contract.location)
  }

  private func push(_ contract: Contract, to player: EventPlayer) throws -> Bool {
    var received = routed.received
    received.objects = engine.objects
    guard player.isOpen, case .ready(let reply) = try contract.render(for: received, in: environment) else {
      return false
    }
    record(reply, by: contract)
    guard case .events(let written) = contract.reply?.body.content else { return player.add([reply], then: nil) }
    return player.add(reply.events?.listed ?? [], then: written.namesEnding ? written.ending : nil)
  }

  private func wire(of reply: RenderedReply) -> WireReply {
    var wire = reply.wire
    if engine.isReplay { wire.delay = 0 }
    return wire
  }

  private func prefersGraphQLResponse(for reply: RenderedReply) -> Bool {
    call.graphQL != nil && !reply.hasOwnType && reply.head.isSuccess
      && Acceptance(of: call.request).prefersGraphQLResponse && reply.document?.root[.data] != nil
  }

  /// An event that a test feeds is checked as it comes. A query's parts are one result, so each is with those before it.
  private func feedObserver(of reply: RenderedReply, by contract: Contract, for delivery: Delivery, in framing: Framing)
    -> EventPlayer.FeedObserver
  {
    let earlier = Locked<[RenderedReply]>([])
    return { outcome in
      do {
        let event = try outcome.get()
        if let event, let objection = delivery.objection(to: event, in: framing) {
          record(Self.finding(objection, to: contract))
        }
        let parts = earlier.withLock { parts in
          parts = (delivery.hasOneResult ? parts : []) + [event].compactMap { $0 }
          return parts
        }
        var sent = reply
        sent.content = .events(
          RenderedEvents(listed: parts, ending: event == nil ? reply.events?.ending ?? .complete : .hang))
        sent.doubts = event?.doubts ?? []
        record(sent, by: contract)
      } catch {
        record(ExchangeSecrets(of: call).hiding(in: Finding(error)))
      }
    }
  }

  // MARK: Failures

  private func refuse(_ refusal: Refusal) -> WireReply {
    let refusal = refusal.hidingSecrets(of: call)
    refusal.findings.forEach(record)
    return policy.reply(for: .refused(refusal), refusal.findings[0], to: call, in: environment)
  }

  private func miss() -> WireReply {
    if let refusal { return refuse(refusal) }
    if let graphQL = call.graphQL, graphQL.document == nil, graphQL.extensions[.persistedQuery] != nil {
      return askForText()
    }
    return fail(.unmatched, policy.explainMiss(of: call, among: engine.routes))
  }

  private func askForText() -> WireReply {
    if let graphQL = call.graphQL { engine.awaitText(of: graphQL) }
    return .json(Array(Self.queryNotFound.utf8))
  }

  private func fail(in contract: Contract, _ error: any Error) -> WireReply {
    switch error {
    case is MissingQueryText:
      engine.changeRoutes { $0.giveBack(contract) }
      return Self.refusal(of: routed, in: engine).map(refuse) ?? askForText()
    case let finding as Finding:
      return fail(.unrenderable, finding.with(.error))
    default:
      record(nil, by: contract)
      let message = "the handler of \(Value(contract.name).json) threw \(error)"
      return fail(.handlerThrew(error), Finding(.handlerFailed, message, at: contract.location))
    }
  }

  private func fail(_ failure: AnswerFailure, _ finding: Finding) -> WireReply {
    let finding = ExchangeSecrets(of: call).hiding(in: finding)
    record(finding)
    return policy.reply(for: failure, finding, to: call, in: environment)
  }
}

extension WireReply {
  fileprivate func held(by gates: [Gate], since arrival: DispatchTime) async -> WireReply {
    for gate in gates { await gate.wait(since: arrival) }
    return self
  }
}
