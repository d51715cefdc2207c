import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Hands on each chunk as a session's delegate gets it, as Apollo iOS 1 reads a stream.
private final class Chunks: NSObject, URLSessionDataDelegate, Sendable {
  let (stream, continuation) = AsyncThrowingStream<String, any Error>.makeStream()

  func urlSession(_: URLSession, dataTask _: URLSessionDataTask, didReceive data: Data) {
    continuation.yield(String(decoding: data, as: UTF8.self))
  }

  func urlSession(_: URLSession, task _: URLSessionTask, didCompleteWithError error: (any Error)?) {
    continuation.finish(throwing: error)
  }

  func wait(for words: String) async throws -> Bool { try await stream.contains { $0.contains(words) } }
}

struct StreamTests {
  private static let subscription = "subscription S { ticked }"
  private static let deferring = #"query S { count ... @defer(label: "a") { old } }"#

  private func request(_ query: String, to url: URL = Fixture.endpoint, accepting accept: String? = nil) throws
    -> URLRequest
  {
    let spec = query == Self.subscription ? "subscriptionSpec=1.0" : "deferSpec=20220824"
    var request = URLRequest(url: url)
    // Other tests can keep every thread busy for longer than the default.
    request.timeoutInterval = 600
    request.httpMethod = "POST"
    request.httpBody = try JSONEncoder().encode(["query": query])
    request.setValue("application/json", forHTTPHeaderField: "Content-Type")
    request.setValue(accept ?? "multipart/mixed;\(spec),application/json", forHTTPHeaderField: "Accept")
    return request
  }

  private func stub(_ response: StubResponse) throws -> ContractStub {
    try ContractStub(schema: Fixture.url) { GraphQLEndpoint(.operations("S"), response: response) }
  }

  private func text(of request: URLRequest, in session: URLSession) async throws -> String {
    String(decoding: try await session.data(for: request).0, as: UTF8.self)
  }

  private func multipart(_ parts: String...) -> String {
    "\r\n--graphql" + parts.map { "\r\ncontent-type: application/json\r\n\r\n\($0)\r\n--graphql" }.joined() + "--\r\n"
  }

  private var deferredParts: String {
    multipart(
      #"{"data":{"count":1},"hasNext":true}"#,
      #"{"incremental":[{"label":"a","path":[],"data":{"old":"a"}}],"hasNext":false}"#)
  }

  private func subscribe(to stub: ContractStub) throws -> (chunks: Chunks, task: URLSessionTask) {
    let chunks = Chunks()
    let task = try URLSession(configuration: stub.configuration, delegate: chunks, delegateQueue: nil).dataTask(
      with: request(Self.subscription))
    task.resume()
    return (chunks, task)
  }

  @Test func eventsArriveAsApollosMultipart() async throws {
    let stub = try stub(.events([.graphQL(data: ["ticked": 1]), .graphQL(filling: ["ticked": 2]).delayed(by: 0.01)]))
    let expected = multipart(#"{"payload":{"data":{"ticked":1}}}"#, #"{"payload":{"data":{"ticked":2}}}"#)
    #expect(try await text(of: request(Self.subscription), in: stub.session) == expected)
    try stub.verify(strict: true)
  }

  @Test(arguments: [nil, "application/json", "multipart/mixed;incrementalSpec=v9,application/json"])
  func aBodyIsSplitAtItsDefersOnlyWhereAcceptAllows(accept: String?) async throws {
    let stub = try stub(.graphQL(data: ["count": 1, "old": "a"]))
    let text = try await text(of: request(Self.deferring, accepting: accept), in: stub.session)
    #expect(text == (accept == nil ? deferredParts : #"{"data":{"count":1,"old":"a"}}"#))
  }

  @Test func aBodysOwnPatchesAreALaterPart() async throws {
    let stub = try stub(
      .ok(
        body: .json([
          "data": ["count": 1], "incremental": [["label": "a", "path": [], "data": ["old": "a"]]], "hasNext": false,
        ])))
    #expect(try await text(of: request(Self.deferring), in: stub.session) == deferredParts)
  }

  @Test(arguments: [true, false])
  func aQuerysWholeResultIsSplitOrClosedWhenItIsFed(defers: Bool) async throws {
    let (events, feed) = AsyncStream<StubResponse>.makeStream()
    feed.yield(.graphQL(filling: ["count": 1, "old": "a"]))
    feed.finish()
    let stub = try stub(.events(events))
    let expected = defers ? deferredParts : multipart(#"{"data":{"count":1},"hasNext":false}"#)
    #expect(try await text(of: request(defers ? Self.deferring : "query S { count }"), in: stub.session) == expected)
  }

  @Test func eventsThatComeAtOnceEndTheirTaskOnlyOnce() async throws {
    let stub = try stub(.events((1...20).map { .graphQL(data: ["ticked": ContractValue($0)]) }))
    for (chunks, _) in try (0..<200).map({ _ in try subscribe(to: stub) }) {
      #expect(try await chunks.stream.reduce("", +).hasSuffix("--graphql--\r\n"))
    }
  }

  @Test func aQuerysOneListedEventIsAPlainReply() async throws {
    let stub = try stub(.events([.graphQL(errors: ["no"]).delayed(by: 0.01)]))
    #expect(try await text(of: request("query S { count }"), in: stub.session) == #"{"errors":[{"message":"no"}]}"#)
  }

  @Test(arguments: [StubResponse.unauthorized(), .ok(), .dynamic { _ in .ok() }])
  func anEventThatIsNoResultIsRefused(event: StubResponse) async throws {
    #expect(try await failure { try stub(.events([event])) }.count == 1)
  }

  @Test func aBadEventIsRefusedWhenItIsAdded() async throws {
    let findings = try await failure {
      try stub(.events([.graphQL(data: ["ticked": 1]), .graphQL(data: ["ticked": "two"])]))
    }
    #expect(findings.map(\.code) == ["wrong-type"])
  }

  @Test func aQueryCantHaveTwoResults() async throws {
    let stub = try stub(.events([.graphQL(data: ["count": 1]), .graphQL(data: ["count": 2])]))
    _ = try await text(of: request("query S { count }"), in: stub.session)
    #expect(Set(stub.errorCodes) == ["malformed-response"])
  }

  @Test(arguments: [
    StubResponse.events([], then: .drop), .events([.failure(.networkConnectionLost), .graphQL(filling: [:])]),
  ])
  func aStreamThatDropsFailsItsRequest(response: StubResponse) async throws {
    let stub = try stub(response)
    #expect(
      await ending { try await text(of: request(Self.subscription), in: stub.session) }
        == .failure(.networkConnectionLost))
  }

  @Test func aDelegateGetsEachFedEventAsItComesAndEachIsChecked() async throws {
    let (events, feed) = AsyncStream<StubResponse>.makeStream()
    let stub = try stub(.events(events))
    let (chunks, _) = try subscribe(to: stub)
    feed.yield(.graphQL(data: ["ticked": 1]))
    #expect(try await chunks.wait(for: #""ticked":1"#))
    #expect(stub.errorCodes == [])
    feed.yield(.graphQL(data: ["ticked": "two"]))
    #expect(try await chunks.wait(for: "two"))
    #expect(stub.errorCodes == ["wrong-type"])
    feed.finish()
    #expect(try await chunks.wait(for: "--\r\n"))
  }

  @Test(arguments: [false, true])
  func aFeedReachesEverySubscriptionAndOutlivesOneThatIsCancelled(isInHandler: Bool) async throws {
    let (events, feed) = AsyncThrowingStream<StubResponse, any Error>.makeStream()
    let stub = try stub(isInHandler ? .dynamic { _ in .events(events) } : .events(events))
    let subscriptions = try (0..<3).map { _ in try subscribe(to: stub) }
    for _ in subscriptions { try await stub.nextRequest("S") }
    while stub.findings.contains(where: { $0.code == "unfinished-handler" }) { await stub.waitForHandlers() }
    subscriptions[0].task.cancel()
    feed.yield(.graphQL(data: ["ticked": 7]))
    for subscription in subscriptions.dropFirst() { #expect(try await subscription.chunks.wait(for: #""ticked":7"#)) }
    feed.finish()
  }

  @Test func aStubThatListensAnswersOverASocketAndKeepsWhatItMet() async throws {
    let stub = try stub(.dynamic { _ in .events([.graphQL(data: ["ticked": "one"])]) })
    let server = try stub.listen()
    defer { server.stop() }
    let session = URLSession(configuration: .ephemeral)
    #expect(
      try await text(of: request(Self.subscription, to: server.url), in: session)
        == multipart(#"{"payload":{"data":{"ticked":"one"}}}"#))
    #expect(try await text(of: request("{ cuont }", to: server.url), in: session).contains("did you mean count"))
    #expect(stub.requests.count == 2)
    #expect(stub.errorCodes == ["wrong-type", "undefined-field"])
  }

  @Test func aServerGoesWithItsStub() async throws {
    let port = try #require(try stub(.events([])).listen().url.port)
    #expect(try stub(.events([])).listen(port: port).url.port == port)
  }
}
