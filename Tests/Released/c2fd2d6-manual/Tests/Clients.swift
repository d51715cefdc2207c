// swift-format-ignore-file
// From docs/clients.md, as it was released.

import Foundation
import GraphQLContracts
import Testing
#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

@Test func anOldHandlerStillAnswers() async throws {
  let stub = try ContractStub(schema: schemaURL) {
    CatchAllEndpoint { request in  // was: MockURLProtocol.requestHandler = { request in
      let response = HTTPURLResponse(url: request.url!, statusCode: 200, httpVersion: nil, headerFields: nil)!
      return (response, Data(#"{"data": {"book": null}}"#.utf8))
    }
  }
  #expect(try await API(session: stub.session).book(id: "1").title == "Not found")
  try stub.verify()
}
