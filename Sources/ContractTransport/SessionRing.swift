import ContractBase
import ContractEngine
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Sends many requests, each to an engine of its own, without waiting for another thread.
///
/// On Linux, making a task and resuming it each wait for the session's queue, and leave work on it. With one session,
/// two threads would take turns, and a wake-up costs as much as a replay. So sessions are used in turn, and a task is
/// resumed half a round after it is made, by when its queue is idle.
package final class SessionRing: Sendable {
  private final class Lane: EngineSource {
    /// A copy is quicker to make than a new one, for which Linux reads the whole environment twice.
    private static let model = URLSessionConfiguration.ephemeral

    private let engines = Locked<[Int: Engine]>([:])
    private let made = Once<URLSession>()

    /// The session is its own: it adds nothing to a request, and cancels none.
    var hasUnknownSession: Bool { false }

    var session: URLSession {
      made.get {
        let configuration = ProtocolSlots.Lease(for: self).claim(
          Self.model.copy() as? URLSessionConfiguration ?? .ephemeral)
        configuration.httpShouldSetCookies = false
        configuration.httpCookieStorage = nil
        return Platform.independentSession(configuration)
      }
    }

    func assign(_ task: URLSessionTask, to engine: Engine) { engines.withLock { $0[task.taskIdentifier] = engine } }

    func engine(for task: URLSessionTask?) -> Engine? {
      engines.withLock { $0.removeValue(forKey: task?.taskIdentifier ?? -1) }
    }
  }

  private let lanes = (0..<Platform.independentSessionCount).map { _ in Lane() }
  private let turn = Locked(0)
  /// Made and not yet resumed, the oldest first.
  private let waiting = Locked<[URLSessionTask]>([])

  package init() {}

  /// Starts the networking library, which is slow.
  package func warmUp() { _ = lanes[0].session }

  /// The request may not go out until more follow it, or until `flush()`.
  package func send(
    _ request: URLRequest, to engine: Engine,
    completion: @escaping @Sendable (Data?, URLResponse?, (any Error)?) -> Void
  ) {
    let lane = turn.withLock { turn in
      defer { turn += 1 }
      return lanes[turn % lanes.count]
    }
    let task = lane.session.dataTask(with: request, completionHandler: completion)
    lane.assign(task, to: engine)
    let due = waiting.withLock { waiting in
      waiting.append(task)
      return waiting.count > lanes.count / 2 ? waiting.removeFirst() : nil
    }
    due?.resume()
  }

  package func flush() {
    while let task = waiting.withLock({ $0.popLast() }) { task.resume() }
  }
}
