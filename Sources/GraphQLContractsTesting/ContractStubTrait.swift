#if canImport(Testing)
  import Foundation
  import GraphQLContracts
  import Testing

  /// Gives each test a stub of its own, as `ContractStub.current`, and records the stub's errors as issues.
  public struct ContractStubTrait: TestTrait, SuiteTrait, TestScoping {
    fileprivate let makeStub: @Sendable () throws -> ContractStub

    @TaskLocal fileprivate static var stub: ContractStub?

    /// On a suite, the trait applies to each test inside.
    public var isRecursive: Bool { true }

    /// Runs one test case with a new stub.
    public func provideScope(
      for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void
    ) async throws {
      guard testCase != nil else { return try await function() }
      let stub: ContractStub
      do { stub = try makeStub() } catch let failure as ContractFailure { return Self.record(failure.findings) }
      defer { Self.record(stub.findings) }
      try await Self.$stub.withValue(stub, operation: function)
    }

    private static func record(_ findings: [ContractFinding]) {
      for finding in findings where finding.severity == .error {
        let place = SourceLocation(
          fileID: "Contracts/" + URL(fileURLWithPath: finding.file).lastPathComponent, filePath: finding.file,
          line: max(finding.line, 1), column: max(finding.column, 1))
        Issue.record(Comment(rawValue: finding.testMessage), sourceLocation: place)
      }
    }
  }

  extension Trait where Self == ContractStubTrait {
    /// Gives each test a new stub, as `ContractStub.current`. The parameters are those of `ContractStub.init`.
    public static func contractStub(
      contracts: [URL] = [], schema: URL? = nil, config: URL? = nil, scenario: String? = nil,
      file: StaticString = #filePath, line: UInt = #line,
      @StubEndpointBuilder endpoints: @escaping @Sendable () throws -> [any StubEndpoint] = { [] }
    ) -> Self {
      ContractStubTrait {
        try ContractStub(
          contracts: contracts, schema: schema, config: config, scenario: scenario, file: file, line: line,
          endpoints: endpoints)
      }
    }
  }

  extension ContractStub {
    /// The stub that the `contractStub` trait made for this test. It throws in a test that lacks the trait.
    public static var current: ContractStub {
      get throws { try #require(ContractStubTrait.stub, "add the .contractStub(...) trait to this test or its suite") }
    }
  }
#endif
