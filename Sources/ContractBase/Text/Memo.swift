/// Values that are worked out on demand, by any thread. No lock is held meanwhile, so one may need another.
@usableFromInline
package struct Memo<Key: Hashable & Sendable, Stored: Sendable>: Sendable {
  @usableFromInline let values: Locked<[Key: Stored]>

  @inlinable package init() { values = Locked([:]) }

  @inlinable package func value(for key: Key, _ compute: () -> Stored) -> Stored {
    if let known = values.withLock({ $0[key] }) { return known }
    let computed = compute()
    values.withLock { $0[key] = computed }
    return computed
  }
}
