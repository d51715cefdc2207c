import ContractBase
import Foundation

/// Something that tasks wait for. Waiting holds up no thread.
package final class Gate: Sendable {
  private struct State {
    var isOpen = false
    var lastClosed: DispatchTime?
    var tickets = 0
    /// A ticket is here from before its task waits until it is let go.
    var waiters: [Int: CheckedContinuation<Void, Never>?] = [:]
  }

  private let state = Locked(State())

  package init() {}

  package func open() {
    let waiters = state.withLock { state in
      state.isOpen = true
      defer { state.waiters = [:] }
      return state.waiters
    }
    for ticket in waiters.keys.sorted() { waiters[ticket]??.resume() }
  }

  package func close() {
    state.withLock { state in
      if state.isOpen { state.lastClosed = .now() }
      state.isOpen = false
    }
  }

  /// It doesn't wait if the gate has been open since `start`, and returns early on cancellation or at the deadline.
  package func wait(since start: DispatchTime? = nil, until deadline: DispatchTime? = nil) async {
    let ticket = state.withLock { state -> Int? in
      guard !state.isOpen else { return nil }
      if let start, let closed = state.lastClosed, closed > start { return nil }
      state.tickets += 1
      state.waiters[state.tickets] = .some(nil)
      return state.tickets
    }
    guard let ticket else { return }
    @Sendable func release() { state.withLock { $0.waiters.removeValue(forKey: ticket) }??.resume() }
    if let deadline { DispatchQueue.global().asyncAfter(deadline: deadline, execute: release) }
    await withTaskCancellationHandler {
      await withCheckedContinuation { (continuation: CheckedContinuation<Void, Never>) in
        let isWaiting = state.withLock { state in
          guard state.waiters[ticket] != nil else { return false }
          state.waiters[ticket] = continuation
          return true
        }
        if !isWaiting { continuation.resume() }
      }
    } onCancel: {
      // A task holds a lock of its own while it is cancelled, which resuming it would need.
      DispatchQueue.global().async(execute: release)
    }
  }
}

extension Task<Never, Never> {
  /// It returns early on cancellation.
  package static func sleep(seconds: Double) async {
    if seconds > 0 { try? await sleep(nanoseconds: UInt64(min(seconds, 1e8) * 1e9)) }
  }
}
