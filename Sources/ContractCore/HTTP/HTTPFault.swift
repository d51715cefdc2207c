/// Why a server refuses a request for its form, and the status that says so.
package struct HTTPFault: Error, Equatable, Sendable {
  package let status: Int
  package let message: String

  package init(_ status: Int, _ message: String) {
    self.status = status
    self.message = message
  }
}
