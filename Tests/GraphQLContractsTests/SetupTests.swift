import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// How `project:`, `contracts:`, `schema:` and `config:` combine.
struct SetupTests {
  private let files: Sandbox
  private let project: ContractProject

  init() throws {
    files = try Sandbox([
      ".contracts.yml": "schema: schema.graphql",
      "schema.graphql": "type Query { count: Int! }",
      "contracts/count.yaml": Fixture.contract("Count", "{ data: { count: 1 } }"),
      "other/.contracts.yml": "schema: schema.graphql",
      "other/schema.graphql": "type Query { count: Int }",
      "other/contracts/count.yaml": Fixture.contract("Count", "{ data: { count: 2 } }"),
    ])
    project = .at(files.root)
  }

  @Test func contractsReplaceThoseOfTheProject() async throws {
    let stub = try ContractStub(project: project, contracts: [files.url("other/contracts")])
    #expect(try await stub.send("query Count { count }") == ["data": ["count": 2]])
  }

  @Test func aConfigurationReplacesThatOfTheProject() async throws {
    let stub = try ContractStub(project: project, config: files.url("other/.contracts.yml"))
    #expect(try await stub.send("query Count { count }") == ["data": ["count": 2]])
  }

  @Test(arguments: [(nil, ["null-value"]), ("other/schema.graphql", [])] as [(String?, [String])])
  func aSchemaReplacesThatOfTheProject(schema: String?, codes: [String]) async throws {
    let findings = try await failure {
      try ContractStub.check(
        .json(["data": ["count": nil]]), against: "{ count }", project: project, schema: schema.map(files.url))
    }
    #expect(findings.map(\.code) == codes)
  }

  @Test func aCheckWithNoSchemaFails() {
    #expect(throws: ContractFailure.self) { try ContractStub.check(.json(["data": ["a": 1]]), against: "{ a }") }
  }

  @Test func aCheckOfDecodingWithNoSchemaFails() {
    #expect(throws: ContractFailure.self) { try ContractStub.checkDecoding(ContractValue.self, of: "{ a }") }
  }

  @Test func anExplorationWithNoSchemaFails() async {
    await #expect(throws: ContractFailure.self) {
      try await ContractStub.explore("A") { _ = try await $0.send("query A { a }") }
    }
  }

  @Test func aGraphQLEndpointMatchesByMethod() async throws {
    let stub = try ContractStub(project: project) {
      GraphQLEndpoint(.operations("Count"), method: .GET, response: .graphQL(data: ["count": 3]))
    }
    #expect(try await stub.send("query Count { count }", method: .GET) == ["data": ["count": 3]])
    #expect(try await stub.send("query Count { count }") == ["data": ["count": 1]])
  }
}
