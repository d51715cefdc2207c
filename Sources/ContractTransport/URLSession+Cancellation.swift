import ContractBase
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

extension URLSession {
  private struct Attempt {
    var task: URLSessionTask?
    var isCancelled = false
  }

  /// On Linux, cancelling `data(for:)` just as it completes deadlocks, unless the session is a stub's; a plain task, cancelled from a queue, doesn't.
  package func cancellableReply(to request: URLRequest) async throws -> (data: Data, response: HTTPURLResponse) {
    let attempt = Locked(Attempt())
    return try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation { continuation in
        let task = dataTask(with: request) { data, response, error in
          guard let response = response as? HTTPURLResponse, error == nil else {
            return continuation.resume(throwing: error ?? URLError(.badServerResponse))
          }
          continuation.resume(returning: (data ?? Data(), response))
        }
        task.resume()
        let isCancelled = attempt.withLock { attempt in
          attempt.task = task
          return attempt.isCancelled
        }
        if isCancelled { task.cancel() }
      }
    } onCancel: {
      let task = attempt.withLock { attempt in
        attempt.isCancelled = true
        return attempt.task
      }
      DispatchQueue.global().async { task?.cancel() }
    }
  }
}
