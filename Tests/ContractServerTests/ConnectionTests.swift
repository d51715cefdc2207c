import ContractBase
import ContractThreads
import Foundation
import TestSupport
import Testing

@testable import ContractEngine
@testable import ContractLoading
@testable import ContractServer

/// Real sockets, and clients that behave badly. Each test blocks a thread, so they run one at a time.
@Suite(.serialized) final class ConnectionTests {
  private static let contracts = """
    - { http: { api: get /quick }, response: { body: { text: quick } } }
    - { http: { api: post /quick }, response: { body: { text: posted } } }
    - { http: { api: get /soon }, response: { delay: 0.2, body: { text: soon } } }
    - { http: { api: get /never }, response: { delay: 3600 } }
    - { http: { api: get /lost }, response: { error: networkConnectionLost } }
    - { http: { api: get /ticks }, response: { events: [{ text: tick }], then: hang } }
    - { http: { api: get /large }, response: { body: { text: "\(String(repeating: "a", count: 100_000))" } } }
    - { graphQL: { operations: S }, response: { events: [{ json: { data: { ticked: 1 } } }], then: hang } }
    """
  private static let opening =
    "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    + "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Protocol: graphql-transport-ws\r\n\r\n"
  private static let initialise = #"{"type":"connection_init"}"#
  private static let subscribe = #"{"type":"subscribe","id":"1","payload":{"query":"subscription S { ticked }"}}"#

  private var servers: [Server] = []

  deinit { for server in servers { server.stop() } }

  private func server(_ change: (inout ServerOptions) -> Void = { _ in }) throws -> Server {
    let stubs = AuditedEngine(in: .schemaless(.detached), scenario: nil, at: .line(1, of: "test"))
    try stubs.add(ContractFile(Source(path: "a.yaml", text: Self.contracts), catalog: .empty).contracts)
    var options = ServerOptions()
    options.ports = 0...0
    change(&options)
    servers.append(try Server(stubs, options: options))
    return servers[servers.count - 1]
  }

  private func get(_ path: String, method: String = "GET", _ more: String = "") -> String {
    "\(method) \(path) HTTP/1.1\r\nHost: localhost\r\n\(more)\r\n"
  }

  private func client(of server: Server, sending text: String) -> RawClient {
    let client = RawClient(server)
    client.send(text)
    return client
  }

  private func answers(_ server: Server) -> Bool {
    let stopwatch = Stopwatch()
    while stopwatch.seconds < 30 {
      if client(of: server, sending: get("/quick", "Connection: close\r\n")).text().hasSuffix("quick") { return true }
      Thread.sleep(forTimeInterval: 0.05)
    }
    return false
  }

  @Test func aSocketIsKnownToBeBrokenWithNoPollOnceItsPeerIsGone() throws {
    let server = try server()
    let client = RawClient(server)
    #expect(!client.isBroken)
    client.send("GET /quick HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
    #expect(client.text().hasPrefix("HTTP/1.1 200"))
    server.stop()
    // The peer's system answers a write with a reset, once the peer has closed.
    let stopwatch = Stopwatch()
    while !client.isBroken, stopwatch.seconds < 600 {
      client.send("a")
      Thread.sleep(forTimeInterval: 0.05)
    }
    #expect(client.isBroken)
  }

  @Test(arguments: [(2, 600.0, true), (1_000, 0.0, false)])
  func aSessionThatWasEndedIsToldSoWhenItComesBack(limit: Int, idle: Double, isError: Bool) throws {
    let server = try server { ($0.limits.sessions, $0.limits.sessionIdle) = (limit, idle) }
    for name in ["a", "b", "c", "a"] {
      #expect(server.journal.tally.findings.values.allSatisfy { $0.isEmpty })
      let text = client(of: server, sending: get("/_session/\(name)/quick", "Connection: close\r\n")).text()
      #expect(text.hasSuffix("quick"))
    }
    let findings = server.journal.tally.findings.values.joined()
    #expect(
      findings.map(\.isError) == [isError] && findings.first?.message.hasPrefix("the session a was ended") == true)
  }

  @Test func pipelinedRequestsAreAnsweredInOrder() throws {
    let text = client(
      of: try server(), sending: get("/soon") + get("/quick", method: "HEAD") + get("/quick", "Connection: close\r\n")
    ).text()
    #expect(text.components(separatedBy: "\r\n\r\n").dropFirst().map { $0.prefix(5) } == ["soonH", "HTTP/", "quick"])
  }

  @Test func aClientMaySendAByteAtATime() throws {
    let client = RawClient(try server())
    for byte in (get("/quick", method: "POST", "Transfer-Encoding: chunked\r\n") + "1\r\na\r\n0\r\n\r\n" + Self.opening)
      .utf8 + masked(0x81, Array(Self.initialise.utf8))
    {
      client.send([byte])
      Thread.sleep(forTimeInterval: 0.001)
    }
    #expect(client.text(through: "posted").contains("posted"))
    #expect(client.text(through: "connection_ack").contains("connection_ack"))
  }

  @Test func aClientThatExpectsContinueGetsIt() throws {
    let client = client(
      of: try server(), sending: get("/quick", method: "POST", "Expect: 100-continue\r\nContent-Length: 1\r\n"))
    #expect(client.text(through: "\r\n\r\n") == "HTTP/1.1 100 Continue\r\n\r\n")
    client.send("a")
    #expect(client.text(through: "posted").hasSuffix("posted"))
  }

  @Test func aPreflightIsAnswered() throws {
    let headers =
      "Origin: http://localhost:2\r\nAccess-Control-Request-Method: POST\r\nAccess-Control-Request-Headers: a\r\n"
    let text = client(of: try server(), sending: get("/", method: "OPTIONS", headers)).text(through: "\r\n\r\n")
    #expect(text.contains("Access-Control-Allow-Origin: http://localhost:2"))
    #expect(text.contains("Access-Control-Allow-Headers: a"))
  }

  @Test(arguments: ["GET /qu", "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\na"])
  func aClientThatStallsGets408(text: String) throws {
    #expect(client(of: try server { $0.limits.stall = 0.1 }, sending: text).text().hasPrefix("HTTP/1.1 408"))
  }

  @Test func anIdleConnectionIsClosedInSilence() throws {
    let server = try server { $0.limits.idle = 0.1 }
    #expect(RawClient(server).text().isEmpty)
    #expect(server.journal.tally.findings.isEmpty)
  }

  @Test func aClientThatIsStillSendingGetsIts413() throws {
    let request =
      get("/quick", method: "POST", "Content-Length: 2000000\r\n") + String(repeating: "a", count: 2_000_000)
    #expect(client(of: try server { $0.limits.bodyBytes = 10 }, sending: request).text().hasPrefix("HTTP/1.1 413"))
  }

  @Test func aSlowReplyHoldsUpNoOther() throws {
    let server = try server()
    withExtendedLifetime((0..<20).map { _ in client(of: server, sending: get("/never")) }) { #expect(answers(server)) }
  }

  @Test(arguments: ["/never", "/ticks", "/qu"])
  func aClientThatVanishesGivesUpItsPlace(path: String) throws {
    let server = try server { options in
      options.limits.connections = 1
      options.limits.stall = 0.3
    }
    client(of: server, sending: path == "/qu" ? "GET /qu" : get(path)).vanish()
    #expect(answers(server))
  }

  @Test func aClientThatNeverReadsGivesUpItsPlace() throws {
    let server = try server { options in
      options.limits.connections = 1
      options.limits.backlog = 0.2
    }
    withExtendedLifetime(client(of: server, sending: String(repeating: get("/large"), count: 300))) {
      #expect(answers(server))
    }
  }

  @Test func aConnectionPastTheLimitGets503() throws {
    let server = try server { $0.limits.connections = 1 }
    withExtendedLifetime(RawClient(server)) { #expect(RawClient(server).text().hasPrefix("HTTP/1.1 503")) }
  }

  @Test func aStubbedErrorDropsTheConnection() throws {
    #expect(client(of: try server(), sending: get("/lost")).text().isEmpty)
  }

  @Test func aSilentStreamHasHeartbeats() throws {
    let text = client(of: try server { $0.limits.heartbeat = 0.1 }, sending: get("/ticks")).text(
      through: "\r\n:\n\n\r\n")
    #expect(text.contains("c\r\ndata: tick\n\n\r\n3\r\n:\n\n\r\n"))
  }

  @Test func aPortIsFreeAgainAtOnceAndSkippedWhileInUse() throws {
    let first = try server()
    let stream = client(of: first, sending: get("/ticks"))
    stream.text(through: "tick\n")
    #expect(thrownFinding { try server { $0.ports = first.port...first.port } }?.code == .cannotListen)
    #expect(try server { $0.ports = first.port...65_535 }.port > first.port)
    first.stop()
    #expect(answers(try server { $0.ports = first.port...first.port }))
  }

  @Test(arguments: [
    ([], 4408), (["[]"], 4400), ([#"{"type":"start"}"#], 4400), ([subscribe], 4401), ([initialise, initialise], 4429),
    ([initialise, subscribe, subscribe], 4409), ([initialise, #"{"type":"connection_terminate"}"#], 1000),
  ])
  func aSocketIsClosedWithTheProtocolsCode(messages: [String], code: Int) throws {
    let client = client(of: try server { $0.limits.stall = messages.isEmpty ? 0.1 : 600 }, sending: Self.opening)
    for message in messages { client.send(message: message) }
    let bytes = client.bytes()
    #expect(bytes.lastIndex(of: 0x88).map { Int(bytes[$0 + 2]) << 8 | Int(bytes[$0 + 3]) } == code)
  }

  @Test func aSocketAnswersPingsTakesAnIdAgainAndEchoesAClose() throws {
    let client = client(of: try server(), sending: Self.opening)
    for message in [Self.initialise, Self.subscribe, #"{"type":"complete","id":"1"}"#, Self.subscribe] {
      client.send(message: message)
    }
    client.text(through: "ticked")
    client.send(masked(0x89, [7]) + masked(0x88, [3, 0xE9]))
    #expect(client.bytes().suffix(7) == [0x8A, 1, 7, 0x88, 2, 3, 0xE9])
  }
}
