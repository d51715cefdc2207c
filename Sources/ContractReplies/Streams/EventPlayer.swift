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
    var ending: Events.Ending
    /// It opens when events are added.
    var addition = Gate()
    var waiting: ArraySlice<[UInt8]> = []
    var isClosed = false
  }

  private let framing: Framing
  private let delivery: Delivery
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
    state = Locked(
      State(listed: events.listed[...], feed: events.openFeed?(), ending: keepsTime ? events.ending : .complete))
  }

  /// Whether events can be added. They can't while a test feeds it.
  package var isOpen: Bool { state.withLock { !$0.isClosed && $0.feed == nil } }

  /// Adds events after those that are due, and perhaps another ending. False if it has ended.
  package func add(_ events: [RenderedReply], then ending: Events.Ending?) -> Bool {
    let addition = state.withLock { state -> Gate? in
      guard !state.isClosed else { return nil }
      state.listed += events
      state.ending = ending ?? state.ending
      defer { state.addition = Gate() }
      return state.addition
    }
    addition?.open()
    return addition != nil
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
    switch state.withLock({ $0.ending }) {
    case .close(let frame) where framing == .messages: throw frame
    case .close, .drop: throw URLError(.networkConnectionLost)
    case .complete, .hang: return framing.closing.isEmpty ? nil : framing.closing
    }
  }

  /// Nil once the stream has ended.
  private func nextEvent() async throws -> RenderedReply? {
    while true {
      if let event = try await eventAtHand() { return event }
      let (isOver, addition) = state.withLock { state in
        state.feed = nil
        state.isClosed = state.listed.isEmpty && state.ending != .hang
        return (state.isClosed, state.listed.isEmpty ? state.addition : nil)
      }
      guard !isOver else { return nil }
      await addition?.wait()
      try Task.checkCancellation()
    }
  }

  private func eventAtHand() async throws -> RenderedReply? {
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
