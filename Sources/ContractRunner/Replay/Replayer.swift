import Foundation
import GraphQLContracts
import GraphQLSyntax

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Sends replays through a real `URLSession` to the same `URLProtocol` that app tests use, while checking goes on.
final class Replayer: Responder {
  /// Where a replay's failure is left.
  typealias Outcome = Locked<Finding?>

  private struct Pending: Sendable {
    let replay: Replay
    let outcome: Outcome
  }

  private let session = Once<URLSession>()
  private let pending = Locked<[Int: Pending]>([:])
  private let group = DispatchGroup()
  /// Bounds the replays that are under way, and so the memory that they hold.
  private let room = DispatchSemaphore(value: 0)
  private let url = URL(string: Replay.graphQLURL) ?? URL(fileURLWithPath: "/")
  private static let patience = 120.0

  init() {
    for _ in 0..<256 { room.signal() }
    // Starting the networking library takes milliseconds, which the loading of the schema can hide.
    Background { [self] in _ = makeSession() }
  }

  private func makeSession() -> URLSession {
    session.get {
      let configuration = ProtocolSlots.Lease(for: self).configuration
      (configuration.httpShouldSetCookies, configuration.httpCookieStorage) = (false, nil)
      return URLSession(configuration: configuration)
    }
  }

  func start(_ replay: Replay) -> Outcome {
    let outcome = Outcome(replay.failure("no reply came within \(Int(Self.patience)) s"))
    guard room.wait(timeout: .now() + Self.patience) == .success else { return outcome }
    group.enter()
    let task = makeSession().dataTask(with: replay.request.urlRequest(base: url)) {
      [room, group] data, response, error in
      let response = response as? HTTPURLResponse
      let finding = replay.finding(
        status: response?.statusCode, header: { response?.value(forHTTPHeaderField: $0) },
        isSameBody: { Data($0) == data ?? Data() }, error: error)
      outcome.withLock { $0 = finding }
      room.signal()
      group.leave()
    }
    pending.withLock { $0[task.taskIdentifier] = Pending(replay: replay, outcome: outcome) }
    task.resume()
    return outcome
  }

  /// Waits for every replay that was started.
  func finish() { _ = group.wait(timeout: .now() + Self.patience) }

  func respond(to request: URLRequest, task: URLSessionTask?) -> Response {
    var request = request
    guard let entry = pending.withLock({ $0.removeValue(forKey: task?.taskIdentifier ?? -1) }),
      (try? request.readBody()) != nil || request.httpBodyStream == nil
    else { return .now(.failure(.unsupportedURL, "the request didn't arrive whole")) }
    return .now(entry.replay.answer(WireRequest(request)))
  }

  static func isSame(_ error: (any Error)?, _ expected: (any Error)?) -> Bool {
    (error as? URLError)?.code == (expected as? URLError)?.code && (error == nil) == (expected == nil)
  }
}
