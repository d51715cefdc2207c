// swift-format-ignore-file
// From docs/library.md, as it was released.

import GraphQLContracts
import Testing

@Test func aBookLoads() async throws {
  let stub = try ContractStub(project: .nearest)  // the .contracts.yml above this file, and its contracts
  #expect(try await API(session: stub.session).book(id: "1").title == "Middlemarch")
  try stub.verify()  // throws on a miss, an invalid request, or a reply that the schema rules out
}
