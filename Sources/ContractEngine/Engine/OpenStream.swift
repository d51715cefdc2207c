import ContractCore

/// A subscription that is being answered, and can be given further events.
package struct OpenStream: Sendable {
  package let call: Call
  /// Sends a contract's events after those that are due, and checks them. False if the stream has ended.
  package let push: @Sendable (Contract) throws -> Bool
}
