import ContractBase
import ContractCore

package struct ServerOptions: Sendable {
  package var host = "127.0.0.1"
  package var ports = 8080...8090
  package var fileFolders: [String] = []
  /// Besides those on loopback.
  package var origins: [String] = []
  /// Whether a warning fails the run, for the live page to say so.
  package var isStrict = false
  var limits = ServerLimits()
  /// What answers a GraphQL call that no stub does.
  package var spareContract: (@Sendable (ReceivedCall) -> Contract?)?
  /// What answers in place of the GraphQL stub that took a call, if anything does.
  package var replacement: (@Sendable (Contract, ReceivedCall) -> Contract?)?
  /// Whether a finding is known and accepted, for the stub or the kind of request that it is about.
  package var isExcused: (@Sendable (Finding, Journal.Subject) -> Bool)?
  /// Told of each request as its reply begins, and of each finding once.
  package var log: (@Sendable (Journal.News) -> Void)?
  /// If it is set, the admin route doesn't stop the server, and gives this as the reason.
  package var reasonToStay: String?
  /// Called once the admin route has stopped the server.
  package var onShutdown: (@Sendable () -> Void)?

  package init() {}
}
