/// Distinct names in the order added, with a constant-time look-up of each one's position.
package struct NameIndex: Sendable {
  package private(set) var names: [Name] = []
  /// Open-addressed, and empty while a linear search is quicker. A look-up reads only this, and none of the names.
  private var slots: [(identity: Int, position: Int)] = []
  private static var linearLimit: Int { 8 }

  package init() {}

  package init(capacity: Int) { names.reserveCapacity(capacity) }

  package var count: Int { names.count }

  package func contains(_ name: Name) -> Bool { self[name] != nil }

  package subscript(name: Name) -> Int? {
    if slots.isEmpty {
      var position = 0
      while position < names.count {
        if names[position] == name { return position }
        position &+= 1
      }
      return nil
    }
    let found = slots[slot(for: name.identity)]
    return found.identity == 0 ? nil : found.position
  }

  /// Adds `name` and returns nil, or returns the position that it already has.
  @discardableResult
  package mutating func add(_ name: Name) -> Int? {
    if let known = self[name] { return known }
    if names.capacity == 0 { names.reserveCapacity(8) }
    names.append(name)
    guard names.count > Self.linearLimit else { return nil }
    if names.count * 3 > slots.count * 2 {
      let size = 1 << (Int.bitWidth - (names.capacity * 3 / 2).leadingZeroBitCount)
      slots = Array(repeating: (0, 0), count: size)
      for position in names.indices { place(position) }
    } else {
      place(names.count - 1)
    }
    return nil
  }

  /// The slot that has the identity, or else the empty one where it belongs.
  private func slot(for identity: Int) -> Int {
    let mask = slots.count &- 1
    var slot = ((identity &* 0x2545_F491_4F6C_DD1D) &>> 32) & mask
    while slots[slot].identity != identity, slots[slot].identity != 0 { slot = (slot &+ 1) & mask }
    return slot
  }

  private mutating func place(_ position: Int) {
    let identity = names[position].identity
    slots[slot(for: identity)] = (identity, position)
  }
}
