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

  private let sessions = SessionRing()
  private let state = Locked(State())
  private let replies = DispatchGroup()

  /// The start of the networking library hides behind the loading of the schema.
  init() { Background(sessions.warmUp) }

  func start(_ replay: Replay) -> Ticket {
    let ticket = state.withLock { state in
      state.issued += 1
      state.unanswered[state.issued] = replay
      return state.issued
    }
    replies.enter()
    sessions.send(replay.request, to: replay.engine) { [self] data, response, error in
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
    return ticket
  }

  /// Sends those that are still waiting.
  func flush() { sessions.flush() }

  /// Waits for every replay, and returns the failures. It gives up only once no reply has come for a long while.
  func finish() -> [Ticket: Finding] {
    flush()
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
