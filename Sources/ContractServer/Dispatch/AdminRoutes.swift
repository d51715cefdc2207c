import ContractBase
import ContractCore
import ContractEngine

/// The routes below `/_admin`, with which a test or a person steers the server.
struct AdminRoutes {
  let dispatcher: RequestDispatcher
  let request: HTTPRequest

  private static let summary =
    "GET /, /requests, /requests/NUMBER, /findings, /stubs, /status and /scenario; "
    + "PUT /scenario/NAME and /delay/SECONDS; DELETE /scenario; POST /contracts, /events, /reset and /shutdown"
  private static let names = [
    "requests", "findings", "stubs", "status", "scenario", "contracts", "events", "delay", "reset", "shutdown",
  ]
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
    if let name = dispatcher.sessionName {
      dispatcher.sessions.end(name)
      return .own(Self.done, Self.headers)
    }
    return dispatcher.options.reasonToStay.map { .own(refuse(409, $0), Self.headers) } ?? .shutdown(Self.done)
  }

  private func reply(at route: [String]) -> WireReply {
    let argument = route.count > 1 ? route.dropFirst().joined(separator: "/") : nil
    switch (request.method == "HEAD" ? "GET" : request.method, route.first ?? "", argument) {
    case ("GET", "", nil): return LivePage.reply
    case ("GET", "requests", nil):
      return list(filteredBy: ["last", "operation"]) { dispatcher.journal.requests(last: $0, of: $1["operation"]) }
    case ("GET", "requests", let number?):
      guard let entry = Int(number).flatMap(dispatcher.journal.entry) else {
        return refuse(404, "no request that is kept has the number \(number.shortened())")
      }
      return .json((dispatcher.journal.exchange(of: entry)?.value ?? Value(.object([]))).jsonBytes())
    case ("GET", "findings", nil):
      return list(filteredBy: ["last"]) { last, _ in dispatcher.journal.findings(last: last) }
    case ("GET", "stubs", nil): return .json(dispatcher.stubList.jsonBytes())
    case ("GET", "status", nil): return .json(dispatcher.status.jsonBytes())
    case ("GET", "scenario", nil): return scenarios
    case ("PUT", "scenario", let name?): return choose(name)
    case ("DELETE", "scenario", nil): dispatcher.stubs.choose(scenario: nil)
    case ("POST", "contracts", nil):
      return take("posted contracts weren't added") { try dispatcher.stubs.putAhead($0) }
    case ("POST", "events", nil): return take("posted events weren't sent") { try dispatcher.push($0) }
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
      let isKnown = route.first.map { Self.names.contains($0) } ?? true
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

  /// A filter that was passed over would give a test more than it asked for.
  private func list(filteredBy known: [String], _ items: (_ last: Int, [String: String]) -> [[UInt8]]) -> WireReply {
    var filters: [String: String] = [:]
    for (name, value) in request.url.queryItems {
      guard known.contains(name), filters.updateValue(value, forKey: name) == nil else {
        return refuse(
          400, "\(name.shortened()) is no filter, or is there twice; the filters are \(listed(known, "and"))")
      }
    }
    guard let last = UInt32(filters["last"] ?? "\(UInt32.max)") else {
      return refuse(400, "last is a whole number, not \(filters["last"]?.shortened() ?? "")")
    }
    return .json("[".utf8 + Array(items(Int(last), filters).joined(separator: ",\n".utf8)) + "]\n".utf8)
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

  private func take(_ failure: String, _ use: ([Contract]) throws -> Void) -> WireReply {
    func answer(_ findings: [Finding], status: Int) -> WireReply {
      .json(Value(object: ["findings": Value(findings.map { $0.value() })]).jsonBytes(), status: status)
    }
    do {
      let posted = try PostedContracts(request.body, in: dispatcher.stubs.engine.environment)
      try use(posted.contracts)
      return answer(posted.warnings, status: 200)
    } catch {
      let findings = FatalFindings(error).findings
      _ = refuse(422, "\(failure): \(findings.first?.message ?? "")")
      return answer(findings, status: 422)
    }
  }
}
