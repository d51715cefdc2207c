/// Values that are worked out on demand, by any thread. No lock is held meanwhile, so one may need another.
package struct Memo<Key: Hashable & Sendable, Stored: Sendable>: Sendable {
  private let values = Locked<[Key: Stored]>([:])

  package init() {}

  package func value(for key: Key, _ compute: () -> Stored) -> Stored {
    if let known = values.withLock({ $0[key] }) { return known }
    let computed = compute()
    values.withLock { $0[key] = computed }
    return computed
  }
}
