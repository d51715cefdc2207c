import ContractBase
import ContractCore
import ContractThreads
import Foundation

/// Gives out a stream's framed parts, each when it is due. It runs only while someone waits for the next.
package final class EventPlayer: Sendable {
  /// Told of each event that a test feeds, before it is sent, and of the feed's end.
  package typealias FeedObserver = @Sendable (Result<RenderedReply?, Finding>) -> Void

  private struct State {
    var listed: ArraySlice<RenderedReply>
    var feed: RenderedEvents.Feed?
    var waiting: ArraySlice<[UInt8]> = []
    var isClosed = false
  }

  private let framing: Framing
  private let delivery: Delivery
  private let ending: Events.Ending
  private let keepsTime: Bool
  private let observer: FeedObserver
  private let start = DispatchTime.now()
  private let state: Locked<State>

  /// Unless it `keepsTime`, every event is due at once, and the stream then completes.
  package init(
    _ events: RenderedEvents, framing: Framing, for delivery: Delivery, keepsTime: Bool,
    observer: @escaping FeedObserver
  ) {
    self.framing = framing
    self.delivery = delivery
    self.keepsTime = keepsTime
    self.observer = observer
    ending = keepsTime ? events.ending : .complete
    state = Locked(State(listed: events.listed[...], feed: events.openFeed?()))
  }

  /// `reply` has the head to start from.
  package func play(in reply: WireReply) -> WireReply {
    var reply = reply
    reply.head.headers.set("Content-Type", to: framing.contentType)
    reply.head.headers.removeAll { $0.isNamed("Content-Length") }
    reply.body = framing.opening
    reply.heartbeat = framing.heartbeat
    reply.laterParts = WireReply.LaterParts(unfolding: next)
    return reply
  }

  @Sendable private func next() async throws -> [UInt8]? {
    guard !state.withLock({ $0.isClosed }) else { return nil }
    if let part = state.withLock({ $0.waiting.popFirst() }) { return part }
    if let event = try await nextEvent() {
      if keepsTime { await Task.sleep(seconds: event.delay) }
      for gate in event.gates { await gate.wait(since: start) }
      try Task.checkCancellation()
      if let error = event.error { throw error }
      let results = delivery.results(for: event, in: framing)
      // A WebSocket's results are each a part of their own.
      let rest = results.dropFirst().map(framing.frame)
      state.withLock { $0.waiting = rest[...] }
      return framing.frame(results[0])
    }
    state.withLock { $0.isClosed = true }
    switch ending {
    case .complete: return framing.closing.isEmpty ? nil : framing.closing
    case .drop: throw URLError(.networkConnectionLost)
    case .hang:
      await Gate().wait()
      throw CancellationError()
    }
  }

  private func nextEvent() async throws -> RenderedReply? {
    if let event = state.withLock({ $0.listed.popFirst() }) { return event }
    guard let feed = state.withLock({ $0.feed }) else { return nil }
    do {
      let event = try await feed()
      observer(.success(event))
      return event
    } catch let fault as Finding {
      observer(.failure(fault.with(.error)))
      throw URLError(.resourceUnavailable, userInfo: [NSLocalizedDescriptionKey: fault.message])
    }
  }
}
