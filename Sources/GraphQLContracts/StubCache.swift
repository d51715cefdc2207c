import ContractCore

/// The values that one stub's handlers, scripts and templates share. ``ContractStub/reset()`` empties it.
@dynamicMemberLookup
public struct StubCache: Sendable {
  let core: SharedCache

  /// The value of a key. To assign `nil` or `null` removes it.
  public subscript(key: String) -> ContractValue? {
    get { core[key].map(ContractValue.init) }
    nonmutating set { core.set(key, to: newValue?.value) }
  }

  /// `cache.token` is `cache["token"]`.
  public subscript(dynamicMember key: String) -> ContractValue? {
    get { self[key] }
    nonmutating set { self[key] = newValue }
  }

  /// Removes a key.
  public func remove(_ key: String) { core.set(key, to: nil) }

  /// Replaces a key's value with what `change` makes of it. If someone else changes it meanwhile, `change` runs again.
  public func update(_ key: String, _ change: (ContractValue?) throws -> ContractValue?) rethrows {
    try core.update(key) { try change($0.map(ContractValue.init))?.value }
  }
}

extension ContractStub {
  /// What its handlers, scripts and templates share, for a test to fill or to look at.
  public var cache: StubCache { StubCache(core: core.engine.cache) }
}
