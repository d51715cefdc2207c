import ContractCore
import ContractTransport
import Foundation
import GraphQLSyntax

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Sends replays through a real `URLSession` to the `URLProtocol` and the engine that app tests use, while checking goes on.
///
/// Starting a task waits for the session's queue, so one thread does all the starting. The checkers wait only when
/// they are several batches ahead of it.
final class Replayer: EngineSource {
  typealias Ticket = Int

  private struct Entry {
    let ticket: Ticket
    let replay: Replay
  }

  private struct State {
    var issued = 0
    var queued: [Entry] = []
    var unfinished: [Ticket: Replay] = [:]
    var byTask: [Int: Engine] = [:]
    var failures: [Ticket: Finding] = [:]
    var isClosed = false
  }

  private static let batchSize = 64
  private static let patience = 120.0

  private let state = Locked(State())
  private let hasBatch = DispatchSemaphore(value: 0)
  /// Bounds the replays that wait, and so the memory that they hold.
  private let room = DispatchSemaphore(value: 0)
  private let done = DispatchGroup()

  /// The session is made at once, so that the start of the networking library hides behind the loading of the schema.
  init() {
    for _ in 0..<Self.batchSize * 8 { room.signal() }
    done.enter()
    Background { [self] in
      send()
      done.leave()
    }
  }

  func start(_ replay: Replay) -> Ticket {
    room.wait()
    return state.withLock { state in
      state.issued += 1
      state.queued.append(Entry(ticket: state.issued, replay: replay))
      if state.queued.count == Self.batchSize { hasBatch.signal() }
      return state.issued
    }
  }

  /// Sends what is still queued, and takes no more.
  func close() {
    state.withLock { $0.isClosed = true }
    hasBatch.signal()
  }

  /// Waits for every replay, and returns the failures.
  func finish() -> [Ticket: Finding] {
    close()
    done.wait()
    return state.withLock { state in
      state.failures.merging(
        state.unfinished.mapValues { $0.failure(.silence, "no reply came within \(Int(Self.patience)) s") }
      ) { known, _ in known }
    }
  }

  private func send() {
    let configuration = ProtocolSlots.Lease(for: self).configuration
    configuration.httpShouldSetCookies = false
    configuration.httpCookieStorage = nil
    let session = URLSession(configuration: configuration)
    var isLast = false
    while !isLast {
      hasBatch.wait()
      let queued = state.withLock { state in
        isLast = state.isClosed
        defer { state.queued = [] }
        for entry in state.queued { state.unfinished[entry.ticket] = entry.replay }
        return state.queued
      }
      for batch in queued.chunks(of: Self.batchSize) { send(batch, in: session) }
    }
  }

  private func send(_ batch: ArraySlice<Entry>, in session: URLSession) {
    let replies = DispatchGroup()
    // Replies are read in one go after the batch, which saves a thread's wake-up for each.
    session.delegateQueue.isSuspended = true
    let tasks = batch.map { entry in
      replies.enter()
      return session.dataTask(with: entry.replay.request) { [self] data, response, error in
        let response = response as? HTTPURLResponse
        let arrival = Replay.Arrival(
          status: response?.statusCode, header: { response?.value(forHTTPHeaderField: $0) },
          body: data.map(Array.init) ?? [], error: error)
        record(arrival, for: entry)
        replies.leave()
      }
    }
    state.withLock { state in
      for (task, entry) in zip(tasks, batch) { state.byTask[task.taskIdentifier] = entry.replay.engine }
    }
    for task in tasks { task.resume() }
    session.delegateQueue.isSuspended = false
    _ = replies.wait(timeout: .now() + Self.patience)
    for _ in batch { room.signal() }
  }

  private func record(_ arrival: Replay.Arrival, for entry: Entry) {
    let finding = entry.replay.finding(for: arrival)
    state.withLock { state in
      state.unfinished[entry.ticket] = nil
      state.failures[entry.ticket] = finding
    }
  }

  /// The session is its own, and adds nothing to a request.
  var hasUnknownSession: Bool { false }

  func engine(for task: URLSessionTask?) -> Engine? {
    state.withLock { $0.byTask.removeValue(forKey: task?.taskIdentifier ?? -1) }
  }
}
