import ContractBase
import GraphQLTypes

/// The values that the scripts, templates and handlers of one stub or server share.
package final class SharedCache: Sendable {
  package struct Entry: Sendable {
    package let value: Value
    package let json: String
    /// A script gets it back as a `Date`, and everyone else as a string.
    package let isDate: Bool

    package init(_ value: Value, isDate: Bool = false) {
      self.value = value.placed(at: .none)
      self.isDate = isDate
      json = value.json
    }
  }

  /// Held by a script that has to run again, so that such scripts don't keep undoing each other.
  package let retrying = Lock()
  /// What filled replies have said, which lasts as long as the values do.
  package let objects = ObjectMemory()
  private let state = Locked<[String: Entry]>([:])

  package init() {}

  package var entries: [String: Entry] { state.withLock { $0 } }

  package subscript(key: String) -> Value? { state.withLock { $0[key]?.value } }

  /// In one step. Nil or null removes it.
  package func update(_ key: String, _ change: (Value?) throws -> Value?) rethrows {
    while true {
      let entries = entries
      let entry = try change(entries[key]?.value).flatMap { $0.isNull ? nil : Entry($0) }
      if commit([key: entry], ifUnchanged: [key], since: entries) { return }
    }
  }

  package func set(_ key: String, to value: Value?) {
    state.withLock { $0[key] = value.flatMap { $0.isNull ? nil : Entry($0) } }
  }

  package func clear() {
    state.withLock { $0 = [:] }
    objects.clear()
  }

  /// It writes nothing, and returns false, if someone else has meanwhile changed what was read.
  package func commit(_ writes: [String: Entry?], ifUnchanged reads: [String], since earlier: [String: Entry]) -> Bool {
    state.withLock { entries in
      guard reads.allSatisfy({ entries[$0]?.json == earlier[$0]?.json }) else { return false }
      for (key, entry) in writes { entries[key] = entry }
      return true
    }
  }
}
