#if canImport(Testing) && compiler(>=6.2)
  import Foundation
  import GraphQLContracts
  import Testing

  extension ContractStub {
    /// What a scope's closure needs of its caller, which waits meanwhile.
    private final class Exploring: @unchecked Sendable {
      var body: (ContractStub) async throws -> Void
      var warnings: [ContractFinding] = []

      init(_ body: @escaping (ContractStub) async throws -> Void) { self.body = body }

      func run(on stub: ContractStub, _ name: String, failures: Bool, isolation: isolated (any Actor)?) async throws {
        warnings = try await stub.tryReplies(to: name, failures: failures, body)
      }
    }

    /// The same as `explore` in `GraphQLContracts`, but each `#expect` that fails in `body` names the reply that it had.
    @discardableResult
    public static func explore(
      _ operationName: String, project: ContractProject? = nil, schema: URL? = nil, config: URL? = nil,
      failures: Bool = true, file: StaticString = #filePath, line: UInt = #line,
      isolation: isolated (any Actor)? = #isolation, _ body: (ContractStub) async throws -> Void
    ) async throws -> [ContractFinding] {
      let stub = try ContractStub(
        project: project, schema: schema, config: config, unstubbed: .generate, file: file, line: line)
      guard let test = Test.current else {
        return try await stub.tryReplies(to: operationName, failures: failures, body)
      }
      let naming: IssueHandlingTrait = .compactMapIssues { issue in
        var issue = issue
        issue.comments += stub.exploredReply.map { ["with this reply to \(operationName): \($0.description)"] } ?? []
        return issue
      }
      return try await withoutActuallyEscaping(body) { body in
        let exploring = Exploring(body)
        defer { exploring.body = { _ in } }
        try await naming.provideScope(for: test, testCase: Test.Case.current) { [isolation] in
          try await exploring.run(on: stub, operationName, failures: failures, isolation: isolation)
        }
        return exploring.warnings
      }
    }
  }
#endif
