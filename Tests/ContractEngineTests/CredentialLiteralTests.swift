import Foundation
import TestSupport
import Testing

@testable import ContractCore
@testable import ContractEngine

struct CredentialLiteralTests {
  @Test(arguments: [
    (#"{ a(token: "x", id: "y") }"#, #"query ($token: String!) { a(token: $token, id: "y") }"#),
    (#"mutation { a(in: { pwd: "x" }) }"#, "mutation($pwd: String!) { a(in: { pwd: $pwd }) }"),
    (
      #"query Q { a(tokens: ["x", "y"]) }"#,
      "query Q($tokens: String!, $tokens2: String!) { a(tokens: [$tokens, $tokens2]) }"
    ),
    (
      #"query Q($p: ID = "x") { a(secret: $p, otp: "y") }"#,
      #"query Q($otp: String!, $p: ID = "[hidden]") { a(secret: $p, otp: $otp) }"#
    ),
    (
      #"query Q { ...F } fragment F on Query { a(jwt: "x") }"#,
      "query Q($jwt: String!) { ...F }\nfragment F on Query { a(jwt: $jwt) }"
    ),
    (#"{ a(pageToken: "x", token: ETH) }"#, #"{ a(pageToken: "x", token: ETH) }"#),
  ])
  func aLiteralBecomesAVariable(sent: String, saved: String) throws {
    #expect(try Fixture.operation(sent).textWithoutCredentials(in: nil, orEchoesOf: Redactor([])).text == saved + "\n")
  }

  @Test func operationsThatDifferOnlyInAPasswordAreRecordedAsOne() throws {
    let files = try Sandbox()
    let recorder = OperationRecorder(in: files.root.path, for: .schemaless(.detached))
    for password in ["first-one", "second-one"] {
      let document = RequestDocument(text: Array(#"mutation In { logIn(password: "\#(password)") }"#.utf8))
      let call = Call(WireRequest(method: "POST", url: RequestURL("")), graphQL: GraphQLCall(document: document))
      try recorder.record(ReceivedCall(call: call, uploads: [], cache: SharedCache()))
    }
    #expect(
      try FileManager.default.contentsOfDirectory(atPath: files.root.path).map(files.read) == [
        "mutation In($password: String!) { logIn(password: $password) }\n"
      ])
  }
}
