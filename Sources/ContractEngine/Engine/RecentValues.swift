/// A dictionary that forgets what hasn't been used for a while, so that it holds at most twice its budget.
struct RecentValues<Key: Hashable & Sendable, Stored: Sendable>: Sendable {
  private struct Entry {
    let value: Stored
    let cost: Int
  }

  private let budget: Int
  private var newer: [Key: Entry] = [:]
  private var older: [Key: Entry] = [:]
  private var spent = 0

  init(budget: Int) { self.budget = budget }

  mutating func value(for key: Key) -> Stored? {
    if let entry = newer[key] { return entry.value }
    guard let entry = older.removeValue(forKey: key) else { return nil }
    insert(entry.value, for: key, cost: entry.cost)
    return entry.value
  }

  mutating func insert(_ value: Stored, for key: Key, cost: Int) {
    if spent >= budget {
      older = newer
      newer = [:]
      spent = 0
    }
    spent += cost - (newer.updateValue(Entry(value: value, cost: cost), forKey: key)?.cost ?? 0)
  }
}
