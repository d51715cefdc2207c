import ContractThreads
import Foundation

@testable import ContractServer

/// A client's frame, whose first byte has its flags and its opcode.
func masked(_ first: UInt8, _ payload: [UInt8]) -> [UInt8] {
  let count = payload.count
  let length: [UInt8] =
    count < 126
    ? [UInt8(count)]
    : count < 65_536 ? [126, UInt8(count >> 8), UInt8(count & 255)] : [127, 0, 0, 0, 0, 0, UInt8(count >> 16), 0, 0]
  let mask: [UInt8] = [1, 2, 3, 4]
  return [first, length[0] | 0x80] + length.dropFirst() + mask + payload.enumerated().map { $1 ^ mask[$0 % 4] }
}

/// A connection to a server on loopback, which sends just the bytes that it is given.
final class RawClient {
  private let socket: Socket
  private var received: [UInt8] = []

  init(_ server: Server) {
    var hints = addrinfo()
    hints.ai_protocol = Int32(IPPROTO_TCP)
    var found: UnsafeMutablePointer<addrinfo>?
    getaddrinfo("127.0.0.1", String(server.port), &hints, &found)
    defer { freeaddrinfo(found) }
    let address = found?.pointee ?? hints
    let descriptor = Foundation.socket(address.ai_family, address.ai_socktype, 0)
    _ = connect(descriptor, address.ai_addr, address.ai_addrlen)
    socket = Socket(descriptor, isFromLoopback: true, backlog: 30)
  }

  func send(_ bytes: [UInt8]) { socket.write(bytes) }
  func send(_ text: String) { send(Array(text.utf8)) }
  func send(message: String) { send(masked(0x81, Array(message.utf8))) }
  func vanish() { socket.interrupt() }
  var isBroken: Bool { socket.isBroken }

  /// All that has come once `words` have, or the server has closed, or ten minutes have passed.
  @discardableResult
  func bytes(through words: String? = nil) -> [UInt8] {
    let stopwatch = Stopwatch()
    while words.map(received.contains) != true, stopwatch.seconds < 600 {
      switch socket.read() {
      case .bytes(let bytes): received += bytes
      case .nothingYet: continue
      case .closed, .broken: return received
      }
    }
    return received
  }

  @discardableResult
  func text(through words: String? = nil) -> String { bytes(through: words).text }
}

extension Server {
  var port: Int { URL(string: url)?.port ?? 0 }
}
