import ContractCore
import ContractThreads
import Testing

@testable import ContractServer

struct HTTPRequestParserTests {
  private static let head = "POST / HTTP/1.1\r\nHost: a\r\n"
  private static let chunked = head + "Transfer-Encoding: chunked\r\n\r\n"

  private func requests(in text: String, piece: Int = .max) throws(HTTPFault) -> [HTTPRequest] {
    var limits = ServerLimits()
    limits.headBytes = 200
    limits.headers = 5
    limits.bodyBytes = 10
    var parser = HTTPRequestParser(limits: limits)
    var requests: [HTTPRequest] = []
    for bytes in Array(text.utf8).chunks(of: min(piece, text.utf8.count)) {
      parser.input.append(bytes)
      while case let step = try parser.next(), step != .needsMore {
        if case .request(let request) = step { requests.append(request) }
      }
    }
    return requests
  }

  @Test(arguments: [1, 2, 7, .max])
  func requestsAreReadHoweverTheyAreCut(piece: Int) throws {
    let text =
      Self.head + "Content-Length: 3\r\n\r\nabc\r\n" + Self.chunked + "2;x=y\r\nde\r\n1\r\nf\r\n0\r\nA: b\r\n\r\n"
      + "GET /last HTTP/1.0\nX:  y \n\n"
    let requests = try requests(in: text, piece: piece)
    #expect(requests.map(\.body.text) == ["abc", "def", ""])
    #expect(
      requests.last == HTTPRequest(method: "GET", target: "/last", isOldVersion: true, headers: [Header("X", "y")]))
  }

  @Test(arguments: [
    ("\u{16}\u{3}", 400), ("GET /\r\n", 400), ("GET / HTTP/2.0\r\n", 400), ("GET / HTTP/1.1\r\n\r\n", 400),
    (head + "Host: b\r\n\r\n", 400), (head + "A : b\r\n", 400), (head + " folded\r\n", 400),
    (head + "A: b\rc\r\n", 400),
    (head + "Content-Length: -1\r\n\r\n", 400), (head + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n", 400),
    (head + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400),
    (head + "Transfer-Encoding: gzip\r\n\r\n", 400),
    (chunked + "z\r\n", 400), (chunked + "1\r\nab\r\n", 400), (head + "Content-Length: 11\r\n\r\n", 413),
    (head + "Content-Length: 99999999999999999999\r\n\r\n", 413), (chunked + "6\r\nabcdef\r\n6\r\n", 413),
    (chunked + "ffffffffffffffffff\r\n", 413), (head + String(repeating: "a", count: 200), 431),
    (head + String(repeating: "A: b\r\n", count: 5), 431), (String(repeating: "\r\n", count: 101), 431),
  ])
  func aBadRequestHasItsStatus(text: String, status: Int) {
    #expect(#expect(throws: HTTPFault.self) { try requests(in: text) }?.status == status)
  }
}

struct FrameParserTests {
  private func frames(in bytes: [UInt8], piece: Int = 1) throws(CloseFrame) -> [Frame] {
    var limits = ServerLimits()
    limits.bodyBytes = 70_000
    var parser = FrameParser(limits: limits)
    var frames: [Frame] = []
    for bytes in bytes.chunks(of: piece) {
      parser.input.append(bytes)
      while let frame = try parser.next() { frames.append(frame) }
    }
    return frames
  }

  @Test func fragmentsAreJoinedAroundAControlFrameAndWithinACharacter() throws {
    let bytes = masked(0x01, [0xC3]) + masked(0x89, [7]) + masked(0x80, [0xA9]) + masked(0x88, [3, 0xE8])
    #expect(try frames(in: bytes) == [.ping([7]), .message(Array("é".utf8)), .close(CloseFrame(1000, ""))])
  }

  @Test(arguments: [0, 125, 126, 65_535, 65_536])
  func eachFormOfLengthIsReadAndWritten(length: Int) throws {
    let payload = [UInt8](repeating: 97, count: length)
    let sent = masked(0x81, payload)
    #expect(try frames(in: sent, piece: 999) == [.message(payload)])
    #expect(Frame.message(payload).bytes == [0x81, sent[1] & 0x7F] + sent.dropFirst(2).dropLast(length + 4) + payload)
  }

  static let faults: [([UInt8], Int)] = [
    ([0x81, 0], 1002), (masked(0xC1, []), 1002), (masked(0x83, []), 1002), (masked(0x80, []), 1002),
    (masked(0x09, []), 1002),
    (masked(0x01, []) + masked(0x81, []), 1002), (masked(0x88, [3]), 1002), (masked(0x88, [3, 0xED]), 1002),
    (masked(0x81, [0xFF]), 1007), ([0x81] + [UInt8](repeating: 0xFF, count: 13), 1009),
  ]

  @Test(arguments: faults)
  func aBadFrameHasItsCloseCode(bytes: [UInt8], code: Int) {
    #expect(#expect(throws: CloseFrame.self) { try frames(in: bytes) }?.code == code)
  }

  @Test func theHandshakeGivesTheKeyOfTheRFCsExample() throws {
    let headers = [
      "Upgrade": "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
      "Sec-WebSocket-Protocol": "chat, graphql-ws",
    ]
    let handshake = try Handshake(HTTPRequest(method: "GET", headers: [Header](headers)))
    #expect(handshake?.headers["Sec-WebSocket-Accept"] == "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=")
  }
}
