import ContractThreads

/// Holds back the responses that are ``StubResponse/held(by:)`` it, so that a test can look at the app while it waits.
public final class StubGate: Sendable {
  let core = Gate()

  /// A gate that is closed.
  public init() {}

  /// Lets the held responses go, and later ones pass.
  public func open() { core.open() }

  /// Holds back the responses to later requests. Those that came before still pass.
  public func close() { core.close() }
}
