import Foundation
import GraphQLContracts
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

@Test func aBuiltQueryIsSent() async throws {
  let stub = try ContractStub(project: .nearest, unstubbed: .generate) {
    GraphQLEndpoint(.operations("Built"), response: .graphQL(filling: [:]))
  }
  for query in ["query Built { shelf { isbn } }", "query Built {shelf{isbn}}", API.bookQuery] {
    _ = try await stub.session.graphQLRequest(url: API.url, query: query, variables: ["id": "1"])
  }
  try stub.verify()
}
