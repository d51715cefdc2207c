extension Array {
  /// Moves the elements from `start` on into an array of their own, as a parser does when a bracket closes.
  @inlinable package mutating func takeLast(from start: Int) -> [Element] {
    var taken: [Element] = []
    taken.reserveCapacity(count - start)
    while count > start { taken.append(removeLast()) }
    taken.reverse()
    return taken
  }
}
