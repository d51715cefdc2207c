import ContractBase
import ContractTransport
import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A loopback port that notices a connection.
private final class Listener {
  private let socket: Int32
  let port: Int

  init() throws {
    #if os(Linux)
      socket = Foundation.socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0)
    #else
      socket = Foundation.socket(AF_INET, SOCK_STREAM, 0)
    #endif
    var (address, length) = (sockaddr_in(), socklen_t(MemoryLayout<sockaddr_in>.size))
    (address.sin_family, address.sin_addr.s_addr) = (sa_family_t(AF_INET), inet_addr("127.0.0.1"))
    let status = withUnsafeMutablePointer(to: &address) { [socket] pointer in
      pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) {
        bind(socket, $0, length) | listen(socket, 16) | getsockname(socket, $0, &length)
      }
    }
    port = Int(UInt16(bigEndian: address.sin_port))
    try #require(status == 0)
  }

  deinit { close(socket) }

  var wasReached: Bool {
    var entry = pollfd(fd: socket, events: Int16(POLLIN), revents: 0)
    return poll(&entry, 1, 0) > 0
  }
}

/// Each way in which a `URLProtocol` can crash, hang or leak a request.
struct PlatformTests {
  private let echo = HTTPEndpoint(nil, "/**", response: .dynamic { .ok(body: .data($0.body)) })

  @Test func anUploadTasksBodyIsSeen() async throws {
    let (stub, files) = try (ContractStub { echo }, Sandbox(["a.txt": "file"]))
    var request = URLRequest(url: Fixture.endpoint)
    request.httpMethod = "POST"
    #expect(try await stub.session.upload(for: request, from: Data("data".utf8)).0 == Data("data".utf8))
    #expect(try await stub.session.upload(for: request, fromFile: files.url("a.txt")).0 == Data("file".utf8))
  }

  @Test func aURLIsEncodedAsLaterSystemsDoByThemselves() {
    #expect(
      URL.encodingInvalidCharacters(in: "http://127.0.0.1:9/café au/{a}%20?q=a|b&c=1#d")
        == "http://127.0.0.1:9/caf%C3%A9%20au/%7Ba%7D%20?q=a%7Cb&c=1#d")
  }

  @Test func aSessionsOwnHeadersAreMatched() async throws {
    let stub = try ContractStub { HTTPEndpoint(.GET, "/graphql", headers: ["x-tenant": "acme"], response: .ok) }
    let configuration = stub.configuration
    configuration.httpAdditionalHeaders = ["X-Tenant": "acme"]
    _ = try await URLSession(configuration: configuration).data(from: Fixture.endpoint)
    #expect(stub.requests.map { $0.header("X-TENANT") } == ["acme"])
  }

  @Test func aDelegateGetsTheWholeBody() async throws {
    final class Collector: NSObject, URLSessionDataDelegate, Sendable {
      let (stream, continuation) = AsyncStream<Data>.makeStream()
      func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
        continuation.yield(data)
      }
      func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
        continuation.finish()
      }
    }
    let (body, collector) = (Data(repeating: 7, count: 3_000_000), Collector())
    let stub = try ContractStub { HTTPEndpoint(.GET, "/graphql", response: .ok(body: .data(body)).delayed(by: 0.01)) }
    URLSession(configuration: stub.configuration, delegate: collector, delegateQueue: nil).dataTask(
      with: Fixture.endpoint
    ).resume()
    #expect(await collector.stream.reduce(Data(), +) == body)
    try stub.verify()
  }

  @Test func aSlowReplyTimesOut() async throws {
    let stub = try ContractStub { HTTPEndpoint(.GET, "/graphql", response: .ok.delayed(by: 1e9)) }
    let configuration = stub.configuration
    configuration.timeoutIntervalForRequest = 0.05
    #expect(
      await ending { try await stub.session.data(for: URLRequest(url: Fixture.endpoint, timeoutInterval: 0.05)) }
        == .failure(.timedOut))
    #expect(
      await ending { try await URLSession(configuration: configuration).data(from: Fixture.endpoint) }
        == .failure(.timedOut)
    )
  }

  @Test func cancellingAsARequestCompletesNeitherHangsNorCrashes() async throws {
    let stub = try ContractStub { GraphQLEndpoint(.query("{ a }"), response: .dynamic { _ in .ok(body: .json(1)) }) }
    for round in 0..<500 {
      let task = Task { try await stub.send("{ a }") }
      for _ in 0..<round % 40 { await Task.yield() }
      task.cancel()
      let ending = await ending {
        let reply = try await task.value
        #expect(reply == 1)
        return reply
      }
      #expect([.success, .failure(.cancelled)].contains(ending))
    }
  }

  @Test func nothingReachesTheNetwork() async throws {
    let listener = try Listener()
    let url = { Fixture.loopback($0, port: listener.port) }
    var stub: ContractStub? = try ContractStub {
      HTTPEndpoint(.GET, "/moved", response: .temporaryRedirect(url("/elsewhere").absoluteString))
      HTTPEndpoint(.GET, "/private", response: .unauthorized(headers: ["WWW-Authenticate": "Basic realm=\"a\""]))
    }
    let session = try #require(stub?.session)
    #expect((try await session.data(from: url("/moved")).1 as? HTTPURLResponse)?.statusCode == 307)
    #expect((try await session.data(from: url("/private")).1 as? HTTPURLResponse)?.statusCode == 401)
    #expect(await ending { try await session.data(from: url("/miss")) } == .failure(.unsupportedURL))
    #expect(stub?.errorCodes == ["unmatched-request"])
    stub = nil
    // Enough later stubs for the first one's class to be reused, were it free.
    for _ in 0..<600 { _ = try ContractStub { echo } }
    let later = try (0..<300).map { _ in try ContractStub { echo } }
    #expect(await ending { try await session.data(from: url("/moved")) } == .failure(.unsupportedURL))
    #expect(!listener.wasReached && later.allSatisfy(\.requests.isEmpty))
  }

  @Test func theSharedSessionCanBeCovered() async throws {
    let listener = try Listener()
    let url = Fixture.loopback("/a", port: listener.port)
    var stub: ContractStub? = try ContractStub { HTTPEndpoint(.GET, "/a", response: .ok(body: .text("covered"))) }
    stub?.coverSharedSession()
    defer { ContractStub.uncoverSharedSession() }
    #expect(try await URLSession.shared.data(from: url).0 == Data("covered".utf8))
    stub = nil
    #expect(await ending { try await URLSession.shared.data(from: url) } == .failure(.unsupportedURL))
    #expect(!listener.wasReached)
  }

  #if os(Linux)
    @Test func aDownloadFailsInsteadOfCrashing() async throws {
      let stub = try ContractStub { echo }
      #expect(await ending { try await stub.session.download(from: Fixture.endpoint) } == .failure(.unsupportedURL))
      #expect(stub.findings.map(\.code) == ["unsupported-feature"])
    }

    @Test func aReplaysQueueRunsItsHandlerAtOnce() throws {
      let hasRun = Locked(false)
      try #require(Platform.queueForReplays).addOperation { hasRun.withLock { $0 = true } }
      #expect(hasRun.withLock { $0 })
    }

    @Test func foundationStillHasTheFlagThatCausesItsDeadlock() throws {
      #expect(Platform.prepareForCancellation(try ContractStub().session.dataTask(with: Fixture.endpoint)))
    }
  #endif

  @Test func twoRequestsOfWhichOneThrowsDoNotDeadlock() async throws {
    let stub = try ContractStub {
      HTTPEndpoint(.GET, "/good", response: .ok)
      HTTPEndpoint(.GET, "/bad", response: .failure(.notConnectedToInternet))
    }
    for _ in 0..<500 {
      let both = await ending {
        async let bad = stub.session.data(from: Fixture.loopback("/bad"))
        async let good = stub.session.data(from: Fixture.loopback("/good"))
        return try await (bad, good)
      }
      #expect(both == .failure(.notConnectedToInternet))
    }
  }

  @Test func aCookieIsStoredSentBackAndForgottenOnReset() async throws {
    let stub = try ContractStub {
      HTTPEndpoint(.GET, "/**", response: .ok(headers: ["Set-Cookie": "session=1; Path=/"]))
    }
    for _ in 0..<2 { _ = try await stub.session.data(from: Fixture.endpoint) }
    #expect(stub.requests.map { $0.header("Cookie") } == [nil, "session=1"])
    stub.reset()
    _ = try await stub.session.data(from: Fixture.endpoint)
    #expect(stub.requests.map { $0.header("Cookie") } == [nil])
  }

  @Test func stubsThatAreGoneGiveTheirClassesBack() async throws {
    var classes: Set<ObjectIdentifier> = []
    for _ in 0..<2000 {
      let stub = try ContractStub { HTTPEndpoint(.GET, "/graphql", response: .ok) }
      _ = try await stub.session.data(from: Fixture.endpoint)
      classes.formUnion((stub.configuration.protocolClasses ?? []).map(ObjectIdentifier.init))
    }
    #expect(classes.count < 1500)
  }

  /// Each sends through `data(for:)`, as apps do. Of its requests, a fifth fail and a fifth are cancelled.
  @Test(arguments: 0..<200)
  func parallelStubsNeverMeet(index: Int) async throws {
    let gate = StubGate()
    let reply = StubResponse.graphQL(data: ["count": index])
    let kinds = [
      reply, reply.delayed(by: 0.001), .dynamic { _ in reply }, reply.held(by: gate),
      .graphQL(filling: ["count": index]),
    ]
    let stub = try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(.operations("Fail"), response: .failure(.networkConnectionLost))
      GraphQLEndpoint(.operations("Count"), response: kinds[index % kinds.count])
    }
    var request = URLRequest(url: Fixture.endpoint, graphQLQuery: "query Count { count }")
    request.timeoutInterval = 3600
    let requests = [request, URLRequest(url: Fixture.endpoint, graphQLQuery: "query Fail { count }")]
    let tasks = (0..<100).map { turn in
      Task { try await ContractValue(json: stub.session.data(for: requests[turn % 5 == 0 ? 1 : 0]).0) }
    }
    try await stub.nextRequest("Count", timeout: .seconds(3600))
    for turn in stride(from: 1, to: 100, by: 5) { tasks[turn].cancel() }
    gate.open()
    for (turn, task) in tasks.enumerated() {
      let ending = await ending {
        let reply = try await task.value
        #expect(reply[path: "data.count"]?.int == index)
        return reply
      }
      let allowed: [Ending] =
        turn % 5 == 0
        ? [.failure(.networkConnectionLost)] : turn % 5 == 1 ? [.success, .failure(.cancelled)] : [.success]
      #expect(allowed.contains(ending))
    }
    #expect(stub.errorCodes == [])
  }

  @Test func theDeepestInputFitsASmallStack() async throws {
    let depth = 62
    let selection = (0..<depth).reduce("id") { inner, _ in "friends { ... on Human { \(inner) } }" }
    let object = (0..<depth).reduce("{\"id\":\"1\"}") { inner, _ in "{\"friends\":[\(inner)]}" }
    let ships = (0..<62).reduce("id") { inner, _ in "ship { pilot { \(inner) } }" }
    let pilots = (0..<62).reduce("{\"id\":1}") { inner, _ in "{\"ship\":{\"pilot\":\(inner)}}" }
    let filter = (0..<126).reduce("{}") { inner, _ in "{ and: \(inner) }" }
    let nested = String(repeating: "[", count: 125) + "\"{{a}}\"" + String(repeating: "]", count: 125)
    let cases = [
      ("{ hero { \(selection) } }", "{\"hero\":\(object)}", []),
      ("{ hero { ... on Human { \(ships) } } }", "{\"hero\":\(pilots)}", ["wrong-type"]),
      ("{ search(filter: \(filter)) { __typename } now }", "{\"search\":[],\"now\":\(nested)}", []),
    ]
    let results = await withCheckedContinuation { continuation in
      let thread = Thread {
        continuation.resume(
          returning: cases.map { query, data, _ -> [String] in
            do {
              let body = StubBody.yaml(ContractValue("{\"data\":\(data)}"), templateData: ["a": 1])
              try ContractStub.check(
                .json(text: "{\"data\":\(data)}", templateData: ["a": 1]), against: query, schema: Fixture.url)
              let stub = try ContractStub(schema: Fixture.url) {
                for _ in 0..<20 { GraphQLEndpoint(.query(query), response: .ok(body: body)) }
              }
              return stub.errorCodes
            } catch { return (error as? ContractFailure)?.findings.map(\.code) ?? ["?"] }
          })
      }
      thread.stackSize = 512 << 10
      thread.start()
    }
    #expect(results == cases.map(\.2))
  }
}
