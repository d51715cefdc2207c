/// A WebSocket's close code, and why.
package struct CloseFrame: Error, Equatable, Sendable {
  package static let sendableCodes = "from 1000 to 1003, 1007 to 1014, or 3000 to 4999"

  package let code: Int
  package let reason: String

  package init(_ code: Int, _ reason: String) {
    self.code = code
    self.reason = reason
  }

  /// RFC 6455, section 7.4.
  package static func isSendable(_ code: Int) -> Bool {
    [1000...1003, 1007...1014, 3000...4999].contains { $0.contains(code) }
  }
}
