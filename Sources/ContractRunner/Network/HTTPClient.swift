import Foundation
import GraphQLContracts
import GraphQLSyntax

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

package struct NetworkOptions: Sendable {
  package var headers: [Header] = []
  /// For each request, from its start to its last byte.
  package var timeout = 15.0

  package init() {}
}

/// Sends requests to a real server, and waits for them. Each is bounded in time and size, and stays on its host.
final class HTTPClient: NSObject, URLSessionDataDelegate, Sendable {
  /// Why there is no reply.
  struct Failure: Error {
    let reason: String
  }

  private struct Transfer {
    let done = DispatchSemaphore(value: 0)
    var response: HTTPURLResponse?
    var body = Data()
    var failure: String?
  }

  private let options: NetworkOptions
  private let transfers = Locked<[Int: Transfer]>([:])
  private let session = Once<URLSession>()

  init(_ options: NetworkOptions) { self.options = options }

  func send(_ request: WireRequest) throws(Failure) -> WireReply {
    guard let first = URL(string: request.url.text), first.host?.isEmpty == false else {
      throw Failure(reason: "that isn't a valid URL")
    }
    var request = request
    request.headers = [.acceptsGraphQL] + request.headers + options.headers
    let deadline = DispatchTime.now() + options.timeout
    var url = first
    for _ in 0..<6 {
      request.url = RequestURL(url.absoluteString)
      let reply = try transfer(request.urlRequest(base: url), until: deadline)
      guard (300..<400).contains(reply.status),
        let target = reply.headers["Location"].flatMap({ URL(string: $0, relativeTo: url) })?.absoluteURL
      else { return reply }
      let isUpgrade = url.scheme == "http" && target.scheme == "https" && url.port == nil && target.port == nil
      guard target.host?.lowercased() == first.host?.lowercased(),
        isUpgrade || (target.scheme == url.scheme && target.port == url.port)
      else {
        throw Failure(
          reason:
            "it redirects to \(RequestURL(target.absoluteString).redacted), another host, which isn't followed; if you trust it, pass that URL"
        )
      }
      url = target
    }
    throw Failure(reason: "it redirects more than 5 times")
  }

  private func transfer(_ request: URLRequest, until deadline: DispatchTime) throws(Failure) -> WireReply {
    let session = session.get {
      let configuration = URLSessionConfiguration.ephemeral
      (configuration.urlCache, configuration.httpShouldSetCookies) = (nil, false)
      configuration.timeoutIntervalForRequest = options.timeout + 60
      return URLSession(configuration: configuration, delegate: self, delegateQueue: nil)
    }
    var request = request
    request.timeoutInterval = options.timeout + 60
    let (task, started) = (session.dataTask(with: request), Transfer())
    transfers.withLock { $0[task.taskIdentifier] = started }
    task.resume()
    let isLate = started.done.wait(timeout: deadline) == .timedOut
    let transfer = transfers.withLock { $0.removeValue(forKey: task.taskIdentifier) }
    if isLate || transfer?.failure != nil { task.cancel() }
    if isLate {
      throw Failure(reason: "it timed out after \(String(format: "%g", options.timeout)) s; --timeout sets the limit")
    }
    guard let transfer, let response = transfer.response, transfer.failure == nil else {
      throw Failure(reason: transfer?.failure ?? "it sent no HTTP response")
    }
    return WireReply(response, body: transfer.body)
  }

  func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
    transfers.withLock { transfers in
      transfers[dataTask.taskIdentifier]?.body.append(data)
      guard transfers[dataTask.taskIdentifier]?.body.count ?? 0 > Limits.fileBytes else { return }
      transfers[dataTask.taskIdentifier]?.failure = Limits.tooLarge("its reply", at: nil).message
      transfers[dataTask.taskIdentifier]?.done.signal()
    }
  }

  func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
    finish(task, response: task.response, failure: error.map { "the connection failed: \($0.localizedDescription)" })
  }

  /// Redirects are followed in `send`, which keeps the method and the body, and checks the host.
  func urlSession(
    _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
    newRequest: URLRequest,
    completionHandler: @escaping @Sendable (URLRequest?) -> Void
  ) {
    finish(task, response: response, failure: nil)
    completionHandler(nil)
  }

  /// Left to itself, Linux waits for ever on a Basic challenge.
  func urlSession(
    _ session: URLSession, task: URLSessionTask, didReceive challenge: URLAuthenticationChallenge,
    completionHandler: @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
  ) {
    guard let response = challenge.failureResponse else { return completionHandler(.performDefaultHandling, nil) }
    finish(task, response: response, failure: nil)
    completionHandler(.cancelAuthenticationChallenge, nil)
  }

  private func finish(_ task: URLSessionTask, response: URLResponse?, failure: String?) {
    transfers.withLock { transfers in
      guard let transfer = transfers[task.taskIdentifier], transfer.response == nil, transfer.failure == nil else {
        return
      }
      transfers[task.taskIdentifier]?.response = response as? HTTPURLResponse
      transfers[task.taskIdentifier]?.failure = failure
      transfer.done.signal()
    }
  }
}

extension WireReply {
  /// The reply's JSON, if it is JSON.
  var json: ValueDocument? { try? JSONParser.parse(TextFile.decode(body, path: "reply")) }

  /// What a reply that is of no use amounts to: "it answered 502 with an HTML page".
  var complaint: String {
    let root = json?.root
    let said = (root?[.errors]?.items?.first?[.message] ?? root?[.message] ?? root?["error"])?.string
    let isHTML = body.first { !$0.isWhitespace } == 0x3C
    let content =
      said.map { "and said: \($0.shortened(to: 300))" }
      ?? (body.isEmpty ? "with no body" : isHTML ? "with an HTML page, not GraphQL" : "with a body that isn't GraphQL")
    return "it answered \(status) \(content)"
      + (status == 401 || status == 403 ? "; pass credentials with --header" : "")
  }
}
