import ContractBase
import ContractCore
import Foundation

/// What the app has sent, and what was wrong.
extension ContractStub {
  /// What was sent so far, in order. A batch appears as one request for each of its operations.
  public var requests: [StubRequest] { core.engine.calls.map(StubRequest.init) }

  /// The requests so far for the operation of this name.
  public func requests(named name: String) -> [StubRequest] { calls(named: name).map(StubRequest.init) }

  func calls(named name: String) -> [ReceivedCall] {
    core.engine.calls.filter { $0.operationName?.isSpelled(name) == true }
  }

  /// The requests, as a message lists them.
  var sentSoFar: String { listed(core.engine.calls.map { $0.operationName?.description ?? $0.call.summary }, "and") }

  /// Waits for a request, which may have come already. Each is returned only once, so the next call gives the next.
  ///
  /// - Parameters:
  ///   - name: The name of its operation, or nil for any request.
  ///   - timeout: How long to wait.
  ///   - file: The file to blame.
  ///   - line: The line to blame.
  ///   - predicate: A further test of it.
  /// - Returns: The request, whose response may not have been sent yet.
  /// - Throws: ``ContractFailure``, if none comes in time.
  @discardableResult
  public func nextRequest(
    _ name: String? = nil, timeout: Duration = .seconds(10), file: StaticString = #filePath, line: UInt = #line,
    where predicate: @Sendable (StubRequest) -> Bool = { _ in true }
  ) async throws -> StubRequest {
    func isNamed(_ call: ReceivedCall) -> Bool { name.map { call.operationName?.isSpelled($0) == true } ?? true }
    let call = try await core.nextCall(until: .now() + min(max(timeout.seconds, 0), 1e8)) {
      isNamed($0) && predicate(StubRequest(received: $0))
    }
    if let call { return StubRequest(received: call) }
    let named = core.engine.calls.filter(isNamed)
    let refused = named.count { !predicate(StubRequest(received: $0)) }
    let wanted = "\(named.count > refused ? "further " : "")request\(name.map { " for \($0)" } ?? "")"
    let message =
      "no \(wanted)\(refused > 0 ? " that passes `where`" : "") came in \(timeout); the app has sent \(sentSoFar)"
    let finding = Finding(.missingRequest, message, at: .line(Int(line), of: "\(file)"))
    throw remembered(ContractFailure([finding]))
  }

  /// The names of the stubs that have answered nothing, leaving out those of other scenarios than the chosen one, and
  /// a suite's in a test whose own trait overrides them.
  public var unusedStubs: [String] { unusedContracts.map(\.name) }

  private var unusedContracts: [Contract] {
    let inherited = inherited.withLock { $0 }
    return core.unusedContracts.filter { !inherited.contains($0) }
  }

  /// Every error and warning so far. The errors then count as read, so they fail a test only through ``verify(strict:)``.
  public var findings: [ContractFinding] { core.readFindings().map(ContractFinding.init) }

  /// Throws a ``ContractFailure`` with every error so far: misses, bad requests and bad replies. It first gives the
  /// handlers that are still running two seconds to return.
  ///
  /// If `strict`, it also fails on warnings, and on stubs that have answered nothing, other than the contracts of a
  /// ``ContractProject``.
  public func verify(strict: Bool = false) throws {
    core.waitForHandlers()
    let findings = Array(core.readFindings()) + EscapedRequests.take(at: core.engine.location)
    var faults = findings.filter { strict || $0.isError }
    // A handler that never returns is a way to test loading, so this can't fail. It mustn't pass in silence either.
    for finding in findings where finding.code == .unfinishedHandler && !strict { print(ContractFinding(finding)) }
    if strict { faults += disuse(of: unusedContracts) }
    if !faults.isEmpty { throw ContractFailure(faults) }
  }

  private func disuse(of contracts: [Contract]) -> JudgedFindings {
    core.engine.environment.settings.rules.judge(
      contracts.filter { $0.origin == .endpoint || !setup.isOfProject }.map {
        Finding(.unusedStub, "the stub \(Value($0.name).json) has answered no request", at: $0.location)
      })
  }

  /// Gives the handlers that are still running two seconds to return. ``verify(strict:)`` does so too, but blocks its thread,
  /// which a handler that needs the test's actor can't get past.
  public func waitForHandlers() async { await core.awaitHandlers() }

  /// All that a test has met, once the handlers that are still running have had time to return.
  ///
  /// If `strict`, warnings come as errors, and so do unused stubs, unless the test was cut short.
  package func finalFindings(strict: Bool, isCutShort: Bool) async -> [ContractFinding] {
    await waitForHandlers()
    var findings = Array(core.readFindings(ofAllTime: true)) + EscapedRequests.take(at: core.engine.location)
    if strict, !isCutShort { findings += disuse(of: unusedContracts.filter { !core.wasUsedBeforeReset($0) }) }
    return findings.map { ContractFinding(strict ? $0.with(.error) : $0) }
  }
}
