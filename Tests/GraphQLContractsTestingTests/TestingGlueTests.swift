import GraphQLContracts
import GraphQLContractsTesting
import GraphQLSyntax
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

  @Test func theStubsErrorsBecomeIssues() async throws {
    let (test, trait) = (try #require(Test.current), ContractStubTrait.contractStub())
    try await withKnownIssue {
      try await trait.provideScope(for: test, testCase: Test.Case.current) {
        _ = try? await ContractStub.current.send("{ count }")
      }
    } matching: { issue in
      issue.comments.contains { $0.rawValue.contains("[unmatched-request]") }
        && issue.sourceLocation?.fileName == "TestingGlueTests.swift"
    }
  }
}
