import ContractBase
import ContractCore

/// A whole WebSocket message, or a control frame (RFC 6455, section 5).
enum Frame: Equatable, Sendable {
  case message([UInt8])
  case ping([UInt8])
  case pong([UInt8])
  case close(CloseFrame?)

  fileprivate enum Opcode: UInt8 {
    case continuation, text, binary
    case close = 8
    case ping, pong

    var isControl: Bool { rawValue >= Opcode.close.rawValue }
  }

  /// As a server sends it: whole, unmasked, and as text.
  var bytes: [UInt8] {
    switch self {
    case .message(let text): return Self.bytes(.text, text)
    case .ping(let payload): return Self.bytes(.ping, payload)
    case .pong(let payload): return Self.bytes(.pong, payload)
    case .close(nil): return Self.bytes(.close, [])
    case .close(let closeFrame?):
      var reason = closeFrame.reason
      while reason.utf8.count > 123 { reason.removeLast() }
      return Self.bytes(.close, closeFrame.code.bigEndianBytes(2) + reason.utf8)
    }
  }

  private static func bytes(_ opcode: Opcode, _ payload: [UInt8]) -> [UInt8] {
    let length = payload.count
    let size: [UInt8] =
      length < 126
      ? [UInt8(length)] : length < 1 << 16 ? [126] + length.bigEndianBytes(2) : [127] + length.bigEndianBytes(8)
    return [0x80 | opcode.rawValue] + size + payload
  }
}

/// Reads a client's frames from bytes that come in any pieces. It knows no socket and no clock.
struct FrameParser {
  private struct Fragments {
    let isText: Bool
    var bytes: [UInt8] = []
  }

  var input: ByteQueue
  private let limit: Int
  private var fragments: Fragments?

  init(input: ByteQueue = ByteQueue(), limits: ServerLimits) {
    self.input = input
    limit = limits.bodyBytes
  }

  var isBetweenMessages: Bool { input.count == 0 && fragments == nil }

  /// Nil until more has come.
  mutating func next() throws(CloseFrame) -> Frame? {
    while let (opcode, isFinal, payload) = try nextFrame() {
      switch opcode {
      case .ping: return .ping(payload)
      case .pong: return .pong(payload)
      case .close: return .close(try Self.closeFrame(in: payload))
      case .text, .binary, .continuation:
        guard (opcode == .continuation) == (fragments != nil) else {
          throw CloseFrame(1002, "a message's later frames, and only those, are continuations")
        }
        if fragments == nil { fragments = Fragments(isText: opcode == .text) }
        fragments?.bytes += payload
      }
      guard isFinal, let message = fragments else { continue }
      fragments = nil
      guard !message.isText || message.bytes.firstInvalidUTF8 == nil else {
        throw CloseFrame(1007, "a text must be UTF-8")
      }
      return .message(message.bytes)
    }
    return nil
  }

  private mutating func nextFrame() throws(CloseFrame) -> (Frame.Opcode, isFinal: Bool, payload: [UInt8])? {
    guard input.count >= 2 else { return nil }
    let isFinal = input[0] & 0x80 != 0
    guard let opcode = Frame.Opcode(rawValue: input[0] & 0x7F) else {
      throw CloseFrame(1002, "a frame has an unknown opcode, or the bit of an extension")
    }
    guard input[1] & 0x80 != 0 else { throw CloseFrame(1002, "a client must mask its frames") }
    let size = Int(input[1] & 0x7F)
    guard !opcode.isControl || (isFinal && size < 126) else {
      throw CloseFrame(1002, "a control frame is short, and whole")
    }
    let maskStart = size < 126 ? 2 : size == 126 ? 4 : 10
    guard input.count >= maskStart + 4 else { return nil }
    let length = size < 126 ? UInt64(size) : (2..<maskStart).reduce(0) { $0 << 8 | UInt64(input[$1]) }
    guard opcode.isControl || length <= limit - (fragments?.bytes.count ?? 0) else {
      throw CloseFrame(1009, "a message is larger than the limit of \(limit >> 20) MB")
    }
    guard input.count >= maskStart + 4 + Int(length) else { return nil }
    let mask = Array(input.take(maskStart + 4).suffix(4))
    return (opcode, isFinal, input.take(Int(length)).enumerated().map { $1 ^ mask[$0 & 3] })
  }

  private static func closeFrame(in payload: [UInt8]) throws(CloseFrame) -> CloseFrame? {
    guard !payload.isEmpty else { return nil }
    let code = payload.prefix(2).reduce(0) { $0 << 8 | Int($1) }
    guard CloseFrame.isSendable(code) else {
      throw CloseFrame(1002, "a close frame has a code that isn't one")
    }
    let reason = Array(payload.dropFirst(2))
    guard reason.firstInvalidUTF8 == nil else { throw CloseFrame(1007, "a close frame's reason must be UTF-8") }
    return CloseFrame(code, reason.text)
  }
}
