import ContractBase
import Foundation
import TestSupport
import Testing

@testable import ContractCore
@testable import ContractEngine
@testable import ContractRunner

struct ReplayTests {
  @Test(arguments: ["nothing", "status", "header", "body", "failure"])
  func whatTheEngineSpoilsFailsTheReplay(spoilt: String) throws {
    let written = Reply(
      headers: [Header("X-A", "1")], body: Body(.json(try Fixture.json(#"{"data":{"count":1}}"#).root)))
    var sent = written
    if spoilt == "status" { sent.status = 201 }
    if spoilt == "header" { sent.headers = [] }
    if spoilt == "body" { sent.body = Body(.value(Value(1))) }
    if spoilt == "failure" { sent.error = URLError(.timedOut) }
    let selector = try GraphQLSelector(query: Source(path: "a", text: "{ count }")) { _ in nil }
    func router(_ reply: Reply) -> Router {
      Router([
        Contract(
          name: nil, location: .line(1, of: "a"), target: .graphQL(selector, variables: []), source: .fixed(reply))
      ])
    }
    let project = Project(schema: Fixture.schema, catalog: .empty, settings: .detached)
    let checked = CheckedContract(at: 0, in: router(written), project: project)
    let expected = try #require(ExpectedReply(checked, in: project))
    let spoiling = router(sent)
    let replay = Replay(
      CheckedContract(at: 0, in: spoiling, project: project), at: 0, in: spoiling, project: project, expecting: expected
    )
    let replayer = Replayer()
    let ticket = replayer.start([replay]).lowerBound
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
