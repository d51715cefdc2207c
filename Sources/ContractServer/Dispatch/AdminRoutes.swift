import ContractBase
import ContractCore
import ContractEngine

/// The routes below `/_admin`, with which a test or a person steers the server.
struct AdminRoutes {
  let dispatcher: RequestDispatcher
  let request: HTTPRequest

  private static let summary =
    "GET /, /requests, /findings and /scenario; PUT /scenario/NAME and /delay/SECONDS; DELETE /scenario; "
    + "POST /contracts, /reset and /shutdown"
  private static let headers = [Header("Cache-Control", "no-store"), Header("X-Content-Type-Options", "nosniff")]
  private static let done = WireReply.json(Array("{}".utf8))

  /// The segments below `/_admin`, if the request is for one of these.
  static func route(of request: HTTPRequest) -> [String]? {
    guard request.target.utf8.contains(where: { $0 == "_" || $0 == "%" }), case let segments = request.url.segments,
      segments.first == "_admin"
    else { return nil }
    return Array(segments.dropFirst())
  }

  func handle(at route: [String]) -> RequestDispatcher.Handling {
    guard request.method == "POST", route == ["shutdown"] else {
      return .own(reply(at: route), Self.headers)
    }
    return dispatcher.options.reasonToStay.map { .own(refuse(409, $0), Self.headers) } ?? .shutdown(Self.done)
  }

  private func reply(at route: [String]) -> WireReply {
    let argument = route.count > 1 ? route.dropFirst().joined(separator: "/") : nil
    let last = request.url.queryItems.first { $0.name == "last" }.flatMap { UInt32($0.value) }.map(Int.init) ?? .max
    switch (request.method == "HEAD" ? "GET" : request.method, route.first ?? "", argument) {
    case ("GET", "", nil): return LivePage.reply
    case ("GET", "requests", nil): return Self.list(dispatcher.journal.requests(last: last))
    case ("GET", "findings", nil): return Self.list(dispatcher.journal.findings(last: last))
    case ("GET", "scenario", nil): return scenarios
    case ("PUT", "scenario", let name?): return choose(name)
    case ("DELETE", "scenario", nil): dispatcher.stubs.choose(scenario: nil)
    case ("POST", "contracts", nil): return add(request.body)
    case ("PUT", "delay", let text?):
      guard let seconds = Double(text), (0...86400).contains(seconds) else {
        return refuse(400, "a delay is a number of seconds from 0 to 86400, not \(text.shortened())")
      }
      dispatcher.delay.withLock { $0 = seconds }
    case ("POST", "reset", nil):
      dispatcher.stubs.reset()
      dispatcher.journal.clear()
      dispatcher.delay.withLock { $0 = 0 }
    default:
      let isKnown = ["", "requests", "findings", "scenario", "contracts", "delay", "reset", "shutdown"].contains(
        route.first ?? "")
      let wanted = "\(request.method) \(request.url.path)".shortened(to: 200)
      return refuse(isKnown ? 405 : 404, "there is no route \(wanted); below /_admin are \(Self.summary)")
    }
    return Self.done
  }

  /// A test that doesn't look at the reply goes on in a state that it didn't mean, so the refusal is an error too.
  /// A browser's request is a person's or any web page's doing, and only warns.
  func refuse(_ status: Int, _ message: String, as code: FindingCode = .invalidRequest) -> WireReply {
    let finding = Finding(code, "an admin request was refused: \(message)", at: nil)
    dispatcher.report(request.isFromBrowser ? finding.with(.warning) : finding.waivable(by: .rule))
    return .error(status, message)
  }

  private static func list(_ items: [[UInt8]]) -> WireReply {
    .json("[".utf8 + Array(items.joined(separator: ",\n".utf8)) + "]\n".utf8)
  }

  private var scenarios: WireReply {
    let routes = dispatcher.stubs.engine.routes
    let state = Value(object: [
      "scenario": routes.scenario.map(Value.init) ?? Value(.null),
      "scenarios": Value(routes.contracts.scenarios.map(Value.init)),
    ])
    return .json(state.jsonBytes())
  }

  private func choose(_ name: String) -> WireReply {
    if let fault = dispatcher.stubs.engine.routes.contracts.absence(ofScenario: name) {
      return refuse(404, fault.message, as: fault.code)
    }
    dispatcher.stubs.choose(scenario: name)
    return Self.done
  }

  private func add(_ body: [UInt8]) -> WireReply {
    func answer(_ findings: [Finding], status: Int) -> WireReply {
      .json(Value(object: ["findings": Value(findings.map { $0.value() })]).jsonBytes(), status: status)
    }
    do {
      let posted = try PostedContracts(body, in: dispatcher.stubs.engine.environment)
      try dispatcher.stubs.putAhead(posted.contracts)
      return answer(posted.warnings, status: 200)
    } catch {
      let findings = FatalFindings(error).findings
      _ = refuse(422, "posted contracts weren't added: \(findings.first?.message ?? "")")
      return answer(findings, status: 422)
    }
  }
}
