import ContractBase

/// Where a value stands in a reply, by the names of fields. Its made-up value follows from this alone.
struct FillPlace: Sendable {
  var steps: [PathStep] = []
  /// A digest of the arguments on the way, so that another page or another parent has other ids.
  var salt: UInt64 = 0
}

/// What the replies of one stub or session have said of objects since the last reset.
package final class ObjectMemory: Sendable {
  struct Facts {
    /// What the stubs of mutations have given.
    var given = ObjectStore()
    /// What replies have echoed of their requests. It counts only as a made-up value does.
    var echoed = ObjectStore()
    /// Where each object was first made up.
    var origins: [ObjectStore.Key: FillPlace] = [:]
    /// As they were at the last request, so that an edit or another scenario is noticed.
    var declared = ObjectStore()
  }

  /// `docs/reference/limits.md` states this.
  private static var originLimit: Int { 20_000 }

  let facts = Locked(Facts())

  package init() {}

  package func clear() { facts.withLock { $0 = Facts(declared: $0.declared) } }

  /// Objects that a test declares later count for more than what was kept before.
  package func forget(_ store: ObjectStore) { facts.withLock { $0.given.forget(store) } }

  fileprivate func learn(_ new: Facts) {
    guard !new.given.isEmpty || !new.echoed.isEmpty || !new.origins.isEmpty else { return }
    facts.withLock { facts in
      for (key, members) in new.given.fields { facts.given.set(members, of: key, replacing: true) }
      for (key, members) in new.echoed.fields { facts.echoed.set(members, of: key, replacing: true) }
      if facts.origins.count + new.origins.count > Self.originLimit {
        (facts.origins, facts.echoed) = ([:], new.echoed)
      }
      for (key, place) in new.origins.prefix(Self.originLimit) { facts.origins[key] = place }
    }
  }
}

/// All that a filled reply may take from besides its stub and its request.
package struct KnownObjects: Sendable {
  /// What is known of one object, from the weightiest down.
  struct Entry {
    var fields: [Value.Member] = []
    var echoed: [Value.Member] = []
    var place: FillPlace?
  }

  let declared: ObjectStore
  let memory: ObjectMemory
  /// The errors of the declarations, which count against each reply that is filled in beside them.
  package let faults: [Finding]
  private var isChanging = true

  package init(_ declared: ObjectStore, faults: [Finding], memory: ObjectMemory) {
    self.declared = declared
    self.faults = faults
    self.memory = memory
    memory.facts.withLock { facts in
      facts.given.forget(declared, since: facts.declared)
      facts.declared = declared
    }
  }

  /// The same, for a reply that changes nothing, as when its status is a failure.
  package var unchanging: KnownObjects {
    var objects = self
    objects.isChanging = false
    return objects
  }

  func learn(_ new: ObjectMemory.Facts) { if isChanging { memory.learn(new) } }

  /// `own` is what its parent says of it, which comes ahead of the type's defaults.
  func entry(for key: ObjectStore.Key, own: [Value.Member]) -> Entry {
    let defaults = ObjectStore.Key(type: key.type, id: nil)
    var entry = memory.facts.withLock {
      Entry(fields: $0.given.fields[key] ?? [], echoed: $0.echoed.fields[key] ?? [], place: $0.origins[key])
    }
    entry.fields = entry.fields.adding(own).adding(declared.fields[key] ?? []).adding(declared.fields[defaults] ?? [])
    if let position = declared.positions[key], let id = key.id {
      entry.place = FillPlace(steps: [.key(key.type), .index(position)], salt: Array(id.utf8).stableHash)
    }
    return entry
  }

  /// The one of these types that has an object of that id.
  func type(of id: String, among types: some Sequence<Name>) -> Name? {
    memory.facts.withLock { facts in
      types.first {
        let key = ObjectStore.Key(type: $0, id: id)
        return declared.positions[key] != nil || facts.given.positions[key] != nil || facts.origins[key] != nil
      }
    }
  }

  /// The id of the first declared object that has some of these values, and no other value for any.
  func id(of type: Name, with wanted: [Value.Member]) -> Value? {
    for id in wanted.isEmpty ? [] : declared.ids[type] ?? [] {
      let key = ObjectStore.Key(type: type, id: id)
      let fields = memory.facts.withLock { $0.given.fields[key] ?? [] }.adding(declared.fields[key] ?? [])
      let verdicts = wanted.compactMap { fields[$0.key]?.isEquivalent(to: $0.value) }
      if !verdicts.isEmpty, !verdicts.contains(false) { return fields[.idField] }
    }
    return nil
  }
}
