import ContractBase
import ContractCore
import ContractEngine

/// Decides what becomes of each request that a connection has read.
final class RequestDispatcher: Sendable {
  enum Handling {
    /// The server's own reply, with headers to add.
    case own(WireReply, [Header] = [])
    case shutdown(WireReply)
    case upgrade(Handshake)
    case served(ServedRequest, Engine.Response, [Header])
  }

  let stubs: any ServedStubs
  let options: ServerOptions
  let files: StaticFiles
  let journal: Journal
  /// What is added to the delay of every stubbed reply.
  let delay = Locked(0.0)
  /// Those that can take posted events, by the request that each answers.
  let streams = Locked<[ObjectIdentifier: OpenStream]>([:])
  let sessions: Sessions
  /// Nil for the server's own.
  let sessionName: String?
  private let access: AccessPolicy
  private let longConnections = Locked(0)

  init(_ stubs: any ServedStubs, options: ServerOptions, files: StaticFiles, isOnLoopback: Bool) {
    self.stubs = stubs
    self.options = options
    self.files = files
    journal = Journal(log: options.log)
    access = AccessPolicy(origins: options.origins, isOnLoopback: isOnLoopback)
    sessions = Sessions()
    sessionName = nil
  }

  init(session name: String, of server: RequestDispatcher) {
    stubs = SessionStubs(of: server.stubs)
    options = server.options
    files = server.files
    journal = Journal(under: server.journal)
    access = server.access
    sessions = server.sessions
    sessionName = name
  }

  var isBusy: Bool { longConnections.withLock { $0 > 0 } }

  /// Runs a connection that stays open, during which its session isn't idle.
  func whileBusy<Output>(_ body: () -> Output) -> Output {
    longConnections.withLock { $0 += 1 }
    defer { longConnections.withLock { $0 -= 1 } }
    return body()
  }

  /// That of the session which the request names, whose part is then taken off its target. A request that will be
  /// refused starts no session.
  func dispatcher(for request: inout HTTPRequest) throws(HTTPFault) -> RequestDispatcher {
    guard let name = try Sessions.name(takenFrom: &request), access.objection(to: request) == nil else { return self }
    return sessions.dispatcher(named: name, under: self, isReset: AdminRoutes.route(of: request) == ["reset"])
  }

  var dialect: Dialect { stubs.engine.environment.settings.dialect }

  func handle(_ request: HTTPRequest, isFromLoopback: Bool) throws(HTTPFault) -> Handling {
    if let route = AdminRoutes.route(of: request) {
      let admin = AdminRoutes(dispatcher: self, request: request)
      if let objection = access.objection(toAdmin: request, isFromLoopback: isFromLoopback) {
        return .own(admin.refuse(403, objection))
      }
      return admin.handle(at: route)
    }
    if let objection = access.objection(to: request) {
      // A browser's request may be any web page's doing.
      report(unread: objection, request.isFromBrowser ? .warning : .error)
      return .own(.error(403, objection))
    }
    let headers = access.headers(for: request) + (dialect.serverName.map { [Header("server", $0)] } ?? [])
    if let preflight = access.preflight(request) { return .own(preflight, headers) }
    if let handshake = try Handshake(request) { return .upgrade(handshake) }
    var wire = request.wire
    if request.isStray, !stubs.engine.hasStub(for: wire), files.contract(for: wire, dialect: dialect) == nil {
      return .own(.error(404, "no stub or file answers this"), headers)
    }
    if wire.method == "HEAD", !stubs.engine.hasEndpoint(for: wire) { wire.method = "GET" }
    let (served, response) = respond(to: wire, shownAs: request.method)
    return .served(served, response, headers)
  }

  func respond(to request: WireRequest, shownAs method: String = "WS") -> (ServedRequest, Engine.Response) {
    let served = ServedRequest(to: self, method: method)
    return (served, stubs.engine.respond(to: request, policy: ServerPolicy(delegate: served)))
  }

  /// For a request that never reached the engine.
  func report(unread reason: String, _ severity: Severity) {
    report(Finding.unreadRequest(reason).with(severity))
  }

  func report(_ finding: Finding) {
    let engine = stubs.engine
    engine.report(finding)
    journal.add(engine.environment.settings.rules.judge([finding]), to: nil)
  }
}
