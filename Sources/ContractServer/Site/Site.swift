import ContractCore
import GraphQLSyntax

/// Decides what becomes of each request that a connection has read.
final class Site: Sendable {
  enum Handling {
    /// The server's own reply, with headers to add.
    case own(WireReply, [Header] = [])
    case shutdown(WireReply)
    case upgrade(Handshake)
    case visit(Visit, Engine.Response, [Header])
  }

  let stubs: any ServedStubs
  let options: ServerOptions
  let files: StaticFiles
  let journal: Journal
  /// What is added to the delay of every stubbed reply.
  let delay = Locked(0.0)
  private let access: AccessPolicy
  private let shutdown = Locked<(@Sendable () -> Void)?>(nil)

  init(_ stubs: any ServedStubs, options: ServerOptions, files: StaticFiles, isOnLoopback: Bool) {
    self.stubs = stubs
    self.options = options
    self.files = files
    journal = Journal(log: options.log)
    access = AccessPolicy(origins: options.origins, isOnLoopback: isOnLoopback)
  }

  var followsVoodoo: Bool { stubs.engine.setting.configuration.followsVoodoo }

  func onShutdown(_ action: @escaping @Sendable () -> Void) { shutdown.withLock { $0 = action } }
  func shutDown() { shutdown.withLock { $0 }?() }

  func handle(_ request: HTTPRequest, isFromLoopback: Bool) throws(HTTPFault) -> Handling {
    if let route = AdminRoutes.route(of: request) {
      let admin = AdminRoutes(site: self, request: request)
      if let objection = access.objection(toAdmin: request, isFromLoopback: isFromLoopback) {
        return .own(admin.refuse(403, objection))
      }
      return admin.handle(at: route)
    }
    if let objection = access.objection(to: request) { return forbid(objection) }
    let headers = access.headers(for: request) + (followsVoodoo ? [Header("server", "Voodoo API simulator")] : [])
    if let preflight = access.preflight(request) { return .own(preflight, headers) }
    if let handshake = try Handshake(request) { return .upgrade(handshake) }
    var wire = request.wire
    if request.isStray, !stubs.engine.hasStub(for: wire), files.contract(for: wire, followsVoodoo: followsVoodoo) == nil
    {
      return .own(.error(404, "no stub or file answers this"), headers)
    }
    if wire.method == "HEAD", !stubs.engine.hasEndpoint(for: wire) { wire.method = "GET" }
    let (visit, response) = visit(wire, shownAs: request.method)
    return .visit(visit, response, headers)
  }

  func visit(_ request: WireRequest, shownAs method: String = "WS") -> (Visit, Engine.Response) {
    let visit = Visit(to: self, method: method)
    return (visit, stubs.engine.respond(to: request, attendant: visit))
  }

  /// It may be any web page's doing, so it only warns.
  private func forbid(_ objection: String) -> Handling {
    report(unread: objection, .warning)
    return .own(.error(403, objection))
  }

  /// For a request that never reached the engine.
  func report(unread reason: String, _ severity: Severity) {
    report(Finding(.invalidRequest, "a request was refused: \(reason)", at: nil).with(severity))
  }

  func report(_ finding: Finding) {
    let engine = stubs.engine
    engine.report(finding)
    journal.add(engine.setting.configuration.rules.judge([finding]), to: nil)
  }
}

/// One request's way through the engine, which it attends and puts in the journal.
final class Visit: Attendant {
  let delay: Double
  private let site: Site
  private let method: String
  /// One for each call of a batch.
  private let entries = Locked<[Journal.Entry]>([])

  init(to site: Site, method: String) {
    self.site = site
    self.method = method
    delay = site.delay.withLock { $0 }
  }

  func spareContract(for call: ReceivedCall) -> Contract? {
    call.call.graphQL == nil
      ? site.files.contract(for: call.call.request, followsVoodoo: site.followsVoodoo)
      : site.options.spareContract?(call)
  }

  func replacement(of contract: Contract, for call: ReceivedCall) -> Contract? {
    site.options.replacement?(contract, call)
  }

  func witness(_ call: ReceivedCall, answeredBy contract: Contract?) -> @Sendable (JudgedFindings) -> Void {
    let entry = site.journal.open(call, method: method, answeredBy: contract)
    entries.withLock { $0.append(entry) }
    return { [site] findings in
      guard !findings.isEmpty else { return }
      site.journal.add(findings.keeping { site.options.isExcused?($0, entry.subject) != true }, to: entry)
    }
  }

  /// There is no reply if the client left first.
  func finish(with reply: WireReply?) {
    let outcome: Journal.Outcome = reply.map { $0.error == nil ? .status($0.head.status) : .dropped } ?? .abandoned
    for entry in entries.withLock({ $0 }) { site.journal.close(entry, as: outcome) }
  }
}
