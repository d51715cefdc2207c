import ContractBase
import ContractCore
import ContractEngine
import ContractServer
import ContractTransport
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Answers the requests of a `URLSession` from endpoints and contract files, and checks both sides against a schema.
///
/// Each stub has a session of its own, so tests that run in parallel don't meet. No request of that session reaches
/// the network: one that nothing answers fails with `URLError.unsupportedURL`, as do all once the stub is gone.
///
/// End each test with ``verify(strict:)``. Errors that nobody has read are printed when the process ends, and make it fail.
public final class ContractStub: Sendable {
  /// What becomes of a request that no stub matches.
  public enum Unstubbed: Sendable {
    /// It fails with `URLError.unsupportedURL`, and so does ``ContractStub/verify(strict:)``.
    case fail
    /// A valid GraphQL request gets a reply that is all made up from the schema. Any other fails.
    case generate
  }

  /// What sessions hold weakly, so that they stop answering with the stub. Its engine may be kept for its errors.
  private final class Route: EngineSource {
    private let engine: Engine

    init(to engine: Engine) { self.engine = engine }

    var hasUnknownSession: Bool { true }
    func engine(for task: URLSessionTask?) -> Engine? { engine }
  }

  let core: AuditedEngine
  private let route: Route
  package let setup: StubSetup
  private let lease: ProtocolSlots.Lease
  private let ownSession = Once<URLSession>()
  let servers = Locked<[Server]>([])
  /// The stubs of the outer traits, if an inner one has gone on top. They are there for other tests too.
  let inherited = Locked<Set<Contract>>([])
  let explored = Locked<ExploredReply?>(nil)
  /// What it last threw on adding a stub or waiting for a request, as XCTest gives a thrown error no place.
  package let lastThrown = Locked<[ContractFinding]>([])

  /// Makes a stub. `endpoints` answer after the contract files, or with a `project`, ahead of them.
  ///
  /// - Parameters:
  ///   - project: Gives the configuration, the schema and the contracts. Each of the next three replaces one of those.
  ///   - contracts: Contract files, or folders of them.
  ///   - schema: SDL or introspection JSON, as a file or a folder. Without a schema, here or in the configuration,
  ///     nothing is type-checked.
  ///   - config: A `.contracts.yml`, so that the stub agrees with `contracts verify`.
  ///   - scenario: The scenario to start in.
  ///   - unstubbed: What becomes of a request that nothing matches.
  ///   - file: The file to blame for what no endpoint can be blamed for.
  ///   - line: The line to blame.
  ///   - endpoints: Stubs written in Swift.
  /// - Throws: ``ContractFailure``, if a file can't be read or an active stub doesn't fit the schema.
  public convenience init(
    project: ContractProject? = nil, contracts: [URL] = [], schema: URL? = nil, config: URL? = nil,
    scenario: String? = nil, unstubbed: Unstubbed = .fail, file: StaticString = #filePath, line: UInt = #line,
    @StubEndpointBuilder endpoints: () throws -> [any StubEndpoint] = { [] }
  ) throws {
    let setup = StubSetup(project: project, contracts: contracts, schema: schema, config: config, from: file)
    try self.init(setup, scenario: scenario, unstubbed: unstubbed, file: file, line: line, endpoints: endpoints)
  }

  package init(
    _ setup: StubSetup, scenario: String?, unstubbed: Unstubbed, file: StaticString, line: UInt,
    endpoints: () throws -> [any StubEndpoint]
  ) throws {
    let location = Location.line(Int(line), of: "\(file)")
    let loader = try ContractFailure.catching(at: location, setup.loader)
    let (environment, files) = try ContractFailure.catching(at: location, loader.stub)
    self.setup = setup
    core = AuditedEngine(in: environment, scenario: scenario, at: location)
    route = Route(to: core.engine)
    lease = ProtocolSlots.Lease(for: route)
    let endpoints = try endpoints()
    try change {
      let loaded = try files.contracts(in: environment)
      let own = try endpoints.contracts(catalog: environment.catalog)
      func isAhead(_ contract: Contract) -> Bool {
        if case .anything = contract.target { false } else { setup.isOfProject }
      }
      try core.add(loaded + own.filter { !isAhead($0) })
      if own.contains(where: isAhead) { _ = try core.override(with: own.filter(isAhead)) }
      if unstubbed == .generate { try core.generateForUnstubbed() }
      if StubSetup.isRecording { try setup.record(callsOf: core.engine, under: loader.configuration) }
    }
    core.markStart()
    UnreadErrors.watch(core)
  }

  deinit {
    for server in servers.withLock({ $0 }) { server.stop() }
    UnreadErrors.release(core)
    // After `verify()` the test is over, and a request is only the app winding down.
    if !core.wasRead {
      lease.onLateRequest { [place = core.engine.location] in UnreadErrors.noteLateRequest(to: place) }
    }
  }

  /// The session to give to the code under test.
  public var session: URLSession { ownSession.get { URLSession(configuration: configuration) } }

  /// A new configuration for this stub, for a client that makes its own session.
  public var configuration: URLSessionConfiguration { lease.configuration }

  /// The chosen scenario. Its stubs answer ahead of those with none, and are type-checked when it is first chosen.
  public var scenario: String? {
    get { core.engine.routes.scenario }
    set { core.choose(scenario: newValue) }
  }

  /// Adds endpoints after those that are there.
  ///
  /// - Throws: ``ContractFailure``, if an active one doesn't fit the schema. None is added then.
  public func add(@StubEndpointBuilder _ endpoints: () throws -> [any StubEndpoint]) throws {
    let endpoints = try endpoints()
    try change { try core.add(endpoints.contracts(catalog: core.engine.environment.catalog)) }
  }

  /// Adds one endpoint after those that are there.
  ///
  /// - Throws: ``ContractFailure``, if it is active and doesn't fit the schema.
  public func add(_ endpoint: some StubEndpoint) throws { try add { endpoint } }

  /// Adds endpoints ahead of all that are there, whatever their scenario. The newest override wins.
  ///
  /// - Returns: A handle that takes them out again. They stay if it is dropped.
  /// - Throws: ``ContractFailure``, if an active one doesn't fit the schema. None is added then.
  @discardableResult
  public func use(@StubEndpointBuilder _ endpoints: () throws -> [any StubEndpoint]) throws -> StubOverride {
    try use(files: [], endpoints())
  }

  /// Adds one endpoint ahead of all that are there.
  @discardableResult
  public func use(_ endpoint: some StubEndpoint) throws -> StubOverride { try use { endpoint } }

  private func use(files: [URL], _ endpoints: [any StubEndpoint]) throws -> StubOverride {
    try change {
      let environment = core.engine.environment
      var setup = setup
      setup.contracts = files
      let loaded = try files.isEmpty ? [] : setup.loader().stub().contracts.contracts(in: environment)
      return StubOverride(
        core: core, number: try core.override(with: loaded + endpoints.contracts(catalog: environment.catalog)))
    }
  }

  /// Puts an inner trait's stubs and choices on top, as part of what ``reset()`` returns to.
  package func override(with inner: StubSetup, scenario: String?, unstubbed: Unstubbed?, endpoints: [any StubEndpoint])
    throws
  {
    if let scenario { self.scenario = scenario }
    inherited.withLock { $0 = Set(core.engine.routes.contracts) }
    _ = try use(files: inner.contracts, endpoints)
    if unstubbed == .generate { try change(core.generateForUnstubbed) }
    if unstubbed == .fail { core.failForUnstubbed() }
    core.markStart()
  }

  /// Returns the stub to how it was made. It forgets what was added or overridden since, the scenario that was chosen,
  /// its cookies, and the requests and findings so far. An error that nobody has read stays, for ``verify(strict:)`` to throw.
  public func reset() {
    core.reset()
    for cookie in lease.cookies?.cookies ?? [] { lease.cookies?.deleteCookie(cookie) }
  }

  /// Makes this stub answer `URLSession.shared` too, in place of any stub that did.
  ///
  /// The whole process shares that session, so tests that call this must not run in parallel. Its requests stay off
  /// the network, even after the stub is gone, until ``uncoverSharedSession()``.
  public func coverSharedSession() { ProtocolSlots.coverSharedSession(with: route) }

  /// Makes every request of `URLSession.shared` fail with `URLError.unsupportedURL`, and reports it.
  ///
  /// Tests may call this in parallel. Nothing shows which of them sent such a request, so it fails the next to end with
  /// ``verify(strict:)`` or under the trait, or else the whole run.
  public static func refuseSharedSession() { EscapedRequests.refuseAll() }

  /// Lets `URLSession.shared` reach the network again.
  public static func uncoverSharedSession() { ProtocolSlots.coverSharedSession(with: nil) }

  func change<Output>(_ body: () throws -> Output) throws -> Output {
    do { return try ContractFailure.catching(at: core.engine.location, body) } catch let failure as ContractFailure {
      throw remembered(failure)
    }
  }

  func remembered(_ failure: ContractFailure) -> ContractFailure {
    lastThrown.withLock { $0 = failure.findings }
    return failure
  }
}

/// Endpoints that `ContractStub.use` put ahead of the rest.
public struct StubOverride: Sendable {
  fileprivate weak var core: AuditedEngine?
  fileprivate let number: Int

  /// Takes them out, so that what was there before answers again.
  public func remove() { core?.removeOverride(number) }
}
