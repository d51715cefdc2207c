import ContractBase
import GraphQLSyntax
import Testing

@testable import ContractCore
@testable import ContractEngine
@testable import ContractLoading

/// The engine alone, with no adapter.
struct EngineTests {
  private struct Drop: Error {}

  private let place = Location.line(1, of: "test")
  private let request = WireRequest(
    method: "POST", url: "/", query: Array("query A { count }".utf8), operationName: nil, variables: [])

  /// It sends "A", and then each of `parts`.
  private func engine(streaming parts: [String], drops: Bool = false) throws -> Engine {
    let source = ReplySource.verbatim { _ in
      var reply = WireReply(body: Array("A".utf8))
      reply.laterParts = WireReply.LaterParts { continuation in
        for part in parts { continuation.yield(Array(part.utf8)) }
        continuation.finish(throwing: drops ? Drop() : nil)
      }
      return reply
    }
    let selector = try GraphQLSelector(names: [NameUse(Name("A"), at: place)])
    let contract = Contract(name: nil, location: place, target: .graphQL(selector, variables: []), source: source)
    return Engine(Routes(Router([contract]), scenario: nil), in: .schemaless(.detached), at: place)
  }

  @Test func laterPartsFollowTheHeadInEveryReply() async throws {
    let engine = try engine(streaming: ["1", "2"])
    for _ in 0..<2 { #expect(await engine.respond(to: request).whole().body.text == "A12") }
  }

  @Test func aStreamThatThrowsFailsItsRequest() async throws {
    #expect(try await engine(streaming: ["1"], drops: true).respond(to: request).whole().error is Drop)
  }

  @Test(arguments: [(0, "1"), (1, "2"), (2, "3")])
  func aSequenceCanStartPartWayThrough(start: Int, expected: String) async {
    let text = (1...3).map { "- { graphQL: { operations: A }, times: 1, response: { body: { json: \($0) } } }\n" }
      .joined()
    var routes = Routes(
      Router(ContractFile(Source(path: "a.yaml", text: text), catalog: .empty).contracts), scenario: nil)
    routes.sequenceStart = start
    #expect(
      await Engine(routes, in: .schemaless(.detached), at: place).respond(to: request).whole().body.text == expected)
  }
}
