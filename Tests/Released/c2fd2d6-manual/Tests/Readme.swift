// swift-format-ignore-file
// From README.md, as it was released.

import GraphQLContracts
import Testing

@Test func theTitleShows() async throws {
  let stub = try ContractStub(project: .nearest) {  // .contracts.yml and its contracts, with this stub on top
    GraphQLEndpoint(.operations("BookDetails"), response: .graphQL(filling: ["book": ["title": "Emma"]]))
  }
  let api = API(session: stub.session)  // the app's own client

  #expect(try await api.book(id: "1").title == "Emma")
  try stub.verify()  // throws on a miss, an invalid request, or a reply that the schema rules out
}
