import Foundation
import GraphQLSyntax
import GraphQLTypes

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Answers the requests of a `URLSession` from endpoints and contract files, and checks both sides against a schema.
///
/// Each stub has a session of its own, so tests that run in parallel don't meet. No request of that session reaches
/// the network: one that nothing answers fails with `URLError.unsupportedURL`, as do all once the stub is gone.
public final class ContractStub: Sendable {
  private let engine: StubEngine
  private let lease: ProtocolSlots.Lease
  private let audit: Locked<StubAudit>
  private let catalog: OperationCatalog
  private let ownSession = Once<URLSession>()

  /// Makes a stub. Contract files answer first, in the order given, and then `endpoints`.
  ///
  /// - Parameters:
  ///   - contracts: Contract files, or folders of them.
  ///   - schema: SDL or introspection JSON, as a file or a folder. Without a schema, here or in `config`, nothing is
  ///     type-checked.
  ///   - config: A `.contracts.yml`, so that the stub agrees with `contracts verify`.
  ///   - scenario: The scenario to start in.
  ///   - file: The file to blame for what no endpoint can be blamed for.
  ///   - line: The line to blame.
  ///   - endpoints: Stubs written in Swift.
  /// - Throws: ``ContractFailure``, if a file can't be read or an active stub doesn't fit the schema.
  public init(
    contracts: [URL] = [], schema: URL? = nil, config: URL? = nil, scenario: String? = nil,
    file: StaticString = #filePath, line: UInt = #line,
    @StubEndpointBuilder endpoints: () throws -> [any StubEndpoint] = { [] }
  ) throws {
    let location = Location.line(Int(line), of: "\(file)")
    let setup = try ContractFailure.catching(at: location) {
      try StubSetup(contracts: contracts, schema: schema, config: config)
    }
    engine = StubEngine(configuration: setup.configuration, location: location)
    lease = ProtocolSlots.Lease(for: engine)
    audit = Locked(StubAudit(project: setup.project, configuration: setup.configuration))
    catalog = setup.catalog
    engine.state.withLock { $0.scenario = scenario }
    let declared = try endpoints()
    try ContractFailure.catching(at: location) {
      try add(setup.contracts() + declared.map { try $0.definition.contract(catalog: catalog) })
    }
  }

  /// The session to give to the code under test.
  public var session: URLSession { ownSession.get { URLSession(configuration: configuration) } }

  /// A new configuration for this stub, for a client that makes its own session.
  public var configuration: URLSessionConfiguration { lease.configuration }

  /// The chosen scenario. Its stubs answer ahead of those with none, and are type-checked when it is first chosen.
  public var scenario: String? {
    get { engine.state.withLock(\.scenario) }
    set {
      audit.withLock { audit in
        let router = engine.state.withLock { state in
          state.scenario = newValue
          return state.router
        }
        audit.record(audit.checkContracts(of: router, scenario: newValue))
      }
    }
  }

  /// Adds endpoints after those that are there.
  ///
  /// - Throws: ``ContractFailure``, if an active one doesn't fit the schema. None is added then.
  public func add(@StubEndpointBuilder _ endpoints: () throws -> [any StubEndpoint]) throws {
    let declared = try endpoints()
    try ContractFailure.catching(at: engine.location) {
      try add(declared.map { try $0.definition.contract(catalog: catalog) })
    }
  }

  /// Adds one endpoint after those that are there.
  ///
  /// - Throws: ``ContractFailure``, if it is active and doesn't fit the schema.
  public func add(_ endpoint: some StubEndpoint) throws { try add { endpoint } }

  /// What was sent so far, in order. A batch appears as one request for each of its operations.
  public var requests: [StubRequest] { engine.state.withLock(\.requests) }

  /// The names of the stubs that have answered nothing, leaving out those of other scenarios than the chosen one.
  public var unusedStubs: [String] {
    engine.state.withLock { state in
      zip(state.router.contracts, state.answers).filter { contract, answers in
        answers == 0 && (contract.conditions.scenario == nil || contract.conditions.scenario == state.scenario)
      }.map(\.0.name)
    }
  }

  /// Every error and warning so far.
  public var findings: [ContractFinding] {
    audit.withLock { audit in
      let (events, contracts) = engine.state.withLock { state in
        defer { state.events = [] }
        return (state.events, state.router.contracts)
      }
      audit.check(events, contracts: contracts)
      return audit.findings.map { ContractFinding($0.placed(at: engine.location)) }
    }
  }

  /// Throws a ``ContractFailure`` with every error so far: misses, bad requests and bad replies.
  public func verify() throws {
    let errors = findings.filter { $0.severity == .error }
    if !errors.isEmpty { throw ContractFailure(findings: errors) }
  }

  /// Makes this stub answer `URLSession.shared` too, in place of any stub that did.
  ///
  /// The whole process shares that session, so tests that call this must not run in parallel. Its requests stay off
  /// the network, even after the stub is gone, until ``uncoverSharedSession()``.
  public func coverSharedSession() { ProtocolSlots.coverSharedSession(with: engine) }

  /// Lets `URLSession.shared` reach the network again.
  public static func uncoverSharedSession() { ProtocolSlots.coverSharedSession(with: nil) }

  private func add(_ contracts: [Contract]) throws {
    try audit.withLock { audit in
      var (router, scenario) = engine.state.withLock { ($0.router, $0.scenario) }
      let start = router.contracts.count
      for contract in contracts { router.add(contract) }
      let errors = audit.checkContracts(of: router, scenario: scenario, from: start)
      guard errors.isEmpty else {
        audit.forget(from: start)
        throw FatalFindings(errors)
      }
      engine.state.withLock { state in
        state.router = router
        state.answers += contracts.map { _ in 0 }
      }
    }
  }
}
