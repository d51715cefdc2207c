/// What a server adds to an engine for one request. With one, the engine answers as GraphQL over HTTP asks: it checks
/// each call at once, refuses an invalid one, answers introspection, and gives a failure a status.
package protocol Attendant: Sendable {
  /// What answers a call that no stub does, ahead of a generated reply.
  func spareContract(for call: ReceivedCall) -> Contract?

  /// What answers in place of the GraphQL stub that took a call, if anything does.
  func replacement(of contract: Contract, for call: ReceivedCall) -> Contract?

  /// Told of each call. It returns what is then given that call's findings, which may come long after its head.
  func witness(_ call: ReceivedCall, answeredBy contract: Contract?) -> @Sendable (JudgedFindings) -> Void
}
