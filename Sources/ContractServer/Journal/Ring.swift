/// The newest of what is appended, oldest first.
struct Ring<Element: Sendable>: RandomAccessCollection, Sendable {
  private let capacity: Int
  private var storage: [Element] = []
  private var oldest = 0

  init(capacity: Int) { self.capacity = capacity }

  var startIndex: Int { 0 }
  var endIndex: Int { storage.count }
  subscript(position: Int) -> Element { storage[(oldest + position) % storage.count] }

  /// Returns what had to make room.
  @discardableResult
  mutating func append(_ element: Element) -> Element? {
    guard storage.count == capacity else {
      storage.append(element)
      return nil
    }
    defer {
      storage[oldest] = element
      oldest = (oldest + 1) % capacity
    }
    return storage[oldest]
  }
}
