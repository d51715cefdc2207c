/// Distinct names in the order added, with a constant-time look-up of each one's position.
@usableFromInline
package struct NameIndex: Sendable {
  @usableFromInline package private(set) var names: [Name] = []
  /// Positions plus one, open-addressed. Empty while a linear search is quicker.
  @usableFromInline private(set) var slots: [Int32] = []
  private static var linearLimit: Int { 12 }

  package init() {}

  package init(capacity: Int) { names.reserveCapacity(capacity) }

  package var count: Int { names.count }

  @inlinable package func contains(_ name: Name) -> Bool { self[name] != nil }

  @inlinable package subscript(name: Name) -> Int? {
    if slots.isEmpty {
      var position = 0
      while position < names.count {
        if names[position] == name { return position }
        position &+= 1
      }
      return nil
    }
    var slot = name.fingerprint & (slots.count &- 1)
    while slots[slot] != 0 {
      let position = Int(slots[slot]) &- 1
      if names[position] == name { return position }
      slot = (slot &+ 1) & (slots.count &- 1)
    }
    return nil
  }

  /// Adds `name` and returns nil, or returns the position that it already has.
  @discardableResult
  package mutating func add(_ name: Name) -> Int? {
    if let known = self[name] { return known }
    if names.capacity == 0 { names.reserveCapacity(8) }
    names.append(name)
    guard names.count > Self.linearLimit else { return nil }
    if names.count * 2 > slots.count {
      slots = [Int32](repeating: 0, count: max(64, slots.count * 4))
      for position in names.indices { place(position) }
    } else {
      place(names.count - 1)
    }
    return nil
  }

  private mutating func place(_ position: Int) {
    var slot = names[position].fingerprint & (slots.count &- 1)
    while slots[slot] != 0 { slot = (slot &+ 1) & (slots.count &- 1) }
    slots[slot] = Int32(position + 1)
  }
}
