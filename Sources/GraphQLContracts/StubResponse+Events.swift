import ContractCore

/// Streams. The stub frames them as each request asks: as multipart, server-sent events or a WebSocket's messages.
extension StubResponse {
  /// What follows a stream's last event.
  public struct Ending: Sendable {
    fileprivate let core: Events.Ending

    /// The stream ends as it should.
    public static let complete = Ending(core: .complete)
    /// It stays open, and silent.
    public static let hang = Ending(core: .hang)
    /// The connection is lost.
    public static let drop = Ending(core: .drop)

    /// A WebSocket closes with this code, as a server does with 4401 when a token has expired. Any other connection is lost.
    public static func close(_ code: Int, reason: String = "") -> Ending {
      Ending(core: .close(CloseFrame(code, reason)))
    }
  }

  /// A subscription's events, each a response such as `.graphQL(filling:)`, of which the body and the timing count.
  ///
  /// An event's delay runs from the event before it. A `failure` drops the connection there.
  public static func events(_ events: [StubResponse], then ending: Ending = .complete) -> StubResponse {
    stream(Events(events.flatMap(\.steps).map(\.event), then: ending.core))
  }

  /// Events that the test feeds, as through an `AsyncStream`. Each goes to every subscription that is open, or else
  /// waits for the next. If the sequence throws, the connection is dropped.
  ///
  /// Responses that are made from the same `AsyncStream` or `AsyncThrowingStream` share its events. Any other sequence is
  /// iterated once for each response that is made from it.
  public static func events<Feed: AsyncSequence & Sendable>(_ feed: Feed, then ending: Ending = .complete)
    -> StubResponse
  where Feed.Element == StubResponse {
    stream(Events([], feed: EventFeed.reading(feed) { $0.event }, then: ending.core))
  }

  private static func stream(_ events: Events) -> StubResponse {
    var body = Body(.events(events))
    if case .close(let frame) = events.ending, !CloseFrame.isSendable(frame.code) {
      body = Body(.failure("a WebSocket's close code is \(CloseFrame.sendableCodes), not \(frame.code)"))
    }
    return StubResponse(answer: .fixed(Reply(body: body)))
  }

  private var event: Reply {
    let refusal = Reply(
      body: Body(.failure("an event is one result; a handler goes outside, as .dynamic { _ in .events(...) }")))
    guard case .fixed(let reply) = answer else { return refusal }
    if case .events = reply.body.content { return refusal }
    guard reply.status == 200 else {
      return Reply(
        body: Body(
          .failure(
            "an event has no status of its own, but this one is a \(reply.status); use .graphQL(errors:) or .failure")))
    }
    return modified(reply)
  }
}
