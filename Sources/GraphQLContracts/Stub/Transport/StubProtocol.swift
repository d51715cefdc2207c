import Foundation
import GraphQLSyntax

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// What stands behind the `URLProtocol`: a stub in a test, or the replay of `verify`.
package protocol Responder: AnyObject, Sendable {
  /// It runs on a queue that every session shares, so it must not wait.
  func respond(to request: URLRequest, task: URLSessionTask?) -> Response
}

package enum Response: Sendable {
  case now(WireReply)
  case later(@Sendable () async -> WireReply)
}

/// Hands each request to a responder, and its reply back. It takes every request, so none reaches the network.
class StubProtocol: URLProtocol {
  /// What the loading thread shares with timers and handlers.
  private struct State {
    var hasStarted = false
    var isStopped = false
    var isFinished = false
    var reply: WireReply?
    var work: [Task<Void, Never>] = []
    var wake: (@Sendable () -> Void)?
  }

  private let state = Locked(State())

  override class func canInit(with request: URLRequest) -> Bool {
    let scheme = request.url?.scheme
    return scheme != "file" && scheme != "data"
  }

  override class func canonicalRequest(for request: URLRequest) -> URLRequest { request }

  /// Also called when a suspended task resumes, and on Linux when a late reply is ready.
  override func startLoading() {
    let isFirst = state.withLock { state in
      defer { (state.hasStarted, state.isStopped) = (true, false) }
      return !state.hasStarted
    }
    guard isFirst else { return deliverIfReady() }
    let gone = "the ContractStub of this session no longer exists; keep a reference to it until the test ends"
    let response =
      Platform.refusal(of: task).map(Response.now) ?? ProtocolSlots.responder(for: Self.self)?.respond(
        to: request, task: task)
      ?? .now(.failure(.unsupportedURL, gone))
    switch response {
    case .now(let reply) where reply.delay <= 0: deliver(reply)
    case .now(let reply): wait { reply }
    case .later(let produce): wait(for: produce)
    }
  }

  override func stopLoading() {
    let isFinal = task?.state != .suspended
    let work = state.withLock { state in
      state.isStopped = true
      if isFinal { state.wake = nil }
      return isFinal ? state.work : []
    }
    for task in work { task.cancel() }
  }

  private func wait(for produce: @escaping @Sendable () async -> WireReply) {
    let (state, timeout) = (state, Platform.timeout(of: request, task: task))
    let wake = Platform.waker(for: self)
    state.withLock { $0.wake = wake }
    @Sendable func finish(_ reply: WireReply) {
      guard !Task.isCancelled else { return }
      let wake = state.withLock { state -> (@Sendable () -> Void)? in
        guard state.reply == nil else { return nil }
        defer { state.wake = nil }
        state.reply = reply
        return state.isStopped ? nil : state.wake
      }
      wake?()
    }
    @Sendable func sleep(_ seconds: Double) async {
      if seconds > 0 { try? await Task.sleep(nanoseconds: UInt64(min(seconds, 1e8) * 1e9)) }
    }
    let replying = Task.detached {
      let reply = await produce()
      await sleep(reply.delay)
      finish(reply)
    }
    let timing = Task.detached {
      await sleep(timeout)
      finish(.failure(.timedOut, "The request timed out."))
    }
    state.withLock { $0.work = [replying, timing] }
  }

  func deliverIfReady() {
    if let reply = state.withLock({ $0.isStopped ? nil : $0.reply }) { deliver(reply) }
  }

  private func deliver(_ reply: WireReply) {
    guard task?.state != .canceling, task?.state != .completed else { return }
    let work = state.withLock { state -> [Task<Void, Never>]? in
      defer { (state.isFinished, state.work) = (true, []) }
      return state.isFinished ? nil : state.work
    }
    guard let work, let client else { return }
    for task in work { task.cancel() }
    if let error = reply.error { return client.urlProtocol(self, didFailWithError: error) }
    let fields = Dictionary(Platform.deliverableHeaders(of: reply).map { ($0.name, $0.value) }) { first, _ in first }
    guard let url = request.url,
      let response = HTTPURLResponse(url: url, statusCode: reply.status, httpVersion: "HTTP/1.1", headerFields: fields)
    else { return client.urlProtocol(self, didFailWithError: URLError(.badURL)) }
    // One chunk, and a 3xx as it is: Linux keeps only the last chunk, and traps on a redirect.
    client.urlProtocol(self, didReceive: response, cacheStoragePolicy: .notAllowed)
    if !reply.body.isEmpty { client.urlProtocol(self, didLoad: Data(reply.body)) }
    client.urlProtocolDidFinishLoading(self)
  }
}
