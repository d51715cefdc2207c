import ContractBase

#if canImport(Testing)
  import Foundation
  import GraphQLContracts
  import Testing

  /// Gives each test a stub of its own, as `ContractStub.current`, and records the stub's findings as issues.
  ///
  /// Inside a suite that has one, it overrides that: its stubs answer first. One that names another schema starts anew.
  public struct ContractStubTrait: TestTrait, SuiteTrait, TestScoping {
    /// A test's stub, and whether its warnings are to fail the test.
    fileprivate struct Held {
      let stub: ContractStub
      var isStrict: Bool
    }

    fileprivate let setup: StubSetup
    fileprivate let scenario: String?
    fileprivate let unstubbed: ContractStub.Unstubbed?
    fileprivate let strict: Bool?
    fileprivate let file: StaticString
    fileprivate let line: UInt
    fileprivate let endpoints: @Sendable () throws -> [any StubEndpoint]

    /// It is emptied when the test ends. A stub's handlers keep the test's task-local values, and would keep the stub.
    @TaskLocal fileprivate static var holder: Locked<Held?>?

    /// On a suite, the trait applies to each test inside.
    public var isRecursive: Bool { true }

    /// Runs one test case with a new stub.
    public func provideScope(
      for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void
    ) async throws {
      guard testCase != nil else { return try await function() }
      let outer = Self.holder?.withLock { $0 }
      if let outer, setup.canOverride(outer.stub.setup) {
        Self.holder?.withLock { $0?.isStrict = strict ?? outer.isStrict }
        do {
          try outer.stub.override(with: setup, scenario: scenario, unstubbed: unstubbed, endpoints: endpoints())
        } catch let failure as ContractFailure {
          return record(failure.findings, in: test)
        }
        return try await function()
      }
      // The test never sees the outer stub, which mustn't be blamed for being unused.
      Self.holder?.withLock { $0?.isStrict = false }
      let holder = Locked<Held?>(nil)
      defer { holder.withLock { $0 = nil } }
      try await Self.$holder.withValue(holder) {
        let stub: ContractStub
        do {
          stub = try ContractStub(
            setup, scenario: scenario, unstubbed: unstubbed ?? .fail, file: file, line: line, endpoints: endpoints)
        } catch let failure as ContractFailure {
          return record(failure.findings, in: test)
        }
        holder.withLock { $0 = Held(stub: stub, isStrict: strict ?? outer?.isStrict ?? false) }
        var thrown: (any Error)?
        do { try await function() } catch { thrown = error }
        let isStrict = holder.withLock { $0?.isStrict == true }
        record(await stub.finalFindings(strict: isStrict, isCutShort: thrown != nil), in: test)
        if let thrown { throw thrown }
      }
    }

    private func record(_ findings: [ContractFinding], in test: Test) {
      for finding in findings {
        let own = SourceLocation(
          fileID: "Contracts/" + URL(fileURLWithPath: finding.file).lastPathComponent, filePath: finding.file,
          line: max(finding.line, 1), column: max(finding.column, 1))
        // The test sent the request, while the stub that came nearest, or the trait, may be its whole suite's.
        let isOfTrait = finding.file == "\(file)" && finding.line == Int(line)
        let isMiss = finding.code == FindingCode.unmatchedRequest.rawValue
        let note = isMiss && !isOfTrait ? "\n\(finding.file):\(finding.line): note: the nearest stub is here" : ""
        let comment = Comment(rawValue: finding.testMessage + note)
        let place = isMiss ? test.sourceLocation : own
        guard finding.severity == .warning else {
          Issue.record(comment, sourceLocation: place)
          continue
        }
        #if compiler(>=6.3)
          Issue.record(comment, severity: .warning, sourceLocation: place)
        #else
          print(finding)
        #endif
      }
    }
  }

  extension Trait where Self == ContractStubTrait {
    /// Gives each test a new stub, as `ContractStub.current`. With `strict`, warnings and unused stubs fail the test too.
    ///
    /// The other parameters are those of `ContractStub.init`. Where `unstubbed` or `strict` isn't given, it is the outer
    /// trait's, or else `.fail` and false.
    public static func contractStub(
      project: ContractProject? = nil, contracts: [URL] = [], schema: URL? = nil, config: URL? = nil,
      scenario: String? = nil, unstubbed: ContractStub.Unstubbed? = nil, strict: Bool? = nil,
      file: StaticString = #filePath, line: UInt = #line,
      @StubEndpointBuilder endpoints: @escaping @Sendable () throws -> [any StubEndpoint] = { [] }
    ) -> Self {
      ContractStubTrait(
        setup: StubSetup(project: project, contracts: contracts, schema: schema, config: config, from: file),
        scenario: scenario, unstubbed: unstubbed, strict: strict, file: file, line: line, endpoints: endpoints)
    }
  }

  extension ContractStub {
    /// The stub that the `contractStub` trait made for this test. It throws in a test that lacks the trait.
    public static var current: ContractStub {
      get throws {
        let stub = ContractStubTrait.holder?.withLock { $0?.stub }
        return try #require(stub, "add the .contractStub(...) trait to this test or its suite")
      }
    }
  }
#endif
