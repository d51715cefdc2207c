import GraphQLContracts
import GraphQLContractsTesting
import TestSupport
import Testing

@Suite(
  .contractStub(schema: Fixture.url) {
    GraphQLEndpoint(.operations("Count"), times: 1, response: .graphQL(data: ["count": 1]))
  })
struct TestingGlueTests {
  @Test(arguments: 0..<3)
  func eachTestCaseGetsItsOwnStub(_: Int) async throws {
    #expect(try await ContractStub.current.send("query Count { count }") == ["data": ["count": 1]])
  }

  @Test(.contractStub { GraphQLEndpoint(.operations("Count"), times: 1, response: .graphQL(filling: ["count": 7])) })
  func aTestsTraitOverridesItsSuitesAndTakesItsSchema() async throws {
    #expect(try await ContractStub.current.send("query Count { count }") == ["data": ["count": 7]])
    #expect(try await ContractStub.current.send("query Count { count }") == ["data": ["count": 1]])
  }

  @Test(.contractStub(project: .nearest))
  func aTraitWithAnotherSchemaStartsAnew() throws {
    #expect(try !ContractStub.current.unusedStubs.contains("Count"))
  }

  @Test(.contractStub(schema: Fixture.url))
  func aSuitesStubsAreNotUnusedUnderATestsOwnTrait() throws {
    #expect(try ContractStub.current.unusedStubs == [])
  }

  @Suite(.contractStub(unstubbed: .generate)) struct Generating {
    @Test(.contractStub()) func anInnerTraitThatDoesNotSayGeneratesToo() async throws {
      #expect(try await ContractStub.current.send("{ featureFlag }") == ["data": ["featureFlag": true]])
    }

  }

  @Test func anInnerTraitCanFailWhatTheOuterWouldGenerate() async throws {
    let test = try #require(Test.current)
    // With another schema, the outer one has a stub of its own, and reports when its scope ends.
    let outer = ContractStubTrait.contractStub(project: .nearest, unstubbed: .generate)
    try await withKnownIssue {
      try await outer.provideScope(for: test, testCase: Test.Case.current) {
        try await ContractStubTrait.contractStub(unstubbed: .fail).provideScope(for: test, testCase: Test.Case.current)
        {
          _ = try? await ContractStub.current.send("{ featureFlag }")
        }
      }
    } matching: { issue in
      issue.comments.contains { $0.rawValue.contains("[unmatched-request]") }
    }
  }

  @Test func aResetHidesNoFaultOfAStubThatAnsweredNothing() async throws {
    let test = try #require(Test.current)
    try await withKnownIssue {
      try await ContractStubTrait.contractStub(project: .nearest).provideScope(for: test, testCase: Test.Case.current) {
        try ContractStub.current.use(
          GraphQLEndpoint(
            .query("{ viewer { name } }"), response: .graphQL(data: ["viewer": ["name": "a", "nmae": 1]])))
        try ContractStub.current.reset()
      }
    } matching: { issue in
      issue.comments.contains { $0.rawValue.contains("[unknown-field]") }
    }
  }

  @Test func theStubsErrorsBecomeIssues() async throws {
    let (test, trait) = (try #require(Test.current), ContractStubTrait.contractStub(project: .nearest))
    try await withKnownIssue {
      try await trait.provideScope(for: test, testCase: Test.Case.current) {
        _ = try? await ContractStub.current.send("query Unstubbed { __typename }")
        // It would hide them, where there is no `verify` to call first.
        try ContractStub.current.reset()
      }
    } matching: { issue in
      issue.comments.contains { $0.rawValue.contains("[unmatched-request]") }
        && issue.sourceLocation == test.sourceLocation
    }
  }
}
