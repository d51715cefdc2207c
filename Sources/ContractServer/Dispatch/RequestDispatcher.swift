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
  private let access: AccessPolicy

  init(_ stubs: any ServedStubs, options: ServerOptions, files: StaticFiles, isOnLoopback: Bool) {
    self.stubs = stubs
    self.options = options
    self.files = files
    journal = Journal(log: options.log)
    access = AccessPolicy(origins: options.origins, isOnLoopback: isOnLoopback)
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
      // It may be any web page's doing, so it only warns.
      report(unread: objection, .warning)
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
    report(Finding(.invalidRequest, "a request was refused: \(reason)", at: nil).with(severity))
  }

  func report(_ finding: Finding) {
    let engine = stubs.engine
    engine.report(finding)
    journal.add(engine.environment.settings.rules.judge([finding]), to: nil)
  }
}
