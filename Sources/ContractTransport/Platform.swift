import ContractBase
import ContractCore
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking

  /// The ways around FoundationNetworking's gaps, each with its reason. `PlatformTests` pins them.
  package enum Platform {
    /// A download needs a temporary file that a custom protocol can't supply, and traps without one.
    static func refusal(of task: URLSessionTask?) -> String? {
      guard task is URLSessionDownloadTask || task is URLSessionWebSocketTask else { return nil }
      return "on Linux, a stub can't answer download or WebSocket tasks; use a data task"
    }

    static func leavesAlone(_ task: URLSessionTask) -> Bool { false }

    private static let inlineCompletion = Once<InlineCompletionFlag?>()

    /// Keeps the task from completing on the work queue. It must be called there, and returns whether it could.
    ///
    /// `data(for:)` completes on the work queue, and then deadlocks if it is cancelled just then, as one of two
    /// `async let`s is when the other throws: cancelling holds the Swift task's lock and waits for that queue, where
    /// resuming the task needs the lock.
    @discardableResult
    package static func prepareForCancellation(_ task: URLSessionTask?) -> Bool {
      guard let task, let field = inlineCompletion.get({ InlineCompletionFlag(of: task) })
      else { return false }
      field.clear(in: task)
      return true
    }

    /// For a session whose tasks nobody cancels. Its handlers run where their replies arrive, which wakes no thread.
    package static var queueForReplays: OperationQueue? { ImmediateQueue() }

    private final class ImmediateQueue: OperationQueue, @unchecked Sendable {
      override func addOperation(_ block: @escaping @Sendable () -> Void) { block() }
    }

    static var addsCookies: Bool { true }

    /// Where the task's session keeps cookies. It sends them by itself, but stores none from a custom protocol.
    static func cookieStorage(of task: URLSessionTask?, else fallback: () -> HTTPCookieStorage?) -> HTTPCookieStorage? {
      guard let configuration = session(of: task)?.configuration else { return fallback() }
      return configuration.httpCookieAcceptPolicy == .never ? nil : configuration.httpCookieStorage
    }

    /// The request as it would go on the wire.
    ///
    /// A custom protocol sees neither the session's `httpAdditionalHeaders` nor an upload's body, so both are read
    /// from the task's private state.
    static func completed(_ request: URLRequest, task: URLSessionTask?) throws -> URLRequest {
      var request = request
      for (name, value) in session(of: task)?.configuration.httpAdditionalHeaders ?? [:] {
        if request.value(forHTTPHeaderField: "\(name)") == nil {
          request.setValue("\(value)", forHTTPHeaderField: "\(name)")
        }
      }
      guard task is URLSessionUploadTask, request.httpBody == nil, request.httpBodyStream == nil else { return request }
      switch property("knownBody", of: task).flatMap({ Mirror(reflecting: $0).descendant(0, 0) }) {
      case let data as DispatchData: request.httpBody = Data(data)
      case let file as URL: request.httpBody = try Data(contentsOf: file)
      case let stream as InputStream: request.httpBodyStream = stream
      default:
        let message =
          "this upload's body is out of a stub's reach on Linux; set httpBody or httpBodyStream on a data task"
        throw Finding(.invalidRequest, message, at: nil)
      }
      return request
    }

    /// Timeouts never fire for a custom protocol, so the stub keeps the time itself.
    static func timeout(of request: URLRequest, task: URLSessionTask?) -> Double {
      let configuration = session(of: task)?.configuration
      let own = request.timeoutInterval == 60 ? configuration?.timeoutIntervalForRequest ?? 60 : request.timeoutInterval
      return [own, configuration?.timeoutIntervalForResource ?? 0].filter { $0 > 0 }.min() ?? 60
    }

    /// A delegate gets each chunk, but a completion handler or an async caller only the last. Which of them a task has
    /// is read from its session's private registry, on the session's own queue.
    static func takesParts(_ task: URLSessionTask?) -> Bool {
      guard let task, let session = session(of: task),
        let behaviours = Mirror(reflecting: session).descendant("taskRegistry", "behaviours") as? [Int: Any]
      else { return false }
      return behaviours[task.taskIdentifier].map { "\($0)" == "callDelegate" } ?? false
    }

    /// Replying from another queue crashes under load. Resuming a running task calls `startLoading` again, on the
    /// right queue; it waits for that queue, so it is kept off the threads of Swift concurrency.
    static func waker(for loader: StubProtocol) -> @Sendable () -> Void {
      let task = loader.task
      return { wakeQueue.async { if task?.state == .running { task?.resume() } } }
    }

    private static let wakeQueue = DispatchQueue(label: "contracts.wake")

    /// A 401 with a Basic challenge hangs, or is retried on the real network, so the challenge goes under another name.
    package static func deliverableHeaders(of head: WireReply.Head) -> [Header] {
      guard head.status == 401 else { return head.headers.joiningRepeats }
      return head.headers.joiningRepeats.map { header in
        header.isNamed("WWW-Authenticate") && header.value.lowercased().contains("basic")
          ? Header("X-WWW-Authenticate", header.value) : header
      }
    }

    /// `registerClass` reaches the shared session only before any session exists.
    static func installInSharedSession(_ loader: AnyClass) {
      let configuration = URLSession.shared.configuration
      configuration.protocolClasses = [loader] + (configuration.protocolClasses ?? [])
    }

    /// Makes the configuration, its copies and their sessions keep `object` alive.
    static func attach(_ object: any Sendable, to configuration: URLSessionConfiguration) {
      let storage = Holder()
      storage.held = object
      configuration.urlCredentialStorage = storage
      configuration.urlCache = nil
    }

    private final class Holder: URLCredentialStorage, @unchecked Sendable {
      var held: (any Sendable)?
    }

    private static func session(of task: URLSessionTask?) -> URLSession? {
      property("session", of: task) as? URLSession
    }

    private static func property(_ label: String, of task: URLSessionTask?) -> Any? {
      task?.ownProperties.first { $0.label == label }?.value
    }
  }
#else
  /// Apple's loading system needs little help. None of this has been run on an Apple platform.
  package enum Platform {
    /// A WebSocket task crashes on a protocol's reply, so it gets an error in place of one.
    static func refusal(of task: URLSessionTask?) -> String? {
      task is URLSessionWebSocketTask ? "a stub can't answer a WebSocket task; point it at stub.listen()" : nil
    }

    /// A WebSocket to this machine is left to the system, so that it can reach a stub that listens.
    static func leavesAlone(_ task: URLSessionTask) -> Bool {
      task is URLSessionWebSocketTask && ["127.0.0.1", "localhost", "::1"].contains(task.originalRequest?.url?.host)
    }

    static func prepareForCancellation(_ task: URLSessionTask?) {}

    static var queueForReplays: OperationQueue? { nil }
    static func takesParts(_ task: URLSessionTask?) -> Bool { true }
    /// Apple's own HTTP protocol adds them, so a custom one sees none.
    static var addsCookies: Bool { false }
    /// A task doesn't say whose it is, so this is the storage that the stub gives its configurations.
    static func cookieStorage(of task: URLSessionTask?, else fallback: () -> HTTPCookieStorage?) -> HTTPCookieStorage? {
      fallback()
    }
    static func completed(_ request: URLRequest, task: URLSessionTask?) throws -> URLRequest { request }
    static func timeout(of request: URLRequest, task: URLSessionTask?) -> Double {
      request.timeoutInterval > 0 ? request.timeoutInterval : 60
    }
    package static func deliverableHeaders(of head: WireReply.Head) -> [Header] { head.headers.joiningRepeats }
    static func installInSharedSession(_ loader: AnyClass) { URLProtocol.registerClass(loader) }

    /// A protocol must call its client on the thread that started it.
    static func waker(for loader: StubProtocol) -> @Sendable () -> Void {
      nonisolated(unsafe) let loader = loader
      nonisolated(unsafe) let runLoop = CFRunLoopGetCurrent()
      let modes = [RunLoop.Mode.common, RunLoop.current.currentMode ?? .default].map(\.rawValue)
      return {
        CFRunLoopPerformBlock(runLoop, modes as CFArray) { loader.deliverIfReady() }
        CFRunLoopWakeUp(runLoop)
      }
    }

    /// Makes the configuration, its copies and their sessions keep `object` alive.
    static func attach(_ object: any Sendable, to configuration: URLSessionConfiguration) {
      let cache = Holder(memoryCapacity: 0, diskCapacity: 0, directory: nil)
      cache.held = object
      configuration.urlCache = cache
    }

    private final class Holder: URLCache, @unchecked Sendable {
      var held: (any Sendable)?
    }
  }
#endif
