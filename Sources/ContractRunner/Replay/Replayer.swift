import ContractBase
import ContractThreads
import ContractTransport
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Sends replays through a real `URLSession` to the `URLProtocol` and the engine that app tests use, while checking goes on.
final class Replayer: Sendable {
  typealias Ticket = Int

  private struct State {
    var issued = 0
    var unanswered: [Ticket: Replay] = [:]
    var failures: [Ticket: Finding] = [:]
  }

  private static let patience = 120.0

  /// How many replays may wait to be sent, which bounds the memory that they take.
  private static let backlog = 256

  private let session = ReplaySession()
  /// Sending waits for the session's queue, which a checking thread mustn't.
  private let sender = DispatchQueue(label: "contracts.replay")
  private let scheduling = Scheduling()
  private let state = Locked(State())
  private let replies = DispatchGroup()

  /// The start of the networking library hides behind the loading of the schema.
  init() { sender.async(execute: session.warmUp) }

  /// Returns a ticket for each.
  func start(_ replays: [Replay]) -> Range<Ticket> {
    guard !replays.isEmpty else { return 0..<0 }
    let (tickets, waiting) = state.withLock { state in
      let tickets = state.issued..<state.issued + replays.count
      state.issued = tickets.upperBound
      for (ticket, replay) in zip(tickets, replays) { state.unanswered[ticket] = replay }
      return (tickets, state.unanswered.count)
    }
    for _ in replays { replies.enter() }
    sender.async { for (ticket, replay) in zip(tickets, replays) { self.send(replay, as: ticket) } }
    if waiting > Self.backlog { sender.sync {} }
    return tickets
  }

  private func send(_ replay: Replay, as ticket: Ticket) {
    scheduling.joinReplays()
    session.send(replay.request, to: replay.engine) { [self] data, response, error in
      scheduling.joinReplays()
      let response = response as? HTTPURLResponse
      let arrival = Replay.Arrival(
        status: response?.statusCode, header: { response?.value(forHTTPHeaderField: $0) },
        body: data.map(Array.init) ?? [], error: error)
      let finding = replay.finding(for: arrival)
      state.withLock { state in
        state.unanswered[ticket] = nil
        state.failures[ticket] = finding
      }
      replies.leave()
    }
  }

  /// Waits for every replay, and returns the failures. It gives up only once no reply has come for a long while.
  func finish() -> [Ticket: Finding] {
    var open = Int.max
    while case let now = state.withLock({ $0.unanswered.count }), now > 0, now < open {
      open = now
      _ = replies.wait(timeout: .now() + Self.patience)
    }
    let silence = "no reply came within \(Int(Self.patience)) s"
    return state.withLock { state in
      state.failures.merging(state.unanswered.mapValues { $0.failure(.silence, silence) }) { known, _ in known }
    }
  }
}
