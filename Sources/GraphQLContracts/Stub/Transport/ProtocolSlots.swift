import Foundation
import GraphQLSyntax

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Gives each responder a `URLProtocol` subclass of its own, since a request can't tell which session sent it.
///
/// Classes can't be freed, so they are reused; but only after every session that had one is gone, and oldest first.
package enum ProtocolSlots {
  private struct Weak {
    weak var responder: (any Responder)?
  }

  private struct State {
    var responders: [ObjectIdentifier: Weak] = [:]
    var free: [StubProtocol.Type] = []
    var minted = 0
    var coversSharedSession = false
  }

  /// A class, reserved for as long as this lives.
  package final class Lease: Sendable {
    fileprivate let slot: StubProtocol.Type

    package init(for responder: any Responder) {
      slot = state.withLock { state in
        // A session built from copied protocol classes holds no lease, so a free class rests before its next use.
        if state.free.count < 256 { state.minted += 1 }
        let slot = state.free.count < 256 ? mint(Never.self, bits: state.minted) : state.free.removeFirst()
        state.responders[ObjectIdentifier(slot)] = Weak(responder: responder)
        return slot
      }
    }

    deinit {
      state.withLock { state in
        state.responders[ObjectIdentifier(slot)] = nil
        state.free.append(slot)
      }
    }

    /// A new configuration whose requests all go to the responder.
    package var configuration: URLSessionConfiguration {
      let configuration = URLSessionConfiguration.ephemeral
      configuration.protocolClasses = [slot]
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

  static func responder(for slot: AnyClass) -> (any Responder)? {
    state.withLock { $0.responders[ObjectIdentifier(slot)]?.responder }
  }

  /// Sends the requests of `URLSession.shared` to a responder; or, given nil, to the network again.
  static func coverSharedSession(with responder: (any Responder)?) {
    state.withLock { state in
      state.responders[ObjectIdentifier(SharedSessionProtocol.self)] = Weak(responder: responder)
      state.coversSharedSession = responder != nil
    }
    isInstalledInSharedSession
  }
}
