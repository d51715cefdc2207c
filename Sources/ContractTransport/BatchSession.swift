import Foundation
import GraphQLSyntax

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A session whose tasks start, once they are resumed, only when they are all released.
///
/// On Linux, `resume()` waits for the one queue that is also running the task before, so two threads take turns, with
/// two context switches a task. But a task first asks its session's cache, and the answer may come at any time. Apple's
/// `resume()` doesn't wait, so there the tasks just start.
package final class BatchSession: Sendable {
  package let session: URLSession
  private let held = Locked<[@Sendable () -> Void]>([])

  package init(for source: any EngineSource) {
    let configuration = ProtocolSlots.Lease(for: source).configuration
    configuration.httpShouldSetCookies = false
    configuration.httpCookieStorage = nil
    #if canImport(FoundationNetworking)
      let cache = HoldingCache(memoryCapacity: 0, diskCapacity: 0, diskPath: nil)
      cache.hold = { [held] start in held.withLock { $0.append(start) } }
      configuration.urlCache = cache
    #endif
    session = URLSession(configuration: configuration)
  }

  /// Starts those that have been resumed.
  package func release() {
    let starts = held.withLock { held in
      defer { held = [] }
      return held
    }
    for start in starts { start() }
  }
}

#if canImport(FoundationNetworking)
  private final class HoldingCache: URLCache, @unchecked Sendable {
    var hold: (@escaping @Sendable () -> Void) -> Void = { $0() }

    override func getCachedResponse(
      for dataTask: URLSessionDataTask, completionHandler: @Sendable @escaping (CachedURLResponse?) -> Void
    ) {
      hold { completionHandler(nil) }
    }
  }
#endif
