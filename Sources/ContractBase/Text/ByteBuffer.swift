/// Bytes that are written a few at a time. An array would check for each few that nobody else holds it.
struct ByteBuffer: ~Copyable {
  private var base: UnsafeMutablePointer<UInt8>
  private var capacity = 1000
  private var count = 0

  init() { base = .allocate(capacity: capacity) }

  deinit { base.deallocate() }

  var bytes: [UInt8] { Array(UnsafeBufferPointer(start: base, count: count)) }
  var text: String { String(decoding: UnsafeBufferPointer(start: base, count: count), as: UTF8.self) }

  mutating func append(_ byte: UInt8) {
    if count == capacity { grow(by: 1) }
    base[count] = byte
    count &+= 1
  }

  mutating func append(_ text: ByteView, from start: Int, to end: Int) {
    precondition(0 <= start && start <= end && end <= text.count)
    if end - start > capacity - count { grow(by: end - start) }
    (base + count).update(from: text.base + start, count: end - start)
    count &+= end - start
  }

  mutating func append(_ text: String) { ByteView.of(text) { append($0, from: 0, to: $0.count) } }

  private mutating func grow(by needed: Int) {
    capacity = max(capacity * 2, count + needed)
    let larger = UnsafeMutablePointer<UInt8>.allocate(capacity: capacity)
    larger.update(from: base, count: count)
    base.deallocate()
    base = larger
  }
}
