import ContractBase
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Gives each source of engines a `URLProtocol` subclass of its own, since a request can't tell which session sent it.
///
/// Classes can't be freed, so they are reused; but only after every session that had one is gone, and oldest first.
package enum ProtocolSlots {
  private struct Weak {
    weak var source: (any EngineSource)?
    var cookies: HTTPCookieStorage?
    var onLateRequest: (@Sendable () -> Void)?
  }

  private struct State {
    var sources: [ObjectIdentifier: Weak] = [:]
    var free: [StubProtocol.Type] = []
    var minted = 0
    var coversSharedSession = false
  }

  /// A class, reserved for as long as this lives.
  package final class Lease: Sendable {
    fileprivate let slot: StubProtocol.Type

    package init(for source: any EngineSource) {
      slot = state.withLock { state in
        // A session built from copied protocol classes holds no lease, so a free class rests before its next use.
        if state.free.count < 256 { state.minted += 1 }
        let slot = state.free.count < 256 ? mint(Never.self, bits: state.minted) : state.free.removeFirst()
        state.sources[ObjectIdentifier(slot)] = Weak(source: source)
        return slot
      }
    }

    deinit {
      state.withLock { state in
        state.sources[ObjectIdentifier(slot)] = nil
        state.free.append(slot)
      }
    }

    /// Has `report` told of each request that comes once the source is gone.
    package func onLateRequest(_ report: @escaping @Sendable () -> Void) {
      state.withLock { $0.sources[ObjectIdentifier(slot)]?.onLateRequest = report }
    }

    /// What all of its configurations share, once there is one.
    package var cookies: HTTPCookieStorage? { ProtocolSlots.cookies(for: slot) }

    /// A new configuration whose requests all go to the source.
    package var configuration: URLSessionConfiguration {
      let configuration = URLSessionConfiguration.ephemeral
      configuration.protocolClasses = [slot]
      configuration.httpCookieStorage = state.withLock { state in
        let cookies = state.sources[ObjectIdentifier(slot)]?.cookies ?? configuration.httpCookieStorage
        state.sources[ObjectIdentifier(slot)]?.cookies = cookies
        return cookies
      }
      Platform.attach(self, to: configuration)
      return configuration
    }
  }

  private enum Zero<Rest> {}
  private enum One<Rest> {}
  private final class SlotProtocol<Tag>: StubProtocol {}

  private final class SharedSessionProtocol: StubProtocol {
    override class func canInit(with request: URLRequest) -> Bool {
      ProtocolSlots.state.withLock(\.coversSharedSession) && super.canInit(with: request)
    }
  }

  private static let state = Locked(State())
  private static let isInstalledInSharedSession: Void = Platform.installInSharedSession(SharedSessionProtocol.self)

  /// A distinct class for each number: its bits, spelled as nested generic types.
  private static func mint<Tag>(_: Tag.Type, bits: Int) -> StubProtocol.Type {
    if bits == 0 { return SlotProtocol<Tag>.self }
    return bits & 1 == 0 ? mint(Zero<Tag>.self, bits: bits >> 1) : mint(One<Tag>.self, bits: bits >> 1)
  }

  static func source(for slot: AnyClass) -> (any EngineSource)? {
    state.withLock { $0.sources[ObjectIdentifier(slot)]?.source }
  }

  static func reportLateRequest(to slot: AnyClass) {
    state.withLock { $0.sources[ObjectIdentifier(slot)]?.onLateRequest }?()
  }

  static func cookies(for slot: AnyClass) -> HTTPCookieStorage? {
    state.withLock { $0.sources[ObjectIdentifier(slot)]?.cookies }
  }

  /// Sends the requests of `URLSession.shared` to a source; or, given nil, to the network again.
  package static func coverSharedSession(with source: (any EngineSource)?) {
    state.withLock { state in
      state.sources[ObjectIdentifier(SharedSessionProtocol.self)] = Weak(source: source)
      state.coversSharedSession = source != nil
    }
    isInstalledInSharedSession
  }
}
