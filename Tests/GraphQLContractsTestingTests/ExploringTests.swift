#if compiler(>=6.2)
  import ContractBase
  import GraphQLContracts
  import GraphQLContractsTesting
  import TestSupport
  import Testing

  @MainActor private func exploreBadly() async throws {
    try await ContractStub.explore("Count", schema: Fixture.url) { stub in
      MainActor.assertIsolated()
      _ = try? await stub.send("query Count { count }")
      #expect(stub.exploredReply?.kind != .lostConnection)
    }
  }

  @Test func anExpectationThatFailsNamesItsReply() async throws {
    let comments = Locked<[String]>([])
    let catching: IssueHandlingTrait = .compactMapIssues { issue in
      comments.withLock { $0 += issue.comments.map(\.rawValue) }
      return nil
    }
    try await catching.provideScope(for: #require(Test.current), testCase: Test.Case.current) {
      try await exploreBadly()
    }
    #expect(comments.withLock { $0 } == ["with this reply to Count: the connection is lost"])
  }
#endif
