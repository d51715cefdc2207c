import ContractBase
import Foundation

/// Work on a thread of its own. Dispatch's pool is as small as the core count, and `URLSession` needs it free.
package final class Background<Output: Sendable>: Sendable {
  private let outcome = Locked<Result<Output, any Error>?>(nil)
  private let group = DispatchGroup()

  /// Unless `inParallel`, the work is done at once, on the caller's thread.
  @discardableResult
  package init(inParallel: Bool = true, _ work: @escaping @Sendable () throws -> Output) {
    guard inParallel else {
      let result = Result(catching: work)
      outcome.withLock { $0 = result }
      return
    }
    group.enter()
    let thread = Thread { [outcome, group, context = WorkContext.current] in
      let result = Result { try context.run(work) }
      outcome.withLock { $0 = result }
      group.leave()
    }
    thread.stackSize = 8 << 20
    thread.start()
  }

  /// Waits for the work to end.
  package func value() throws -> Output {
    group.wait()
    return try (outcome.withLock { $0 } ?? .failure(CancellationError())).get()
  }
}

/// Awaits work that blocks, or may compute for seconds, which a task mustn't.
package func onOwnThread<Output: Sendable>(_ work: @escaping @Sendable () throws -> Output) async throws -> Output {
  try await withCheckedThrowingContinuation { continuation in
    Background { continuation.resume(with: Result(catching: work)) }
  }
}

package enum Concurrency {
  private static let cores = ProcessInfo.processInfo.activeProcessorCount

  /// How many threads `concurrentMap` uses.
  static var width: Int { WorkContext.current.jobs ?? cores }

  /// With one job, stages run in turn, so that each one's time is its own.
  package static var isSerial: Bool { width == 1 }
}

private struct Progress<Output> {
  var next = 0
  var outputs: [Output?]
}

extension Array where Element: Sendable {
  /// `map`, on all cores or on `width` threads, keeping the order.
  package func concurrentMap<Output: Sendable>(width: Int? = nil, _ transform: @escaping @Sendable (Element) -> Output)
    -> [Output]
  {
    let width = Swift.min(count, width ?? Concurrency.width)
    guard width > 1 else { return map(transform) }
    let state = Locked(Progress<Output>(outputs: [Output?](repeating: nil, count: count)))
    @Sendable func work() {
      var finished: (index: Int, output: Output)?
      while true {
        let index = state.withLock { state in
          if let finished { state.outputs[finished.index] = finished.output }
          state.next += 1
          return state.next - 1
        }
        guard index < count else { return }
        finished = (index, transform(self[index]))
      }
    }
    let helpers = (1..<width).map { _ in Background(work) }
    work()
    for helper in helpers { try? helper.value() }
    return state.withLock { $0.outputs.compactMap { $0 } }
  }
}

extension Array {
  /// The elements in runs of `size`, for work that is too small to hand out one piece at a time.
  package func chunks(of size: Int) -> [ArraySlice<Element>] {
    stride(from: 0, to: count, by: size).map { self[$0..<Swift.min($0 + size, count)] }
  }
}
