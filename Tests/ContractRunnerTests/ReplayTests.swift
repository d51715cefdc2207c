import Foundation
import GraphQLSyntax
import TestSupport
import Testing

@testable import ContractCore
@testable import ContractRunner

struct ReplayTests {
  /// Renders its reply rightly for the checker, and spoils it for a real request.
  private struct Spoiling: ReplyProducer {
    let written: Reply
    let spoil: @Sendable (inout Reply) -> Void
    var declaration: Reply? { written }

    func reply(to prompt: Prompt) throws -> Production? {
      var reply = written
      if prompt.call != nil { spoil(&reply) }
      var rendered = try ReplyRenderer.render(reply, for: prompt)
      rendered.dependsOnRequest = true
      return .ready(rendered)
    }
  }

  @Test(arguments: ["nothing", "status", "header", "body", "failure"])
  func whatTheEngineSpoilsFailsTheReplay(spoilt: String) throws {
    let written = Reply(
      headers: [Header("X-A", "1")], body: Body(.json(try Fixture.json(#"{"data":{"count":1}}"#).root)))
    let producer = Spoiling(written: written) { reply in
      if spoilt == "status" { reply.status = 201 }
      if spoilt == "header" { reply.headers = [] }
      if spoilt == "body" { reply.body = Body(.value(Value(1))) }
      if spoilt == "failure" { reply.error = URLError(.timedOut) }
    }
    let selector = try GraphQLSelector(query: Source(path: "a", text: "{ count }")) { _ in nil }
    let router = Router([
      Contract(name: nil, location: .line(1, of: "a"), target: .graphQL(selector, variables: []), producer: producer)
    ])
    let project = Project(schema: Fixture.schema, catalog: .empty, configuration: .detached)
    let replayer = Replayer()
    let checked = CheckedContract(at: 0, in: router, project: project)
    let ticket = replayer.start(try #require(Replay(checked, at: 0, in: router, project: project)))
    #expect(replayer.finish()[ticket]?.subject ?? "nothing" == spoilt)
  }

  @Test(arguments: [
    #"json: { data: { now: "{{ variables.a }}" } }"#, #"json: { data: { now: "at {{variables.a.b}}" } }"#,
    #"json: '{"data": {"now": {{variables.a}} }}'"#,
  ])
  func aPlaceholderOfUnknownValueIsReplayed(body: String) throws {
    let run = try Sandbox(contracts: "graphQL: { operations: A }\nresponse: { body: { \(body) } }").verify()
    #expect(run.names(withStatus: "passed") == ["A"])
  }
}
