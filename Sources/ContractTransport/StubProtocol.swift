import ContractBase
import ContractCore
import ContractEngine
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// What stands behind a session: the one engine of a stub, or an engine for each of `verify`'s replays.
package protocol EngineSource: AnyObject, Sendable {
  /// Whether the session may add headers or a body that a request lacks, which is slow to find out, or cancel one.
  var hasUnknownSession: Bool { get }

  /// It runs on a queue that every session shares, so it must not wait.
  func engine(for task: URLSessionTask?) -> Engine?
}

/// Hands each request to an engine, and its reply back. It takes every request, so none reaches the network.
class StubProtocol: URLProtocol {
  private enum Step {
    /// A whole reply, or the start of one that has later parts.
    case reply(WireReply)
    case part([UInt8])
    case end((any Error)?)

    var isLast: Bool {
      switch self {
      case .reply(let reply): reply.laterParts == nil
      case .part: false
      case .end: true
      }
    }
  }

  /// What the loading thread shares with timers and handlers.
  private struct State {
    var hasStarted = false
    var isStopped = false
    var isFinished = false
    /// Whether the reply's last step has come, so that no other counts.
    var isDecided = false
    var steps: [Step] = []
    var work: [Task<Void, Never>] = []
    var wake: (@Sendable () -> Void)?
    /// Whether a wake is on its way or being answered. A second could come after the end, where Linux traps.
    var isWaking = false
  }

  private let state = Locked(State())

  override class func canInit(with request: URLRequest) -> Bool {
    let scheme = request.url?.scheme
    return scheme != "file" && scheme != "data"
  }

  /// Apple's loading system gives a protocol its `task` only if it answers this too.
  override class func canInit(with task: URLSessionTask) -> Bool {
    !Platform.leavesAlone(task) && (task.currentRequest ?? task.originalRequest).map { canInit(with: $0) } ?? false
  }

  override class func canonicalRequest(for request: URLRequest) -> URLRequest { request }

  /// Also called when a suspended task resumes, and on Linux when a late reply is ready.
  override func startLoading() {
    let isFirst = state.withLock { state in
      state.isStopped = false
      defer { state.hasStarted = true }
      return !state.hasStarted
    }
    guard isFirst else { return deliverIfReady() }
    switch response() {
    case .now(let reply) where reply.delay <= 0 && reply.laterParts == nil: deliver(.reply(reply))
    case let response: wait(for: response)
    }
  }

  private func response() -> Engine.Response {
    let source = ProtocolSlots.source(for: Self.self)
    if source?.hasUnknownSession != false { Platform.prepareForCancellation(task) }
    guard let source, let engine = source.engine(for: task) else {
      ProtocolSlots.reportLateRequest(to: Self.self)
      let gone = "the ContractStub of this session no longer exists; keep a reference to it until the test ends"
      return .now(.failure(.unsupportedURL, gone))
    }
    if let refusal = Platform.refusal(of: task) {
      engine.report(
        Finding(
          .unsupportedFeature, "\(RequestURL(request.url?.absoluteString ?? "").redacted) was refused: \(refusal)",
          at: nil
        ).waivable(by: .rule))
      return .now(.failure(.unsupportedURL, refusal))
    }
    do {
      var request = source.hasUnknownSession ? try Platform.completed(request, task: task) : request
      if source.hasUnknownSession, !Platform.addsCookies { addCookies(to: &request) }
      try request.drainBodyStream()
      var wire = WireRequest(request)
      if !wire.body.isEmpty {
        wire.unpackedBody = try ContentCoding(of: wire.headers)?.unpacked(wire.body, limit: WireRequest.bodyLimit)
      }
      return engine.respond(to: wire)
    } catch let fault as HTTPFault {
      engine.report(.unreadRequest(fault.message))
      return .now(.error(fault.status, fault.message))
    } catch {
      return .now(engine.refuse((error as? Finding)?.message ?? "the request's body can't be read: \(error)"))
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

  private func wait(for response: Engine.Response) {
    let state = state
    let timeout = Platform.timeout(of: request, task: task)
    let wake = Platform.waker(for: self)
    state.withLock { $0.wake = wake }
    let takesParts = Platform.takesParts(task)
    @Sendable func post(_ step: Step) {
      guard !Task.isCancelled else { return }
      let wake = state.withLock { state -> (@Sendable () -> Void)? in
        guard !state.isDecided else { return nil }
        defer { if step.isLast { state.wake = nil } }
        state.isDecided = step.isLast
        state.steps.append(step)
        guard !state.isStopped, !state.isWaking else { return nil }
        state.isWaking = true
        return state.wake
      }
      wake?()
    }
    let timing = Task.detached {
      await Task.sleep(seconds: timeout)
      post(.reply(.failure(.timedOut, "The request timed out.")))
    }
    let replying = Task.detached {
      let reply = await response.begun()
      await Task.sleep(seconds: reply.delay)
      guard takesParts, let parts = reply.laterParts else { return post(.reply(await reply.gathered())) }
      // A server's heartbeats would keep the request alive.
      if reply.heartbeat != nil { timing.cancel() }
      post(.reply(reply))
      do {
        for try await part in parts { post(.part(part)) }
        post(.end(nil))
      } catch {
        post(.end(error))
      }
    }
    state.withLock { $0.work = [replying, timing] }
  }

  func deliverIfReady() {
    while let step = nextStep() { deliver(step) }
  }

  private func nextStep() -> Step? {
    state.withLock { state in
      guard state.isStopped || state.steps.isEmpty else { return state.steps.removeFirst() }
      state.isWaking = false
      return nil
    }
  }

  private var cookieStorage: HTTPCookieStorage? {
    guard request.httpShouldHandleCookies else { return nil }
    return Platform.cookieStorage(of: task) { ProtocolSlots.cookies(for: Self.self) }
  }

  private func addCookies(to request: inout URLRequest) {
    guard let url = request.url, let cookies = cookieStorage?.cookies(for: url) else { return }
    for (name, value) in HTTPCookie.requestHeaderFields(with: cookies)
    where request.value(forHTTPHeaderField: name) == nil {
      request.setValue(value, forHTTPHeaderField: name)
    }
  }

  private func storeCookies(of head: WireReply.Head) {
    guard head.headers["Set-Cookie"] != nil, let url = request.url, let storage = cookieStorage else { return }
    let cookies = head.headers.filter { $0.isNamed("Set-Cookie") }.flatMap {
      HTTPCookie.cookies(withResponseHeaderFields: ["Set-Cookie": $0.value], for: url)
    }
    storage.setCookies(cookies, for: url, mainDocumentURL: request.mainDocumentURL ?? url)
  }

  private func deliver(_ step: Step) {
    if let state = task?.state, state == .canceling || state == .completed { return }
    let work = state.withLock { state -> [Task<Void, Never>]? in
      guard !state.isFinished else { return nil }
      guard step.isLast else { return [] }
      state.isFinished = true
      defer { state.work = [] }
      return state.work
    }
    guard let work, let client else { return }
    for task in work { task.cancel() }
    switch step {
    case .reply(let reply):
      if let error = reply.error { return client.urlProtocol(self, didFailWithError: error) }
      guard let response = request.url.flatMap({ HTTPURLResponse.make(reply.head, for: $0) }) else {
        return client.urlProtocol(self, didFailWithError: URLError(.badURL))
      }
      storeCookies(of: reply.head)
      // A 3xx goes as it is, since Linux traps on a redirect.
      client.urlProtocol(self, didReceive: response, cacheStoragePolicy: .notAllowed)
      if !reply.body.isEmpty { client.urlProtocol(self, didLoad: Data(reply.body)) }
    case .part(let bytes): client.urlProtocol(self, didLoad: Data(bytes))
    case .end(let error): if let error { return client.urlProtocol(self, didFailWithError: error) }
    }
    if step.isLast { client.urlProtocolDidFinishLoading(self) }
  }
}
