import ContractBase
import ContractCore
import ContractEngine
import ContractLoading
import ContractServer
import ContractThreads
import Foundation

/// What a client may send to the server, with no socket. Each parser must read the same however its input is cut.
let connectionTargets: [String: @Sendable ([UInt8]) -> Void] = {
  writeSeeds()
  return ["http": fuzzHTTP, "frames": fuzzFrames]
}()

private let limits = {
  var limits = ServerLimits()
  limits.headBytes = 1_000
  limits.bodyBytes = 2_000
  return limits
}()

/// It keeps no history, as the command's doesn't, so a name that outlives its request is found.
private struct Stubs: ServedStubs {
  let engine: Engine

  init() {
    let place = Location.line(1, of: "fuzz")
    let text = """
      - { graphQL: { operations: A }, response: { body: { json: { data: { book: { title: Emma, pages: 1 } } } } } }
      - { graphQL: { operations: B }, response: { events: [{ fill: {} }] } }
      """
    var routes = Routes(
      Router(ContractFile(Source(path: "a.yaml", text: text), catalog: .empty).contracts), scenario: nil)
    routes.fallback = try? Contract.generator(in: .project(project), at: place)
    engine = Engine(routes, in: .project(project), at: place, keepsHistory: false)
  }

  var sessionStart: Routes { engine.routes }

  func choose(scenario: String?) {}
  func notice(scenario: String) {}
  func putAhead(_ contracts: [Contract]) {}
  func reset() {}
}

private let dispatcher = (try? StaticFiles(folders: ["contracts"])).map {
  RequestDispatcher(Stubs(), options: ServerOptions(), files: $0, isOnLoopback: true)
}

private func fuzzHTTP(_ bytes: [UInt8]) {
  func read(inPiecesOf size: Int) -> (requests: [HTTPRequest], status: Int?) {
    var parser = HTTPRequestParser(limits: limits)
    var requests: [HTTPRequest] = []
    do {
      for piece in bytes.chunks(of: size) {
        parser.input.append(piece)
        while case let step = try parser.next(), step != .needsMore {
          if case .request(let request) = step { requests.append(request) }
        }
      }
    } catch {
      return (requests, error.status)
    }
    return (requests, nil)
  }
  let whole = read(inPiecesOf: bytes.count + 1)
  precondition(whole == read(inPiecesOf: 1 + bytes.count % 7), "how the input is cut changes what is read")
  for request in whole.requests {
    switch try? dispatcher?.handle(request, isFromLoopback: true) {
    case .own(let reply, let headers), .served(_, .now(let reply), let headers):
      _ = ResponseHead(of: reply, to: request, adding: headers)
    default: break
    }
  }
  _ = (dispatcher?.journal.requests(last: 2, of: nil), dispatcher?.journal.findings(last: 2))
}

private func fuzzFrames(_ bytes: [UInt8]) {
  func read(inPiecesOf size: Int) -> (frames: [Frame], code: Int?) {
    var parser = FrameParser(limits: limits)
    var frames: [Frame] = []
    do {
      for piece in bytes.chunks(of: size) {
        parser.input.append(piece)
        while let frame = try parser.next() { frames.append(frame) }
      }
    } catch {
      return (frames, error.code)
    }
    return (frames, nil)
  }
  let whole = read(inPiecesOf: bytes.count + 1)
  precondition(whole == read(inPiecesOf: 1 + bytes.count % 7), "how the input is cut changes what is read")
  guard let dispatcher, let mailbox = Mailbox<SocketSession.Progress>() else { return }
  var session = SocketSession(
    bytes.count % 2 == 0 ? .current : .legacy,
    opening: HTTPRequest(target: bytes.count % 4 == 1 ? "/realtime?header=e30" : "/"), at: dispatcher, mailbox: mailbox)
  defer { session.stopAll() }
  for frame in whole.frames {
    _ = frame.bytes
    if case .message(let text) = frame, (try? session.receive(text)) == nil { return }
  }
}

/// Into the folder that `FUZZ_SEEDS` names, if it is set.
private func writeSeeds() {
  guard let folder = ProcessInfo.processInfo.environment["FUZZ_SEEDS"] else { return }
  func post(_ path: String, _ body: String, as type: String = "application/json") -> String {
    "POST \(path) HTTP/1.1\r\nHost: localhost\r\nContent-Type: \(type)\r\nAccept: multipart/mixed;incrementalSpec=v0.2, multipart/mixed, */*\r\n"
      + "Transfer-Encoding: chunked\r\n\r\n\(String(body.utf8.count, radix: 16))\r\n\(body)\r\n0\r\n\r\n"
  }
  func frame(_ first: UInt8, _ text: String) -> [UInt8] {
    [first, 0xFE, 0, UInt8(text.utf8.count), 0, 0, 0, 0] + text.utf8
  }
  let bodies = [
    #"{"query":"query A($i: ID!) { book(id: $i) { t: title ... @defer(label: \"l\") { pages } } }","variables":{"i":"1"}}"#,
    #"{"query":"query B($g: Genre) { a: shelf(genre: $g) { b: id } }","variables":{"g":"X"},"operationName":"B"}"#,
    #"{"query":"{ s: __schema { types { name fields { args { name } } } } }","extensions":{"persistedQuery":{"sha256Hash":"a"}}}"#,
    #"{"query":"{ ...F(n: 1) } fragment F($n: Int) on Query { shelf @stream(initialCount: $n) { ... @defer { id } } }","onError":"NULL"}"#,
  ]
  func form(_ parts: [(String, String)]) -> String {
    parts.map { "--b\r\nContent-Disposition: form-data; name=\($0)\r\n\r\n\($1)\r\n" }.joined() + "--b--"
  }
  let forms = [
    form([("operations", bodies[0]), ("map", #"{"0":["variables.i.a.0"]}"#), ("0; filename=a", "a")]),
    form([("query", "query A($i: ID!) { book(id: $i) { id } }"), ("variables", #"{"i":"a"}"#), ("a; filename=a", "a")]),
  ].map { post("/", $0, as: "multipart/form-data; boundary=b") }
  let packed = [ContentCoding.gzip, .deflate].map { coding -> [UInt8] in
    let body = coding.packed(Array(bodies[0].utf8))
    return
      "POST / HTTP/1.0\r\nContent-Type: application/json\r\nContent-Encoding: \(coding)\r\nContent-Length: \(body.count)\r\n\r\n"
      .utf8 + body
  }
  let requests =
    bodies.map { post("/", $0) } + forms + [
      post("/_admin/contracts", "{ http: { api: get /a }, response: { events: [text: a] } }"),
      "GET /books.yaml?query={a} HTTP/1.0\r\nRange: bytes=1-2\r\nOrigin: http://[::1]:2\r\nContent-Length: 1\r\nExpect: 100-continue\r\n\r\na",
    ]
  let sockets = bodies.map {
    frame(0x01, #"{"type":"#) + [0x89, 0x80, 0, 0, 0, 0] + frame(0x80, #""connection_init","payload":{"a":"b"}}"#)
      + frame(0x81, #"{"type":"subscribe","id":"1","payload":\#($0)}"#) + [0x88, 0x82, 0, 0, 0, 0, 3, 0xE8]
  }
  let appSync = [" ", ""].map { padding in
    frame(0x81, #"{"type":"connection_init"}\#(padding)"#)
      + frame(
        0x81,
        #"{"type":"start","id":"1","payload":{"data":\#(Value(bodies[1]).json),"extensions":{"authorization":{"a":"b"}}}}"#
      )
      + frame(0x81, #"{"type":"stop","id":"1"}"#)
  }
  for (index, seed) in (folder.hasSuffix("http") ? requests.map { Array($0.utf8) } + packed : sockets + appSync)
    .enumerated()
  {
    _ = FileManager.default.createFile(atPath: "\(folder)/seed\(index)", contents: Data(seed))
  }
}
