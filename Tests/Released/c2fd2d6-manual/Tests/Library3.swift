// swift-format-ignore-file
// From docs/library.md, as it was released.

import GraphQLContracts
import GraphQLContractsTesting
import XCTest

final class BookTests: XCTestCase {
  func testTheTitleIsRead() async throws {
    let stub = try makeContractStub(project: .nearest) {
      GraphQLEndpoint(.operations("BookDetails"), response: .graphQL(filling: ["book": ["title": "Emma"]]))
    }
    let book = try await API(session: stub.session).book(id: "1")
    XCTAssertEqual(book.title, "Emma")
  }
}
