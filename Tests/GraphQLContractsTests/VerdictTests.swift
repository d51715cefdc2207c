import GraphQLContracts
import TestSupport
import Testing

/// What fails a plain `verify()`.
struct VerdictTests {
  private func errors(of stub: ContractStub) async throws -> [String] {
    try await failure { try stub.verify() }.map(\.code)
  }

  @Test func aPersistedQueryIsAMissUntilItBringsItsText() async throws {
    let stub = try ContractStub { GraphQLEndpoint(.query("{ count }"), response: .ok(body: .json(1))) }
    let hashed = Fixture.persisted("{ count }")
    _ = try await stub.post("{\(hashed)}")
    #expect(stub.findings.map(\.code) == ["unmatched-request"])
    _ = try await stub.post(#"{"query":"{ count }",\#(hashed)}"#)
    try stub.verify(strict: true)
  }

  @Test func aResetKeepsAnErrorUntilItIsRead() async throws {
    let stub = try ContractStub()
    _ = try? await stub.send("{ count }")
    stub.reset()
    stub.reset()
    #expect(try await errors(of: stub) == ["unmatched-request"])
    stub.reset()
    try stub.verify()
  }

  @Test func anErrorThatHappensAgainIsUnreadAgain() async throws {
    let stub = try ContractStub()
    _ = try? await stub.send("{ count }")
    #expect(stub.findings.count == 1)
    _ = try? await stub.send("{ count }")
    stub.reset()
    #expect(try await errors(of: stub) == ["unmatched-request"])
  }
}
