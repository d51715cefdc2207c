import ContractBase
import ContractEngine
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A session that sends each request to an engine of its own.
package final class ReplaySession: EngineSource {
  private let engines = Locked<[Int: Engine]>([:])
  private let made = Once<URLSession>()

  package init() {}

  /// It adds nothing to a request, and cancels none.
  package var hasUnknownSession: Bool { false }

  /// Starts the networking library, which is slow.
  @Sendable package func warmUp() { _ = session }

  private var session: URLSession {
    made.get {
      let configuration = ProtocolSlots.Lease(for: self).configuration
      configuration.httpShouldSetCookies = false
      configuration.httpCookieStorage = nil
      return URLSession(configuration: configuration, delegate: nil, delegateQueue: Platform.queueForReplays)
    }
  }

  package func send(
    _ request: URLRequest, to engine: Engine,
    completion: @escaping @Sendable (Data?, URLResponse?, (any Error)?) -> Void
  ) {
    let task = session.dataTask(with: request, completionHandler: completion)
    engines.withLock { $0[task.taskIdentifier] = engine }
    task.resume()
  }

  package func engine(for task: URLSessionTask?) -> Engine? {
    engines.withLock { $0.removeValue(forKey: task?.taskIdentifier ?? -1) }
  }
}
