import ContractBase
import GraphQLContracts
import GraphQLContractsTesting
import TestSupport
import Testing

struct StrictTraitTests {
  private static func counting(strict: Bool?, _ data: ContractValue = ["count": 1]) -> ContractStubTrait {
    .contractStub(schema: Fixture.url, strict: strict) {
      GraphQLEndpoint(.operations("Count"), response: .graphQL(data: data))
    }
  }

  /// The codes of the failures that the traits record, from the outermost in, around `body`.
  private func failures(under traits: ContractStubTrait..., body: @escaping @Sendable () async throws -> Void = {})
    async throws -> [String]
  {
    let test = try #require(Test.current)
    let run = traits.reversed().reduce(body) { inner, trait in
      { try await trait.provideScope(for: test, testCase: Test.Case.current, performing: inner) }
    }
    let codes = Locked<[String]>([])
    try await withKnownIssue(isIntermittent: true) {
      try await run()
    } matching: { issue in
      guard let code = issue.comments.first?.rawValue.firstMatch(of: #/\[([a-z-]+)\]/#)?.1 else { return false }
      #if compiler(>=6.3)
        guard issue.severity == .error else { return true }
      #endif
      codes.withLock { $0.append(String(code)) }
      return true
    }
    return codes.withLock { $0 }
  }

  @Test(arguments: [(true, ["unused-stub"]), (false, [])])
  func anUnusedStubFailsOnlyAStrictTest(strict: Bool, codes: [String]) async throws {
    #expect(try await failures(under: Self.counting(strict: strict)) == codes)
  }

  @Test(arguments: [(true, ["unselected-field"]), (false, [])])
  func aWarningFailsOnlyAStrictTest(strict: Bool, codes: [String]) async throws {
    let found = try await failures(under: Self.counting(strict: strict, ["count": 1, "featureFlag": true])) {
      _ = try await ContractStub.current.send("query Count { count }")
    }
    #expect(found == codes)
  }

  @Test func aStubThatAnsweredBeforeAResetIsUsed() async throws {
    let found = try await failures(under: Self.counting(strict: true)) {
      _ = try await ContractStub.current.send("query Count { count }")
      try ContractStub.current.reset()
    }
    #expect(found == [])
  }

  @Test(arguments: [(true, nil, 1), (true, false, 0), (false, true, 1)] as [(Bool, Bool?, Int)])
  func anInnerTraitIsAsStrictAsTheOuterUnlessItSays(outer: Bool, inner: Bool?, count: Int) async throws {
    #expect(try await failures(under: Self.counting(strict: outer), Self.counting(strict: inner)).count == count)
  }

  @Test func anOuterStubThatTheTestNeverSeesIsNotUnused() async throws {
    #expect(try await failures(under: Self.counting(strict: true), .contractStub(project: .nearest)) == [])
  }
}
