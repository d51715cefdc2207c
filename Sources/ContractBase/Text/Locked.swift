#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#else
  import Musl
#endif

/// A mutual-exclusion lock. The standard `Mutex` needs iOS 18, and `NSLock` needs Foundation.
package final class Lock: @unchecked Sendable {
  private let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)

  package init() { pthread_mutex_init(mutex, nil) }

  deinit {
    pthread_mutex_destroy(mutex)
    mutex.deallocate()
  }

  package func lock() { pthread_mutex_lock(mutex) }

  package func unlock() { pthread_mutex_unlock(mutex) }
}

/// State that several threads share.
@usableFromInline
package final class Locked<State>: @unchecked Sendable {
  @usableFromInline let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
  @usableFromInline var state: State

  @inlinable package init(_ state: State) {
    self.state = state
    pthread_mutex_init(mutex, nil)
  }

  deinit {
    pthread_mutex_destroy(mutex)
    mutex.deallocate()
  }

  @inlinable package func withLock<Result>(_ body: (inout State) throws -> Result) rethrows -> Result {
    pthread_mutex_lock(mutex)
    defer { withExtendedLifetime(self) { _ = pthread_mutex_unlock(mutex) } }
    return try body(&state)
  }
}

/// A value that is computed at most once, by whichever thread first needs it.
@usableFromInline
package struct Once<Wrapped: Sendable>: Sendable {
  @usableFromInline let storage: Locked<Wrapped?>

  @inlinable package init() { storage = Locked(nil) }

  @inlinable package func get(_ compute: () throws -> Wrapped) rethrows -> Wrapped {
    try storage.withLock { stored in
      if let stored { return stored }
      let computed = try compute()
      stored = computed
      return computed
    }
  }
}
