import GraphQLContracts
import GraphQLContractsTesting
import XCTest

/// Run by `test_consumer.py`, beside the manual's snippets. A comment names the finding that is due on its line.
final class XCTestFaults: XCTestCase {
  func testAMiss() async throws {
    let stub = try makeContractStub()  // unmatched-request
    _ = try? await stub.session.graphQLRequest(url: API.url, query: "{ a }")
  }

  func testABadEndpoint() throws {
    _ = try makeContractStub(schema: schemaURL) {
      GraphQLEndpoint(.query("{ featureFlag }"), response: .graphQL(data: ["featureFlag": 7]))  // wrong-type
    }
  }

  func testABadOverride() throws {
    let stub = try makeContractStub(schema: schemaURL)
    try stub.use {
      GraphQLEndpoint(.query("{ featureFlag }"), response: .graphQL(data: ["featureFlag": nil]))  // null-value
    }
  }

  func testAnUnusedStubInAStrictTest() throws {
    _ = try makeContractStub(strict: true) {
      HTTPEndpoint(.GET, "/health", response: .ok)  // unused-stub
    }
  }

  func testAnExpectedBadEndpoint() {
    let bad = GraphQLEndpoint(.query("{ featureFlag }"), response: .graphQL(data: ["featureFlag": 7]))
    XCTAssertThrowsError(try makeContractStub(schema: schemaURL) { bad })
  }
}
