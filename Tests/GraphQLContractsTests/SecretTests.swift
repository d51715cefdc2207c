import Foundation
import GraphQLContracts
import TestSupport
import Testing

struct SecretTests {
  private struct Rejection: Error { let reason: String }

  private static let logIn = "mutation In($p: String!) { logIn(password: $p) }"
  private let files: Sandbox

  init() throws {
    files = try Sandbox(["schema.graphql": "type Query { a: Int } type Mutation { logIn(password: String!): Int }"])
  }

  @Test func aMissHidesWhatTheTestCanStillRead() async throws {
    let stub = try ContractStub { GraphQLEndpoint(.operations("In"), variables: ["p": "right-one"], response: .ok) }
    _ = try? await stub.send(Self.logIn, ["p": "wrong-one"])
    let message = try #require(stub.findings.first).message
    #expect(message.hasSuffix(#"needs the variable p to be "[hidden]", but the request has another value"#))
    #expect(!message.contains("wrong-one"))
    #expect(stub.requests.first?.variables["p"] == "wrong-one")
  }

  @Test func aPasswordThatIsAlsoAKeyLeavesTheKey() async throws {
    let stub = try ContractStub()
    _ = try? await stub.send("mutation In($password: String!) { logIn(password: $password) }", ["password": "password"])
    #expect(try #require(stub.findings.first).message.contains(#"{"password":"[hidden]"}"#))
  }

  @Test func aTypeErrorQuotesNoCredential() async throws {
    let stub = try ContractStub(schema: files.url("schema.graphql")) {
      GraphQLEndpoint(.operations("In"), response: .graphQL(data: ["logIn": 1]))
    }
    _ = try await stub.send(Self.logIn, ["p": 4711])
    #expect(stub.errorCodes == ["invalid-variable"])
    #expect(!stub.findings.description.contains("4711"))
  }

  @Test func aHandlersErrorEchoesNoCredential() async throws {
    let stub = try ContractStub {
      GraphQLEndpoint(.operations("In"), response: .dynamic { throw Rejection(reason: "\($0.variables)") })
    }
    _ = try? await stub.send(Self.logIn, ["p": "wrong-one"])
    #expect(stub.errorCodes == ["handler-failed"])
    #expect(!stub.findings.description.contains("wrong-one"))
  }
}
