/// The results of a stream, as they were declared. An event is a reply, of which the body and the timing count.
package struct Events: Sendable {
  /// What follows the last event.
  package enum Ending: Equatable, Sendable {
    case complete, hang, drop
    /// Anywhere but on a WebSocket, this is `drop`.
    case close(CloseFrame)
  }

  package var listed: [Reply]
  /// Where more come from, while a test runs.
  package var feed: EventFeed?
  package var ending: Ending
  /// Whether a contract file says `then`. Without it, events that are posted leave their stream open.
  package var namesEnding = false

  package init(_ listed: [Reply], feed: EventFeed? = nil, then ending: Ending) {
    self.listed = listed
    self.feed = feed
    self.ending = ending
  }
}
