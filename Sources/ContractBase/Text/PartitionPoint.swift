extension RandomAccessCollection where Index == Int {
  /// The first index whose element satisfies `isPast`, which must be false and then true along the collection.
  @inlinable package func partitionPoint(_ isPast: (Element) -> Bool) -> Int {
    var (low, high) = (startIndex, endIndex)
    while low < high {
      let middle = (low + high) / 2
      if isPast(self[middle]) { high = middle } else { low = middle + 1 }
    }
    return low
  }
}
