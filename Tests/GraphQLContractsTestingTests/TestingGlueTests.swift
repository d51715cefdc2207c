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

  @Test(.contractStub { GraphQLEndpoint(.operations("Count"), times: 1, response: .graphQL(filling: ["count": 7])) })
  func aTestsTraitOverridesItsSuitesAndTakesItsSchema() async throws {
    #expect(try await ContractStub.current.send("query Count { count }") == ["data": ["count": 7]])
    #expect(try await ContractStub.current.send("query Count { count }") == ["data": ["count": 1]])
  }

  @Test(.contractStub(project: .nearest))
  func aTraitWithAnotherSchemaStartsAnew() throws {
    #expect(try !ContractStub.current.unusedStubs.contains("Count"))
  }

  @Test func theStubsErrorsBecomeIssues() async throws {
    let (test, trait) = (try #require(Test.current), ContractStubTrait.contractStub(project: .nearest))
    try await withKnownIssue {
      try await trait.provideScope(for: test, testCase: Test.Case.current) {
        _ = try? await ContractStub.current.send("{ count }")
      }
    } matching: { issue in
      issue.comments.contains { $0.rawValue.contains("[unmatched-request]") }
        && issue.sourceLocation == test.sourceLocation
    }
  }
}
