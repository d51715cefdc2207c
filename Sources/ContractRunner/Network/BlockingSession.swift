import ContractBase
import ContractCore
import ContractTransport
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Makes one HTTP exchange at a time for each caller, and waits for it. It follows no redirect, and answers no challenge.
final class BlockingSession: NSObject, URLSessionDataDelegate, Sendable {
  private struct Transfer {
    let done = DispatchSemaphore(value: 0)
    var response: HTTPURLResponse?
    var body = Data()
    var failure: HTTPClient.Failure?
  }

  private let transfers = Locked<[Int: Transfer]>([:])
  private let session = Once<URLSession>()

  func exchange(_ request: WireRequest, within seconds: Double) throws(HTTPClient.Failure) -> WireReply {
    guard let url = URL(lenient: request.url.text) else { throw .invalidURL }
    let session = session.get {
      let configuration = URLSessionConfiguration.ephemeral
      configuration.urlCache = nil
      configuration.httpShouldSetCookies = false
      configuration.timeoutIntervalForRequest = seconds + 60
      return URLSession(configuration: configuration, delegate: self, delegateQueue: nil)
    }
    var request = request.urlRequest(base: url)
    request.timeoutInterval = seconds + 60
    let task = session.dataTask(with: request)
    let started = Transfer()
    transfers.withLock { $0[task.taskIdentifier] = started }
    task.resume()
    let isLate = started.done.wait(timeout: .now() + seconds) == .timedOut
    let transfer = transfers.withLock { $0.removeValue(forKey: task.taskIdentifier) }
    if let failure = isLate ? .late : transfer?.failure {
      task.cancel()
      throw failure
    }
    guard let transfer, let response = transfer.response else { throw .connection("no HTTP response came") }
    return WireReply(response, body: transfer.body)
  }

  func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
    transfers.withLock { transfers in
      transfers[dataTask.taskIdentifier]?.body.append(data)
      guard transfers[dataTask.taskIdentifier]?.body.count ?? 0 > Limits.fileBytes else { return }
      transfers[dataTask.taskIdentifier]?.failure = .tooLarge
      transfers[dataTask.taskIdentifier]?.done.signal()
    }
  }

  func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
    finish(task, response: task.response, failure: error.map { .connection($0.localizedDescription) })
  }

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

  private func finish(_ task: URLSessionTask, response: URLResponse?, failure: HTTPClient.Failure?) {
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
