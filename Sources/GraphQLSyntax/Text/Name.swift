#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#else
  import Musl
#endif

/// An interned GraphQL name or object key: one word, compared by identity, with no reference counting.
///
/// Each distinct spelling is stored once and lives as long as the process.
@usableFromInline
package struct Name: Hashable, Comparable, CustomStringConvertible, @unchecked Sendable {
  /// A hash, a byte count, then the bytes.
  @usableFromInline let record: UnsafeRawPointer

  package init(_ text: String) {
    var text = text
    self = text.withUTF8 { Name(utf8: $0.baseAddress, count: $0.count) }
  }

  package init(utf8: UnsafePointer<UInt8>?, count: Int) {
    var hash = NameTable.seed
    if let utf8 {
      var offset = 0
      while offset &+ 8 <= count {
        hash = (hash ^ (UnsafeRawPointer(utf8) + offset).loadUnaligned(as: Int.self)) &* 0x2545_F491_4F6C_DD1D
        hash ^= hash &>> 29
        offset &+= 8
      }
      while offset < count {
        hash = (hash ^ Int(truncatingIfNeeded: utf8[offset])) &* 0x100_0000_01B3
        offset &+= 1
      }
    }
    hash = (hash ^ (hash &>> 29)) &* 0x2545_F491_4F6C_DD1D
    hash ^= hash &>> 32
    record = NameTable.shards[(hash &>> 56) & 63].record(for: utf8, count: count, hash: hash)
  }

  /// A hash of the spelling that is stable within this process.
  @inlinable package var fingerprint: Int { record.assumingMemoryBound(to: Int.self).pointee }

  private var bytes: UnsafeBufferPointer<UInt8> {
    let count = record.assumingMemoryBound(to: Int.self)[1]
    return UnsafeBufferPointer(start: (record + 16).assumingMemoryBound(to: UInt8.self), count: count)
  }

  @usableFromInline package var description: String { String(decoding: bytes, as: UTF8.self) }
  /// The spelling's bytes, which are never freed.
  package var utf8: UnsafeBufferPointer<UInt8> { bytes }

  package func isSpelled(_ text: String) -> Bool {
    bytes.count == text.utf8.count && text.withCString { memcmp(record + 16, $0, bytes.count) == 0 }
  }

  /// Whether the name starts with two underscores, which GraphQL keeps for introspection.
  package var isReserved: Bool { bytes.count >= 2 && bytes[0] == "_" && bytes[1] == "_" }
  package var isGraphQLName: Bool { bytes.first?.startsName == true && bytes.allSatisfy(\.continuesName) }

  @inlinable package static func == (left: Name, right: Name) -> Bool {
    Int(bitPattern: left.record) == Int(bitPattern: right.record)
  }
  @inlinable package func hash(into hasher: inout Hasher) { hasher.combine(record) }

  @usableFromInline package static func < (left: Name, right: Name) -> Bool {
    let order = memcmp(left.record + 16, right.record + 16, min(left.bytes.count, right.bytes.count))
    return order == 0 ? left.bytes.count < right.bytes.count : order < 0
  }
}

/// One of 64 open-addressed sets of spellings, so that threads seldom wait for each other.
private struct NameTable {
  static let seed = Int.random(in: .min ... .max)
  nonisolated(unsafe) static let shards: UnsafeMutablePointer<NameTable> = {
    let shards = UnsafeMutablePointer<NameTable>.allocate(capacity: 64)
    for index in 0..<64 { (shards + index).initialize(to: NameTable()) }
    return shards
  }()

  private struct Slots {
    var records: UnsafeMutablePointer<Int>
    var mask: Int
    var used = 0

    init(capacity: Int) {
      records = .allocate(capacity: capacity)
      records.initialize(repeating: 0, count: capacity)
      mask = capacity - 1
    }
  }

  private let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)
  private let slots: UnsafeMutablePointer<Slots> = .allocate(capacity: 1)

  private init() {
    pthread_mutex_init(mutex, nil)
    slots.initialize(to: Slots(capacity: 256))
  }

  func record(for utf8: UnsafePointer<UInt8>?, count: Int, hash: Int) -> UnsafeRawPointer {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    var slot = hash & slots.pointee.mask
    while let known = UnsafePointer<Int>(bitPattern: slots.pointee.records[slot]) {
      if known[0] == hash, known[1] == count {
        guard let utf8, memcmp(known + 2, utf8, count) != 0 else { return UnsafeRawPointer(known) }
      }
      slot = (slot &+ 1) & slots.pointee.mask
    }
    let record = UnsafeMutableRawPointer.allocate(byteCount: 16 + count, alignment: 8)
    let header = record.bindMemory(to: Int.self, capacity: 2)
    (header[0], header[1]) = (hash, count)
    if let utf8 { (record + 16).copyMemory(from: utf8, byteCount: count) }
    slots.pointee.records[slot] = Int(bitPattern: record)
    slots.pointee.used += 1
    if slots.pointee.used * 2 > slots.pointee.mask { grow() }
    return UnsafeRawPointer(record)
  }

  private func grow() {
    let old = slots.pointee
    var new = Slots(capacity: (old.mask + 1) * 4)
    new.used = old.used
    for index in 0...old.mask {
      guard let record = UnsafePointer<Int>(bitPattern: old.records[index]) else { continue }
      var slot = record[0] & new.mask
      while new.records[slot] != 0 { slot = (slot + 1) & new.mask }
      new.records[slot] = old.records[index]
    }
    old.records.deallocate()
    slots.pointee = new
  }
}
