import ContractBase
import Foundation
import GraphQLSyntax
import TestSupport
import Testing

@testable import ContractCore
@testable import ContractEngine
@testable import ContractLoading

/// The same calls, under `StubPolicy` and under `ServerPolicy`.
struct AnswerTests {
  private final class Delegate: ServerPolicyDelegate {
    let codes = Locked<[String]>([])

    func spareContract(for call: ReceivedCall) -> Contract? { nil }
    func replacement(of contract: Contract, for call: ReceivedCall) -> Contract? { nil }
    func opened(_ stream: OpenStream) {}
    func reporter(for call: ReceivedCall, answeredBy contract: Contract?, isInvalid: Bool)
      -> @Sendable (JudgedFindings) -> Void
    {
      { findings in self.codes.withLock { $0 += findings.map(\.code.rawValue) } }
    }
  }

  private struct Failure: Error {}

  private static let contracts = """
    - { graphQL: { operations: Sound }, response: { body: { json: { data: { count: 1 } } } } }
    - { graphQL: { operations: Wrong }, response: { body: { json: { data: { count: x } } } } }
    - { graphQL: { operations: Lost }, response: { body: { file: no-such-file.json } } }
    - { graphQL: { operations: Ticks }, response: { events: [{ json: { data: { ticked: 1 } } }] } }
    """

  private let delegate = Delegate()
  private let engine: Engine
  private var server: ServerPolicy { ServerPolicy(delegate: delegate) }

  init() throws {
    let place = Location.line(1, of: "test")
    let selector = try GraphQLSelector(names: [NameUse(Name("Throws"), at: place)])
    let throwing = Contract(
      name: nil, location: place, target: .graphQL(selector, variables: []), source: .handler { _ in throw Failure() })
    let contracts = ContractFile(Source(path: "a.yaml", text: Self.contracts), catalog: .empty).contracts + [throwing]
    let project = Project(schema: Fixture.schema, catalog: .empty, settings: .detached)
    engine = Engine(Routes(Router(contracts), scenario: nil), in: .project(project), at: place)
  }

  private func send(_ query: String, under policy: any AnswerPolicy, accepting type: String = MediaType.json) async
    -> WireReply
  {
    var request = WireRequest(method: "POST", url: "/", query: Array(query.utf8), operationName: nil, variables: [])
    request.headers.set("Content-Type", to: MediaType.json)
    request.headers.set("Accept", to: type)
    return await engine.respond(to: request, policy: policy).whole()
  }

  @Test(arguments: [
    ("query Other { count }", URLError.Code.unsupportedURL, 404),
    ("query Lost { count }", .resourceUnavailable, 500),
    ("subscription Ticks { ticked }", .cannotParseResponse, 406),
  ])
  func aStubFailsWithAURLErrorAndAServerWithAStatus(query: String, code: URLError.Code, status: Int) async {
    #expect(await (send(query, under: StubPolicy()).error as? URLError)?.code == code)
    let served = await send(query, under: server)
    #expect(served.error == nil)
    #expect(served.head.status == status)
  }

  @Test func aHandlersErrorReachesOnlyAStubsClient() async {
    #expect(await send("query Throws { count }", under: StubPolicy()).error is Failure)
    #expect(await send("query Throws { count }", under: server).head.status == 500)
    #expect(engine.running.isEmpty)
  }

  @Test(arguments: [
    ("query Sound { count }", []), ("query Wrong { count }", ["wrong-type"]),
    ("query Other { count }", ["unmatched-request"]), ("query Throws { count }", ["handler-failed"]),
  ])
  func aServerReportsEveryCallsFindingsAsItReplies(query: String, codes: [String]) async {
    for _ in 0..<2 { _ = await send(query, under: server) }
    #expect(delegate.codes.withLock { $0 } == codes + codes)
  }

  @Test func onlyAServerRefusesAnInvalidQuery() async {
    let query = "query Sound { count nothing }"
    #expect(await send(query, under: StubPolicy(), accepting: MediaType.graphQLResponse).head.status == 200)
    #expect(await send(query, under: server, accepting: MediaType.graphQLResponse).head.status == 400)
  }

  @Test func onlyAServerAnswersIntrospection() async {
    let query = "{ __schema { queryType { name } } }"
    #expect(await send(query, under: StubPolicy()).error != nil)
    #expect(await send(query, under: server).body.text == #"{"data":{"__schema":{"queryType":{"name":"Query"}}}}"#)
  }

  @Test func onlyAServerSendsTheMediaTypeThatIsPreferred() async {
    func type(under policy: any AnswerPolicy) async -> String? {
      await send("query Sound { count }", under: policy, accepting: MediaType.graphQLResponse)
        .head.headers["Content-Type"]
    }
    #expect(await type(under: StubPolicy()) == MediaType.json)
    #expect(await type(under: server) == MediaType.graphQLResponse)
  }
}
