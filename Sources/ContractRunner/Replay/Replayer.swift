import Foundation
import GraphQLContracts
import GraphQLSyntax

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Sends replays through a real `URLSession` to the same `URLProtocol` that app tests use, while checking goes on.
///
/// Starting a task waits for the session's queue, so one thread does all the starting, and the checkers never wait.
final class Replayer: Responder {
  typealias Ticket = Int

  private struct State {
    var issued = 0
    var queued: [(ticket: Ticket, replay: Replay)] = []
    var unfinished: [Ticket: Replay] = [:]
    var byTask: [Int: Replay] = [:]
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
      state.queued.append((state.issued, replay))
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
      state.failures.merging(state.unfinished.mapValues { $0.failure("no reply came within \(Int(Self.patience)) s") })
      { known, _ in known }
    }
  }

  private func send() {
    let configuration = ProtocolSlots.Lease(for: self).configuration
    (configuration.httpShouldSetCookies, configuration.httpCookieStorage) = (false, nil)
    let (session, replies) = (URLSession(configuration: configuration), DispatchGroup())
    let url = URL(string: Replay.graphQLURL) ?? URL(fileURLWithPath: "/")
    var isLast = false
    while !isLast {
      hasBatch.wait()
      let batch = state.withLock { state in
        defer { (state.queued, isLast) = ([], state.isClosed) }
        for (ticket, replay) in state.queued { state.unfinished[ticket] = replay }
        return state.queued
      }
      // Replies are read in one go after the batch, which saves a thread's wake-up for each.
      session.delegateQueue.isSuspended = true
      let tasks = batch.map { ticket, replay in
        replies.enter()
        return session.dataTask(with: replay.request.urlRequest(base: url)) { [self] data, response, error in
          record(ticket, replay, data, response as? HTTPURLResponse, error)
          replies.leave()
        }
      }
      state.withLock { state in
        for (task, entry) in zip(tasks, batch) { state.byTask[task.taskIdentifier] = entry.replay }
      }
      for task in tasks { task.resume() }
      session.delegateQueue.isSuspended = false
      _ = replies.wait(timeout: .now() + Self.patience)
      for _ in batch { room.signal() }
    }
  }

  private func record(
    _ ticket: Ticket, _ replay: Replay, _ data: Data?, _ response: HTTPURLResponse?, _ error: (any Error)?
  ) {
    let finding = replay.finding(
      status: response?.statusCode, header: { response?.value(forHTTPHeaderField: $0) },
      body: data.map(Array.init) ?? [], error: error)
    state.withLock { ($0.unfinished[ticket], $0.failures[ticket]) = (nil, finding) }
  }

  func respond(to request: URLRequest, task: URLSessionTask?) -> Response {
    var request = request
    _ = try? request.readBody()
    let replay = state.withLock { $0.byTask.removeValue(forKey: task?.taskIdentifier ?? -1) }
    return .now(replay?.answer(WireRequest(request)) ?? .failure(.unsupportedURL, "no contract sent this request"))
  }
}
