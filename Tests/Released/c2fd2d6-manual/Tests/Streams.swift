// swift-format-ignore-file
// From docs/streams.md, as it was released.

import Foundation
import GraphQLContracts
import Testing
#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

let fixed = StubResponse.events([.graphQL(filling: [:]), .graphQL(errors: ["Gone"]).delayed(by: 0.5)], then: .hang)

@Test func theTestFeedsEvents() async throws {
  let stub = try ContractStub(project: .nearest)
  let (events, feed) = AsyncStream<StubResponse>.makeStream()
  try stub.use(GraphQLEndpoint(.operations("LoanChanged"), response: .events(events)))

  var request = URLRequest(url: API.url, graphQLQuery: "subscription LoanChanged { loanChanged { id } }")
  request.setValue("text/event-stream", forHTTPHeaderField: "Accept")
  async let (body, _) = stub.session.data(for: request)
  try await stub.nextRequest("LoanChanged")
  feed.yield(.graphQL(filling: ["loanChanged": ["id": "3"]]))
  feed.finish()
  #expect(try await String(decoding: body, as: UTF8.self).contains(#"{"id":"3"}"#))
  try stub.verify()
}
