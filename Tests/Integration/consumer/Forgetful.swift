import Foundation
import GraphQLContracts
import Testing
import XCTest

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

// Run by `test_consumer.py`, in a test target that depends only on `GraphQLContracts`. Every test passes by itself.
// STORY names the one that is told, and a comment names it on the line that makes its stub.

nonisolated(unsafe) var kept: [Any] = []

func miss(_ stub: ContractStub) async {
  _ = try? await stub.session.graphQLRequest(url: URL(string: "http://127.0.0.1/graphql")!, query: "{ a }")
}

func tellStory() async throws {
  switch ProcessInfo.processInfo.environment["STORY"] {
  case "released":
    var stub: ContractStub? = try ContractStub { HTTPEndpoint(.GET, "/", response: .ok) }  // released
    let session = stub!.session
    await miss(stub!)
    stub = nil
    // What is kept for its errors mustn't go on answering.
    if (try? await session.data(from: URL(string: "http://127.0.0.1/")!)) != nil { throw URLError(.unknown) }
  case "kept":
    let stub = try ContractStub()  // kept
    kept.append(stub)
    await miss(stub)
  case "listening":
    let server = try ContractStub().listen()  // listening
    kept.append(server)
    _ = try await URLSession(configuration: .ephemeral).graphQLRequest(url: server.url, query: "{ a }")
  case "late":
    let stub = try ContractStub()  // late
    try stub.verify()
    await miss(stub)
  case "reset":
    let stub = try ContractStub()  // reset
    await miss(stub)
    stub.reset()
  case "outlived":
    let session = try ContractStub().session  // outlived
    _ = try? await session.data(from: URL(string: "http://127.0.0.1/")!)
  case "escaped", "blamed":
    ContractStub.refuseSharedSession()
    if (try? await URLSession.shared.data(from: URL(string: "http://127.0.0.1:9/a")!)) != nil {
      throw URLError(.unknown)
    }
    guard ProcessInfo.processInfo.environment["STORY"] == "blamed" else { return }
    if (try? ContractStub().verify()) != nil { throw URLError(.unknown) }
  case "finished":
    var stub: ContractStub? = try ContractStub()
    let session = stub!.session
    try stub?.verify()
    stub = nil
    _ = try? await session.data(from: URL(string: "http://127.0.0.1/")!)
  case "thrown":
    let stub = try ContractStub()
    await miss(stub)
    try? stub.verify()
  case "listed":
    let stub = try ContractStub()
    kept.append(stub)
    await miss(stub)
    _ = stub.findings
    stub.reset()
  default:
    kept.append(try ContractStub { HTTPEndpoint(.GET, "/", response: .ok(body: .json(#"{"warns": 1}"#))) })
  }
}

@Test func underSwiftTesting() async throws { try await tellStory() }

final class Forgetful: XCTestCase {
  func testUnderXCTest() async throws { try await tellStory() }
}
