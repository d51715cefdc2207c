import GraphQLSyntax
import Testing

@testable import ContractCore

/// The engine alone, with no adapter.
struct EngineTests {
  /// Sends the operation's name, and then each of `parts`.
  private struct Streaming: ReplyProducer {
    struct Drop: Error {}

    let parts: [String]
    var drops = false
    var declaration: Reply? { nil }

    func reply(to prompt: Prompt) throws -> Production? {
      var reply = try ReplyRenderer.render(Reply(body: Body(.text(Value(prompt.operation?.title ?? "")))), for: prompt)
      reply.laterParts = WireReply.LaterParts { continuation in
        for part in parts { continuation.yield(Array(part.utf8)) }
        continuation.finish(throwing: drops ? Drop() : nil)
      }
      return .ready(reply)
    }
  }

  private let place = Location.line(1, of: "test")
  private let request = WireRequest(
    method: "POST", url: "/", query: Array("query A { count }".utf8), operationName: nil, variables: [])

  private func engine(_ producer: any ReplyProducer) throws -> Engine {
    let selector = try GraphQLSelector(names: [NameUse(Name("A"), at: place)])
    let contract = Contract(name: nil, location: place, target: .graphQL(selector, variables: []), producer: producer)
    return Engine(Routes(Router([contract]), scenario: nil), in: .schemaless(.detached), at: place)
  }

  @Test func aProducersPartsFollowItsHeadInEveryReply() async throws {
    let engine = try engine(Streaming(parts: ["1", "2"]))
    for _ in 0..<2 { #expect(await engine.respond(to: request).whole().body.text == "A12") }
  }

  @Test func aStreamThatThrowsFailsItsRequest() async throws {
    #expect(try await engine(Streaming(parts: ["1"], drops: true)).respond(to: request).whole().error is Streaming.Drop)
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
