import GraphQLContracts
import TestSupport
import Testing

/// Requests that a stub answers, though a server would refuse them or they can't be checked.
struct TrafficErrorTests {
  private let hashed = Fixture.persisted("{ count }")

  @Test func aMutationOverGETIsAnError() async throws {
    let stub = try ContractStub { GraphQLEndpoint(.operations("M"), response: .ok(body: .json(1))) }
    _ = try await stub.send("mutation M { a }", method: .GET)
    #expect(stub.errorCodes == ["invalid-request"])
  }

  @Test func aConfigurationThatLeadsToNoSchemaIsAnError() async throws {
    let project = try Sandbox([".contracts.yml": "client: plain"])
    let stub = try ContractStub(project: .at(project.root)) {
      GraphQLEndpoint(.operations("A"), response: .graphQL(data: ["nope": 1]))
    }
    _ = try await stub.send("query A { nope }")
    #expect(stub.errorCodes == ["unchecked-body"])
  }

  @Test func aReplyToAPersistedQueryWithNoTextIsAnError() async throws {
    let stub = try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(.operations("A"), response: .graphQL(data: ["count": 1]))
    }
    _ = try await stub.post(#"{"operationName":"A",\#(hashed)}"#)
    #expect(stub.errorCodes == ["unchecked-body"])
  }

  @Test func aPersistedQueryIsAnErrorUntilItBringsItsText() async throws {
    let stub = try ContractStub { GraphQLEndpoint(.query("{ count }"), response: .ok(body: .json(1))) }
    _ = try await stub.post("{\(hashed)}")
    let findings = try await failure { try stub.verify(strict: true) }
    #expect(findings.filter { $0.severity == .error }.map(\.code) == ["unmatched-request"])
    _ = try await stub.post(#"{"query":"{ count }",\#(hashed)}"#)
    try stub.verify(strict: true)
  }

  @Test func aHashOfAnotherTextIsAnError() async throws {
    let stub = try ContractStub { GraphQLEndpoint(.query("{ count }"), response: .ok(body: .json(1))) }
    _ = try await stub.post(#"{"query":"{ count }",\#(hashed)}"#)
    _ = try await stub.post(#"{"query":"{ count now }",\#(hashed)}"#)
    #expect(stub.errorCodes == ["invalid-request"])
  }
}
