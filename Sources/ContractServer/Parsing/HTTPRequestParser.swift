import ContractBase
import ContractCore

/// Reads HTTP/1.1 requests (RFC 9112) from bytes that come in any pieces. It knows no socket and no clock.
struct HTTPRequestParser {
  enum Step: Equatable {
    case needsMore
    /// The client waits for `100 Continue` before it sends the body.
    case expectsContinue
    case request(HTTPRequest)
  }

  private enum State: Equatable {
    case requestLine, headers
    case body(remaining: Int)
    case chunkSize
    case chunk(remaining: Int)
    case chunkEnd, trailers
  }

  /// After an upgrade, what is left here belongs to the next protocol.
  var input = ByteQueue()
  private let limits: ServerLimits
  private var state = State.requestLine
  private var request = HTTPRequest()
  private var unpacker: Unpacker?
  /// What the head, or a chunk's size or the trailers, has taken so far.
  private var lineBytes = 0

  init(limits: ServerLimits) { self.limits = limits }

  var isBetweenRequests: Bool { state == .requestLine && input.count == 0 }

  mutating func next() throws(HTTPFault) -> Step {
    while true {
      switch state {
      case .body(let remaining), .chunk(let remaining):
        let taken = input.take(min(remaining, input.count))
        request.body += taken
        try unpacker?.take(taken)
        let isChunk = state == .chunk(remaining: remaining)
        guard taken.count == remaining else {
          state = isChunk ? .chunk(remaining: remaining - taken.count) : .body(remaining: remaining - taken.count)
          return .needsMore
        }
        guard isChunk else { return try finish() }
        state = .chunkEnd
      case .requestLine, .headers, .chunkSize, .chunkEnd, .trailers:
        guard let line = try nextLine() else { return .needsMore }
        if let step = try read(line) { return step }
      }
    }
  }

  private mutating func nextLine() throws(HTTPFault) -> ArraySlice<UInt8>? {
    if state == .requestLine, input.count > 0, !input[0].isLetter, !input[0].isLineBreak {
      let isHandshake = input[0] == 0x16
      throw HTTPFault(400, isHandshake ? "this is the start of TLS; use http://, not https://" : "this isn't HTTP")
    }
    let length = input.lineLength()
    guard lineBytes + (length ?? input.count) <= limits.headBytes else {
      guard state != .chunkSize, state != .chunkEnd else { throw HTTPFault(400, "a chunk's size line is too long") }
      throw HTTPFault(431, "the request's line and headers are larger than the limit of \(limits.headBytes >> 10) KB")
    }
    guard let length else { return nil }
    lineBytes += length
    let line = input.take(length).dropLast()
    return line.last == UInt8(ascii: "\r") ? line.dropLast() : line
  }

  private mutating func read(_ line: ArraySlice<UInt8>) throws(HTTPFault) -> Step? {
    switch state {
    case .requestLine:
      if !line.isEmpty { try read(requestLine: line) }
    case .headers:
      guard !line.isEmpty else { return try beginBody() }
      guard request.headers.count < limits.headers else {
        throw HTTPFault(431, "the request has more than the limit of \(limits.headers) headers")
      }
      request.headers.append(try Self.header(line))
    case .chunkSize:
      let digits = line.prefix { $0.hexValue != nil }
      guard !digits.isEmpty, line[digits.endIndex...].first(where: { !$0.isBlank }).map({ $0 == ";" }) != false else {
        throw HTTPFault(400, "a chunk must start with its size, in hexadecimal")
      }
      let size = try allowed(length: Int(digits.text, radix: 16))
      state = size == 0 ? .trailers : .chunk(remaining: size)
      lineBytes = 0
    case .chunkEnd:
      guard line.isEmpty else { throw HTTPFault(400, "a chunk is longer than its size says") }
      state = .chunkSize
    case .trailers:
      if line.isEmpty { return try finish() }
    case .body, .chunk:
      break
    }
    return nil
  }

  private mutating func read(requestLine line: ArraySlice<UInt8>) throws(HTTPFault) {
    let method = line.prefix(while: \.isTokenByte)
    let target = line[method.endIndex...].dropFirst().prefix { $0 != " " && !$0.isControl }
    let version = line[target.endIndex...]
    guard !method.isEmpty, !target.isEmpty, line[method.endIndex] == " ",
      version.dropLast().elementsEqual(" HTTP/1.".utf8),
      version.last?.isDigit == true
    else { throw HTTPFault(400, "a request must start with a method, a target and HTTP/1.1") }
    request.method = method.text
    request.target = target.text
    request.isOldVersion = version.last == UInt8(ascii: "0")
    state = .headers
  }

  private static func header(_ line: ArraySlice<UInt8>) throws(HTTPFault) -> Header {
    let name = line.prefix(while: \.isTokenByte)
    var value = line[name.endIndex...]
    guard !name.isEmpty, value.popFirst() == UInt8(ascii: ":"), !value.contains(where: { $0.isControl && !$0.isBlank })
    else {
      throw HTTPFault(400, "a header must be a name, a colon and a value, on one line")
    }
    while value.first?.isBlank == true { value.removeFirst() }
    while value.last?.isBlank == true { value.removeLast() }
    return Header(name.text, value.text)
  }

  /// A length that could be read in two ways is refused, since the next request would start in doubt.
  private mutating func beginBody() throws(HTTPFault) -> Step? {
    let hosts = request.headers.count { $0.isNamed("Host") }
    guard hosts == 1 || (hosts == 0 && request.isOldVersion) else { throw HTTPFault(400, "a request needs one Host") }
    let lengths = request.headers.filter { $0.isNamed("Content-Length") }.map(\.value)
    lineBytes = 0
    if request.headers["Transfer-Encoding"] != nil {
      guard request.tokens(of: "Transfer-Encoding") == ["chunked"], lengths.isEmpty else {
        throw HTTPFault(400, "Transfer-Encoding must be chunked, and can't go with Content-Length")
      }
      state = .chunkSize
    } else {
      guard lengths.allSatisfy({ $0 == lengths[0] && !$0.isEmpty && $0.utf8.allSatisfy(\.isDigit) }) else {
        throw HTTPFault(400, "Content-Length must be one number")
      }
      let length = try allowed(length: Int(lengths.first ?? "0"))
      guard length > 0 else { return try finish() }
      state = .body(remaining: length)
    }
    unpacker = ContentCoding(of: request.headers).map { Unpacker($0, limit: limits.bodyBytes) }
    return request.headers["Expect"]?.lowercased() == "100-continue" && !request.isOldVersion ? .expectsContinue : nil
  }

  private func allowed(length: Int?) throws(HTTPFault) -> Int {
    guard let length, length <= limits.bodyBytes - request.body.count else {
      throw HTTPFault(413, "the request's body is larger than the limit of \(limits.bodyBytes >> 20) MB")
    }
    return length
  }

  private mutating func finish() throws(HTTPFault) -> Step {
    defer { (request, unpacker) = (HTTPRequest(), nil) }
    if !request.body.isEmpty { request.unpackedBody = try unpacker?.finished() }
    state = .requestLine
    lineBytes = 0
    return .request(request)
  }
}

extension UInt8 {
  fileprivate var isControl: Bool { self < 0x20 || self == 0x7F }

  /// RFC 9110, section 5.6.2.
  fileprivate var isTokenByte: Bool { continuesName || self == "-" || "!#$%&'*+.^`|~".utf8.contains(self) }
}
