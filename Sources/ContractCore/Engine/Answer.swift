import Foundation
import GraphQLSyntax

/// One call on its way to a reply, once it has been routed.
struct Answer: Sendable {
  private static let queryNotFound =
    #"{"errors":[{"message":"PersistedQueryNotFound","extensions":{"code":"PERSISTED_QUERY_NOT_FOUND"}}]}"#

  private let engine: Engine
  private let routed: Engine.Routed
  private let isInBatch: Bool
  private let contract: Contract?
  /// Only a server has one.
  private let witness: (@Sendable (JudgedFindings) -> Void)?

  private var call: Call { routed.received.call }
  private var setting: Setting { engine.setting }

  init(to routed: Engine.Routed, by engine: Engine, attendant: (any Attendant)?, isInBatch: Bool) {
    self.engine = engine
    self.routed = routed
    self.isInBatch = isInBatch
    contract = engine.contract(for: routed, attendant: attendant)
    witness = attendant?.witness(routed.received, answeredBy: contract)
    if let warning = routed.warning { record(.fault(warning)) }
  }

  func response() -> Engine.Response {
    let arrival = DispatchTime.now()
    guard let contract else { return .now(miss()) }
    do {
      switch try engine.production(for: routed.received, by: contract) {
      case .ready(let reply):
        let wire = send(reply, by: contract)
        return reply.gates.isEmpty ? .now(wire) : .later { await wire.held(by: reply.gates, since: arrival) }
      case .pending(let produce):
        engine.countRunning(contract, by: 1)
        return .later {
          var gates: [Gate] = []
          let wire: WireReply
          do {
            let reply = try await produce()
            gates = reply.gates
            wire = send(reply, by: contract)
          } catch {
            wire = fail(in: contract, error)
          }
          engine.countRunning(contract, by: -1)
          return await wire.held(by: gates, since: arrival)
        }
      }
    } catch {
      return .now(fail(in: contract, error))
    }
  }

  /// A server checks at once, so that its verdict covers all that a client has got. A stub leaves that to its `Audit`.
  private func record(_ event: Engine.Event) {
    engine.keep(event)
    guard let witness else { return }
    switch event {
    case .fault(let finding):
      witness(setting.configuration.rules.judge([finding]))
    case .answer(let call, let contract, let reply):
      let found = AnswerFindings(of: call, answeredBy: contract, with: reply, in: setting)
      witness(found.general + (found.exchange?.findings.blaming(contract) ?? JudgedFindings()))
    }
  }

  // MARK: Replies

  private func send(_ reply: RenderedReply, by contract: Contract) -> WireReply {
    if let finding = reply.unsupported { return fail(in: contract, finding) }
    record(.answer(call, by: contract, reply: reply))
    var wire = reply.wire
    if !engine.honoursDelays { wire.delay = 0 }
    switch Delivery(of: reply, to: call, in: setting, isServed: witness != nil, isInBatch: isInBatch) {
    case .whole:
      guard witness != nil, call.graphQL != nil, !reply.hasOwnType, reply.head.isSuccess,
        Acceptance(of: call.request).prefersGraphQLResponse, reply.document?.root[.data] != nil
      else { return wire }
      wire.head.headers.set("Content-Type", to: MediaType.graphQLResponse)
      return wire
    case .parts(let events, let framing):
      let observer = feedObserver(of: reply, by: contract, isOneResult: framing == .deferredParts)
      return EventPlayer(events, framing: framing, keepsTime: engine.honoursDelays, observer: observer).play(in: wire)
    case .unacceptable:
      let reason = isInBatch ? "is in a batch" : "accepts only \(call.request.headers["Accept"]?.shortened() ?? "")"
      let message =
        "the stub \(Value(contract.name).json) sends events, but the request \(reason); "
        + "they need multipart/mixed, text/event-stream or a WebSocket"
      return fail(Finding(.invalidRequest, message, at: contract.location), status: 406, code: .cannotParseResponse)
    }
  }

  /// An event that a test feeds is checked as it comes. A query's parts are one result, so each is with those before it.
  private func feedObserver(of reply: RenderedReply, by contract: Contract, isOneResult: Bool)
    -> EventPlayer.FeedObserver
  {
    let isOneResult = call.graphQL?.runnable.first.map { $0.definition.kind != .subscription } ?? isOneResult
    let earlier = Locked<[RenderedReply]>([])
    return { outcome in
      do {
        let event = try outcome.get()
        let parts = earlier.withLock { parts in
          parts = (isOneResult ? parts : []) + [event].compactMap { $0 }
          return parts
        }
        var sent = reply
        sent.content = .events(
          RenderedEvents(listed: parts, ending: event == nil ? reply.events?.ending ?? .complete : .hang))
        sent.doubts = event?.doubts ?? []
        record(.answer(call, by: contract, reply: sent))
      } catch {
        record(.fault(Finding(error)))
      }
    }
  }

  // MARK: Failures

  private func miss() -> WireReply {
    if let refusal = routed.refusal
      ?? (witness != nil && call.graphQL == nil ? Refusal(ofUnreadable: call.request) : nil)
    {
      for finding in refusal.findings { record(.fault(finding)) }
      return refusal.reply(to: call.request)
    }
    if let graphQL = call.graphQL, graphQL.document == nil, graphQL.extensions[.persistedQuery] != nil {
      return askForText()
    }
    let routes = engine.routes
    return fail(routes.contracts.explainMiss(of: call, scenario: routes.scenario), status: 404, code: .unsupportedURL)
  }

  private func askForText() -> WireReply {
    if let graphQL = call.graphQL { engine.awaitText(of: graphQL) }
    return .json(Array(Self.queryNotFound.utf8))
  }

  private func fail(in contract: Contract, _ error: any Error) -> WireReply {
    if error is MissingQueryText {
      engine.changeRoutes { $0.giveBack(contract) }
      return askForText()
    }
    if let finding = error as? Finding {
      return fail(
        finding.with(.error), status: finding.code == .unmatchedRequest ? 404 : finding.topic == .liveReply ? 502 : 500,
        code: finding.code == .unsupportedFeature ? .unsupportedURL : .resourceUnavailable)
    }
    record(.answer(call, by: contract, reply: nil))
    let fault = Finding(
      .handlerFailed, "the handler of \(Value(contract.name).json) threw \(error)", at: contract.location)
    record(.fault(fault))
    return witness == nil ? WireReply(error: error) : .error(500, fault.message)
  }

  /// A server has a status for it, and a stub a `URLError`.
  private func fail(_ finding: Finding, status: Int, code: URLError.Code) -> WireReply {
    record(.fault(finding))
    return witness == nil ? .failure(code, finding.message) : .error(status, finding.message)
  }
}

extension WireReply {
  fileprivate func held(by gates: [Gate], since arrival: DispatchTime) async -> WireReply {
    for gate in gates { await gate.wait(since: arrival) }
    return self
  }
}
