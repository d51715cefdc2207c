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
    for fault in routed.faults { record(fault) }
    guard contract?.uncheckedReason == nil, contract != nil, let refusal = routed.refusal, refusal.isOfForm,
      call.request.isAimedAtGraphQL || call.graphQL?.operationName != nil
    else { return }
    for finding in refusal.hidingSecrets(of: call).findings { record(finding) }
  }

  func response() -> Engine.Response {
    let arrival = DispatchTime.now()
    guard let contract else { return .now(miss()) }
    do {
      switch try engine.production(for: routed.received, by: contract) {
      case .ready(let reply):
        let wire = send(reply, by: contract, isLasting: reply.isLasting)
        return reply.gates.isEmpty ? .now(wire) : .later { await wire.held(by: reply.gates, since: arrival) }
      case .pending(let produce):
        engine.countRunning(contract, by: 1)
        return .later {
          var gates: [Gate] = []
          let wire: WireReply
          do {
            let reply = try await produce()
            gates = reply.gates
            wire = send(reply, by: contract, isLasting: false)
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
  private func record(_ reply: RenderedReply?, by contract: Contract, isLasting: Bool = false) {
    if engine.keepsHistory { engine.keep(.answer(call, by: contract, reply: reply)) }
    guard let witness else { return }
    var fits: Locked<KnownFits>?
    if isLasting, case .faultless = routed.verdict { fits = call.graphQL?.document?.knownFits }
    if let graphQL = call.graphQL, fits?.withLock({ $0.has(contract, for: graphQL) }) == true { return }
    let found = AnswerFindings(of: call, answeredBy: contract, with: reply, in: setting)
    let findings = found.general + (found.exchange?.findings.blaming(contract) ?? JudgedFindings())
    if findings.isEmpty, let graphQL = call.graphQL { fits?.withLock { $0.add(contract, for: graphQL) } }
    witness(findings)
  }

  private func record(_ fault: Finding) {
    engine.report(fault)
    witness?(setting.configuration.rules.judge([fault]))
  }

  private func hidingSecrets(in finding: Finding) -> Finding { ExchangeSecrets(of: call).hiding(in: finding) }

  // MARK: Replies

  private func send(_ reply: RenderedReply, by contract: Contract, isLasting: Bool) -> WireReply {
    record(reply, by: contract, isLasting: isLasting)
    let delivery = Delivery(to: call, in: setting, isServed: witness != nil, isInBatch: isInBatch)
    func wire(of reply: RenderedReply) -> WireReply {
      var wire = reply.wire
      if !engine.honoursDelays { wire.delay = 0 }
      return wire
    }
    switch delivery.way(of: reply) {
    case .whole(let reply):
      var wire = wire(of: reply)
      guard witness != nil, call.graphQL != nil, !reply.hasOwnType, reply.head.isSuccess,
        Acceptance(of: call.request).prefersGraphQLResponse, reply.document?.root[.data] != nil
      else { return wire }
      wire.head.headers.set("Content-Type", to: MediaType.graphQLResponse)
      return wire
    case .parts(let events, let framing):
      let observer = feedObserver(of: reply, by: contract, isOneResult: delivery.hasOneResult)
      return EventPlayer(events, framing: framing, for: delivery, keepsTime: engine.honoursDelays, observer: observer)
        .play(in: wire(of: reply))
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
        record(sent, by: contract)
      } catch {
        record(hidingSecrets(in: Finding(error)))
      }
    }
  }

  // MARK: Failures

  private func miss() -> WireReply {
    if let refusal = refusal?.hidingSecrets(of: call) {
      for finding in refusal.findings { record(finding) }
      return refusal.reply(to: call.request)
    }
    if let graphQL = call.graphQL, graphQL.document == nil, graphQL.extensions[.persistedQuery] != nil {
      return askForText()
    }
    return fail(explanationOfMiss, status: 404, code: .unsupportedURL)
  }

  /// A search's `query` has no braces.
  private var seemsREST: Bool {
    guard let graphQL = call.graphQL else { return true }
    guard let text = graphQL.document?.text, !text.contains("{") else { return false }
    return !call.request.isAimedAtGraphQL
  }

  private var refusal: Refusal? {
    guard witness != nil else { return nil }
    guard call.graphQL != nil else { return Refusal(ofUnreadable: call.request) }
    return seemsREST ? nil : routed.refusal
  }

  private var explanationOfMiss: Finding {
    let routes = engine.routes
    guard witness != nil else { return routes.contracts.explainMiss(of: call, scenario: routes.scenario) }
    let isREST = seemsREST
    let call = isREST ? call.withoutGraphQL : call
    let rivals = routes.contracts.filter { !isREST || $0.selector == nil }
    guard rivals.isEmpty else { return rivals.explainMiss(of: call, scenario: routes.scenario) }
    return Finding(.unmatchedRequest, "no stub \(isREST ? "or file " : "")answers \(call.summary)", at: nil)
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
    record(nil, by: contract)
    let message = "the handler of \(Value(contract.name).json) threw \(error)"
    let fault = hidingSecrets(in: Finding(.handlerFailed, message, at: contract.location))
    record(fault)
    return witness == nil ? WireReply(error: error) : .error(500, fault.message)
  }

  /// A server has a status for it, and a stub a `URLError`.
  private func fail(_ finding: Finding, status: Int, code: URLError.Code) -> WireReply {
    let finding = hidingSecrets(in: finding)
    record(finding)
    guard witness != nil else { return .failure(code, finding.message) }
    guard setting.configuration.followsVoodoo else { return .error(status, finding.message) }
    let isRESTMiss = status == 404 && call.graphQL == nil
    let text =
      isRESTMiss ? "No endpoint registered for: \(call.request.method) \(call.request.url.path)" : finding.message
    return WireReply(
      head: .init(status: status, headers: [Header("Content-Type", "text/plain")]), body: Array(text.utf8))
  }
}

extension WireReply {
  fileprivate func held(by gates: [Gate], since arrival: DispatchTime) async -> WireReply {
    for gate in gates { await gate.wait(since: arrival) }
    return self
  }
}
