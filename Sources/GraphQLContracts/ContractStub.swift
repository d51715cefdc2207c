import ContractCore
import ContractTransport
import Foundation
import GraphQLSyntax

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Answers the requests of a `URLSession` from endpoints and contract files, and checks both sides against a schema.
///
/// Each stub has a session of its own, so tests that run in parallel don't meet. No request of that session reaches
/// the network: one that nothing answers fails with `URLError.unsupportedURL`, as do all once the stub is gone.
public final class ContractStub: Sendable {
  private let core: AuditedEngine
  private let lease: ProtocolSlots.Lease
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
    let (setting, files) = try ContractFailure.catching(at: location) {
      try ProjectLoader(contracts: contracts, schema: schema, config: config).stub()
    }
    core = AuditedEngine(in: setting, scenario: scenario, at: location)
    lease = ProtocolSlots.Lease(for: core.engine)
    try add(endpoints()) { try files.contracts(in: setting) }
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
    try add(endpoints()) { [] }
  }

  /// Adds one endpoint after those that are there.
  ///
  /// - Throws: ``ContractFailure``, if it is active and doesn't fit the schema.
  public func add(_ endpoint: some StubEndpoint) throws { try add { endpoint } }

  /// What was sent so far, in order. A batch appears as one request for each of its operations.
  public var requests: [StubRequest] { core.engine.calls.map(StubRequest.init) }

  /// The names of the stubs that have answered nothing, leaving out those of other scenarios than the chosen one.
  public var unusedStubs: [String] { core.unusedContracts.map(\.name) }

  /// Every error and warning so far.
  public var findings: [ContractFinding] { core.findings.map(ContractFinding.init) }

  /// Throws a ``ContractFailure`` with every error so far: misses, bad requests and bad replies.
  public func verify() throws {
    let errors = findings.filter { $0.severity == .error }
    if !errors.isEmpty { throw ContractFailure(findings: errors) }
  }

  /// Makes this stub answer `URLSession.shared` too, in place of any stub that did.
  ///
  /// The whole process shares that session, so tests that call this must not run in parallel. Its requests stay off
  /// the network, even after the stub is gone, until ``uncoverSharedSession()``.
  public func coverSharedSession() { ProtocolSlots.coverSharedSession(with: core.engine) }

  /// Lets `URLSession.shared` reach the network again.
  public static func uncoverSharedSession() { ProtocolSlots.coverSharedSession(with: nil) }

  private func add(_ endpoints: [any StubEndpoint], after loaded: () throws -> [Contract]) throws {
    let engine = core.engine
    try ContractFailure.catching(at: engine.location) {
      try core.add(loaded() + endpoints.map { try $0.definition.contract(catalog: engine.setting.catalog) })
    }
  }
}
