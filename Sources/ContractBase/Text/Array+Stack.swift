extension Array {
  /// Moves the elements from `start` on into an array of just their size, as a parser does when a bracket closes.
  @inlinable package mutating func takeLast(from start: Int) -> [Element] {
    let length = count - start
    return [Element](unsafeUninitializedCapacity: length) { buffer, initialized in
      while initialized < length {
        initialized += 1
        buffer.initializeElement(at: length - initialized, to: removeLast())
      }
    }
  }
}
