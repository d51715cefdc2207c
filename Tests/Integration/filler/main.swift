// FillDriver SCHEMA, for test_filling.py. Each line of standard input is `{ name, query, variables, given }`, and is
// answered by a line of `{ reply, findings }`. The reply is null if the request failed.
import Foundation
import GraphQLContracts

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

struct Request: Decodable {
  let name: String
  let query: String
  let variables: [String: ContractValue]
  let given: ContractValue
}

let stub = try ContractStub(schema: URL(fileURLWithPath: CommandLine.arguments[1]))
let url = URL(string: "http://127.0.0.1/graphql")!

while let line = readLine() {
  let request = try JSONDecoder().decode(Request.self, from: Data(line.utf8))
  var reply = ContractValue.null
  var findings: [String] = []
  stub.reset()
  do {
    try stub.add(GraphQLEndpoint(.operations(request.name), response: .graphQL(filling: request.given)))
    let sent = try await stub.session.graphQLRequest(url: url, query: request.query, variables: request.variables)
    reply = try ContractValue(json: sent.data)
  } catch {
    findings.append("error: \(error)")
  }
  findings += stub.findings.map { "\($0.severity): \($0.code): \($0.message)" }
  print(["reply": reply, "findings": ContractValue(findings.map { ContractValue($0) })] as ContractValue)
}
