/// Runs code with the task-local values of whoever made this, so that a test's framework knows whose an issue is.
///
/// Those values pass only from a task to the tasks that it starts, so one task waits here to start the others.
package final class CallerContext: Sendable {
  private let jobs: AsyncStream<@Sendable () -> Void>.Continuation

  package init() {
    let (stream, jobs) = AsyncStream<@Sendable () -> Void>.makeStream()
    self.jobs = jobs
    Task { for await job in stream { job() } }
  }

  deinit { jobs.finish() }

  package func run<Output: Sendable>(_ work: @escaping @Sendable () async throws -> Output) async throws -> Output {
    let task = await withCheckedContinuation { (continuation: CheckedContinuation<Task<Output, any Error>, Never>) in
      jobs.yield { continuation.resume(returning: Task { try await work() }) }
    }
    return try await withTaskCancellationHandler {
      try await task.value
    } onCancel: {
      task.cancel()
    }
  }
}
