/// Bytes that have arrived and aren't yet parsed.
struct ByteQueue {
  private var storage: [UInt8] = []
  private var start = 0
  /// How many bytes at the front are known to hold no line feed.
  private var searched = 0

  var count: Int { storage.count - start }

  subscript(offset: Int) -> UInt8 { storage[start + offset] }

  mutating func append(_ bytes: ArraySlice<UInt8>) {
    if start > 0, start >= count {
      // The room that one large body took isn't kept.
      storage = Array(storage[start...])
      start = 0
    }
    storage += bytes
  }

  mutating func take(_ length: Int) -> ArraySlice<UInt8> {
    start += length
    searched = 0
    return storage[(start - length)..<start]
  }

  /// The length of the first line with its line feed, if all of it is there.
  mutating func lineLength() -> Int? {
    guard let feed = storage[(start + searched)...].firstIndex(of: UInt8(ascii: "\n")) else {
      searched = count
      return nil
    }
    return feed + 1 - start
  }
}
