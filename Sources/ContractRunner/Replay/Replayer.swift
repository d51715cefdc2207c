import ContractCore
import ContractTransport
import Foundation
import GraphQLSyntax

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Sends replays through a real `URLSession` to the `URLProtocol` and the engine that app tests use, while checking goes on.
///
/// To wake a thread costs as much as a replay, so they go in batches, with one hand-off for each. The checker that fills
/// a batch sends it, and waits for the one before, which also bounds the memory that replays hold.
final class Replayer: EngineSource {
  typealias Ticket = Int

  private struct Entry {
    let ticket: Ticket
    let replay: Replay
  }

  private struct Batch {
    var entries: [Entry] = []
    let replies = DispatchGroup()
  }

  private struct State {
    var issued = 0
    var queued: [Entry] = []
    var unanswered: Set<Ticket> = []
    var failures: [Ticket: Finding] = [:]
  }

  private static let batchSize = 96
  private static let patience = 120.0

  private let state = Locked(State())
  private let byTask = Locked<[Int: Engine]>([:])
  /// The batch that was sent last. Its lock is held all through the sending of the next.
  private let latest = Locked(Batch())
  private let session = Once<BatchSession>()

  /// The session is made at once, so that the start of the networking library hides behind the loading of the schema.
  init() { Background { [self] in _ = batchSession } }

  private var batchSession: BatchSession { session.get { BatchSession(for: self) } }

  func start(_ replay: Replay) -> Ticket {
    let (ticket, full) = state.withLock { state -> (Ticket, [Entry]) in
      state.issued += 1
      state.queued.append(Entry(ticket: state.issued, replay: replay))
      state.unanswered.insert(state.issued)
      return (state.issued, state.queued.count < Self.batchSize ? [] : state.queued.taken())
    }
    send(full)
    return ticket
  }

  /// Sends what is still queued.
  func close() {
    send(state.withLock { $0.queued.taken() })
    if latest.withLock({ !$0.entries.isEmpty }) { batchSession.release() }
  }

  /// Waits for every replay, and returns the failures.
  func finish() -> [Ticket: Finding] {
    close()
    latest.withLock { wait(for: $0) }
    return state.withLock { $0.failures }
  }

  /// The session's queue is kept busy with the last batch while tasks are made, since each would otherwise wake it.
  private func send(_ entries: [Entry]) {
    guard !entries.isEmpty else { return }
    let session = batchSession
    let batch = Batch(entries: entries)
    // What the last batch holds is freed once the lock has been let go.
    _ = latest.withLock { latest in
      session.release()
      let tasks = entries.map { task(for: $0, in: session.session, among: batch.replies) }
      wait(for: latest)
      byTask.withLock { for (task, entry) in zip(tasks, entries) { $0[task.taskIdentifier] = entry.replay.engine } }
      for task in tasks { task.resume() }
      defer { latest = batch }
      return latest
    }
  }

  private func task(for entry: Entry, in session: URLSession, among replies: DispatchGroup) -> URLSessionTask {
    replies.enter()
    return session.dataTask(with: entry.replay.request) { [self] data, response, error in
      let response = response as? HTTPURLResponse
      let arrival = Replay.Arrival(
        status: response?.statusCode, header: { response?.value(forHTTPHeaderField: $0) },
        body: data.map(Array.init) ?? [], error: error)
      let finding = entry.replay.finding(for: arrival)
      state.withLock { if $0.unanswered.remove(entry.ticket) != nil { $0.failures[entry.ticket] = finding } }
      replies.leave()
    }
  }

  private func wait(for batch: Batch) {
    guard batch.replies.wait(timeout: .now() + Self.patience) == .timedOut else { return }
    state.withLock { state in
      for entry in batch.entries where state.unanswered.remove(entry.ticket) != nil {
        state.failures[entry.ticket] = entry.replay.failure(.silence, "no reply came within \(Int(Self.patience)) s")
      }
    }
  }

  /// The session is its own: it adds nothing to a request, and cancels none.
  var hasUnknownSession: Bool { false }

  func engine(for task: URLSessionTask?) -> Engine? {
    byTask.withLock { $0.removeValue(forKey: task?.taskIdentifier ?? -1) }
  }
}

extension Array {
  /// The elements, which leave this empty.
  fileprivate mutating func taken() -> [Element] {
    defer { self = [] }
    return self
  }
}
