import Foundation

/// An address of either version, written as numbers.
struct IPAddress {
  private var bytes = [UInt8](repeating: 0, count: 16)

  init?(_ text: String) {
    if inet_pton(AF_INET, text, &bytes) == 1 {
      bytes.removeLast(12)
    } else if inet_pton(AF_INET6, text, &bytes) != 1 {
      return nil
    } else if bytes.starts(with: [UInt8](repeating: 0, count: 10) + [0xFF, 0xFF]) {
      // That is how a socket of version 6 shows a client of version 4.
      bytes.removeFirst(12)
    }
  }

  var isLoopback: Bool {
    bytes.count == 4 ? bytes[0] == 127 : bytes.last == 1 && bytes.dropLast().allSatisfy { $0 == 0 }
  }
  var isUnspecified: Bool { bytes.allSatisfy { $0 == 0 } }
}
