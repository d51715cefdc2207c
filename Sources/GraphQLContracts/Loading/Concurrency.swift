import Foundation
import GraphQLSyntax

/// Work on a thread of its own. Dispatch's pool is as small as the core count, and `URLSession` needs it free.
package final class Background<Output: Sendable>: Sendable {
  private let outcome = Locked<Result<Output, any Error>?>(nil)
  private let group = DispatchGroup()

  @discardableResult
  package init(_ work: @escaping @Sendable () throws -> Output) {
    group.enter()
    let thread = Thread { [outcome, group] in
      let result = Result(catching: work)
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

package enum Concurrency {
  /// How many threads `concurrentMap` uses.
  package static let width = Locked(ProcessInfo.processInfo.activeProcessorCount)
}

extension Array where Element: Sendable {
  /// `map`, on all cores or on `width` threads, keeping the order.
  package func concurrentMap<Output: Sendable>(width: Int? = nil, _ transform: @escaping @Sendable (Element) -> Output)
    -> [Output]
  {
    let width = Swift.min(count, width ?? Concurrency.width.withLock { $0 })
    guard width > 1 else { return map(transform) }
    let state = Locked((next: 0, outputs: [Output?](repeating: nil, count: count)))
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
