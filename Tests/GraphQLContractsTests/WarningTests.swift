import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// What may be right as it stands, and so only warns.
struct WarningTests {
  private func warnings(of stub: ContractStub) throws -> [String] {
    try stub.verify()
    return stub.findings.map(\.code)
  }

  @Test(arguments: [Fixture.url, nil])
  func anEndpointThatAnotherFileShadowsIsSaid(schema: URL?) throws {
    let contract = Fixture.contract("Count", "{ data: { count: 1 } }")
    let files = try Sandbox(["a.yaml": contract, "b.yaml": contract])
    let stub = try ContractStub(contracts: [files.root], schema: schema) {
      GraphQLEndpoint(.operations("Count"), response: .notFound)
    }
    #expect(try warnings(of: stub) == ["unreachable-contract", "unreachable-contract"])
  }

  @Test func aScenarioThatNoStubHasIsSaidUntilOneDoes() throws {
    let stub = try ContractStub(scenario: "signed-ot") {
      GraphQLEndpoint(.operations("A"), scenario: "signed-out", response: .ok)
    }
    #expect(
      stub.findings.map(\.message) == [
        "the scenario signed-ot was chosen, but no stub has it; did you mean signed-out?"
      ])
    try stub.add(GraphQLEndpoint(.operations("A"), scenario: "signed-ot", response: .ok))
    #expect(try warnings(of: stub) == [])
  }

  @Test func jsonInAStringIsSaid() throws {
    #expect(
      try warnings(of: ContractStub { HTTPEndpoint(.GET, "/", response: .ok(body: .json(#"{"a": 1}"#))) }) == [
        "quoted-json"
      ])
  }

  @Test func aMisspeltAbsentVariableIsSaid() async throws {
    let stub = try ContractStub {
      GraphQLEndpoint(.operations("Q"), absent: ["idd", "after"], response: .ok(body: .json(1)))
    }
    _ = try await stub.send("query Q($id: ID) { a(id: $id) }", ["id": 1])
    #expect(stub.findings.map(\.message) == ["Q doesn't declare $idd, so it is always absent; did you mean id?"])
  }

  @Test func aFillOfWhichNothingIsSelectedIsSaid() async throws {
    let stub = try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(.operations("Q"), response: .graphQL(filling: ["featureFlag": true]))
    }
    _ = try await stub.send("query Q { count }")
    #expect(try warnings(of: stub) == ["unselected-field"])
  }

  @Test func aSelectorLearnsAHash() async throws {
    let stub = try ContractStub { GraphQLEndpoint(.query("{ count }"), response: .ok(body: .json(1))) }
    let hashed = Fixture.persisted("{ count }")
    _ = try await stub.post(#"{"query":"{ count }",\#(hashed)}"#)
    #expect(try await stub.post("{\(hashed)}") == "1")
    #expect(stub.requests.map(\.query) == ["{ count }", nil])
  }
}
