import ContractBase
import ContractThreads

/// Reads a test's sequence of events, one at a time and only on demand, and gives each to every open subscription.
///
/// An event that comes while none is open waits for the next. A subscription that ends leaves the sequence as it is.
package final class EventFeed: Sendable {
  private struct State {
    var queues: [ObjectIdentifier: [Reply]] = [:]
    var unclaimed: [Reply] = []
    var reading: Task<Void, Never>?
    var end: Result<Void, any Error>?
    /// It opens when the event that is being read has come.
    var arrival = Gate()
  }

  private enum Turn {
    case ready(Result<Reply?, any Error>)
    case wait(Gate)
  }

  /// Only one task at a time calls it.
  private final class Reader: @unchecked Sendable {
    let next: () async throws -> Reply?

    init(_ next: @escaping () async throws -> Reply?) { self.next = next }
  }

  package final class Subscription: Sendable {
    private let feed: EventFeed

    package init(to feed: EventFeed) {
      self.feed = feed
      feed.state.withLock { state in
        state.queues[ObjectIdentifier(self)] = state.unclaimed
        state.unclaimed = []
      }
    }

    deinit { feed.state.withLock { [key = ObjectIdentifier(self)] in $0.queues[key] = nil } }

    package func next() async throws -> Reply? {
      while true {
        try Task.checkCancellation()
        switch feed.turn(of: ObjectIdentifier(self)) {
        case .ready(let event): return try event.get()
        case .wait(let arrival): await arrival.wait()
        }
      }
    }
  }

  private let reader: Reader
  private let state = Locked(State())

  /// By the bytes of the stream that each reads, until it ends.
  private static let shared = Locked<[[UInt8]: EventFeed]>([:])

  /// A stream has one reader: a second would take the first's events, or trap. A handler makes its response anew for
  /// each request, and a stream has no `==`. But its copies have the same bytes, which no other has while a feed holds it.
  package static func reading<Source: AsyncSequence & Sendable>(
    _ source: Source, as reply: @escaping @Sendable (Source.Element) -> Reply
  ) -> EventFeed {
    let isStream = source is AsyncStream<Source.Element> || source is AsyncThrowingStream<Source.Element, any Error>
    guard isStream else { return EventFeed(source, as: reply) }
    let key = withUnsafeBytes(of: source, Array.init)
    return shared.withLock { feeds in
      feeds = feeds.filter { $0.value.state.withLock { $0.end == nil } }
      let feed = feeds[key] ?? EventFeed(source, as: reply)
      feeds[key] = feed
      return feed
    }
  }

  private init<Source: AsyncSequence & Sendable>(
    _ source: Source, as reply: @escaping @Sendable (Source.Element) -> Reply
  ) {
    var iterator = source.makeAsyncIterator()
    reader = Reader { try await iterator.next().map(reply) }
  }

  deinit { state.withLock { $0.reading }?.cancel() }

  private func turn(of subscription: ObjectIdentifier) -> Turn {
    state.withLock { state in
      if state.queues[subscription]?.isEmpty == false {
        return .ready(.success(state.queues[subscription]?.removeFirst()))
      }
      if let end = state.end { return .ready(end.map { nil }) }
      if state.reading == nil { state.reading = read() }
      return .wait(state.arrival)
    }
  }

  private func read() -> Task<Void, Never> {
    Task.detached { [reader, state] in
      let outcome: Result<Reply?, any Error>
      do { outcome = .success(try await reader.next()) } catch { outcome = .failure(error) }
      let arrival = state.withLock { state in
        if case .success(let event?) = outcome {
          for key in state.queues.keys { state.queues[key]?.append(event) }
          if state.queues.isEmpty { state.unclaimed.append(event) }
        } else {
          state.end = outcome.map { _ in }
        }
        state.reading = nil
        defer { state.arrival = Gate() }
        return state.arrival
      }
      arrival.open()
    }
  }
}
