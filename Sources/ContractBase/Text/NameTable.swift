#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#else
  import Musl
#endif

/// One of 64 open-addressed sets of spellings, so that threads seldom wait for each other.
struct NameTable {
  /// What stands ahead of a spelling's bytes. It is 16 bytes long.
  struct Header {
    let hash: Int
    let count: Int32
    /// How many holds it has, or `lasting`.
    var holds: Int32
  }

  struct Spelling {
    let utf8: UnsafePointer<UInt8>?
    let count: Int
    let hash: Int

    @inline(__always) init(utf8: UnsafePointer<UInt8>?, count: Int) {
      var hash = NameTable.seed
      if let utf8 {
        var offset = 0
        while offset &+ 8 < count {
          hash = (hash ^ (UnsafeRawPointer(utf8) + offset).loadUnaligned(as: Int.self)) &* 0x2545_F491_4F6C_DD1D
          hash ^= hash &>> 29
          offset &+= 8
        }
        hash = (hash ^ Self.tail(of: utf8, count: count)) &* 0x2545_F491_4F6C_DD1D &+ count
      }
      hash = (hash ^ (hash &>> 29)) &* 0x2545_F491_4F6C_DD1D
      self.hash = hash ^ (hash &>> 32)
      self.utf8 = utf8
      self.count = count
    }

    /// The last bytes, as far as fit a word. Reads that overlap need no loop.
    @inline(__always) private static func tail(of utf8: UnsafePointer<UInt8>, count: Int) -> Int {
      let start = UnsafeRawPointer(utf8)
      if count >= 8 { return (start + count - 8).loadUnaligned(as: Int.self) }
      if count >= 4 {
        let first = start.loadUnaligned(as: UInt32.self)
        let last = (start + count - 4).loadUnaligned(as: UInt32.self)
        return Int(first) &<< 32 | Int(last)
      }
      return count == 0 ? 0 : Int(utf8[0]) &<< 16 | Int(utf8[count / 2]) &<< 8 | Int(utf8[count - 1])
    }

    @inline(__always) func isHeld(by record: Record) -> Bool {
      record.pointee.hash == hash && record.pointee.count == count
        && utf8.map { memcmp(record + 1, $0, count) } ?? 0 == 0
    }
  }

  typealias Record = UnsafeMutablePointer<Header>

  private struct Slots {
    var records: UnsafeMutablePointer<Record?>
    var mask: Int
    var used = 0

    init(capacity: Int) {
      records = .allocate(capacity: capacity)
      records.initialize(repeating: nil, count: capacity)
      mask = capacity - 1
    }

    /// The slot that has the spelling, or else the empty one where it belongs.
    @inline(__always) func slot(of spelling: Spelling) -> Int {
      var slot = spelling.hash & mask
      while let known = records[slot], !spelling.isHeld(by: known) { slot = (slot &+ 1) & mask }
      return slot
    }

    func place(_ record: Record) {
      var slot = record.pointee.hash & mask
      while records[slot] != nil { slot = (slot + 1) & mask }
      records[slot] = record
    }

    mutating func grow() {
      var larger = Slots(capacity: (mask + 1) * 4)
      larger.used = used
      for slot in 0...mask { if let record = records[slot] { larger.place(record) } }
      records.deallocate()
      self = larger
    }

    /// Those that follow it are placed again, since a search stops at the first gap.
    mutating func remove(_ record: Record) {
      var slot = record.pointee.hash & mask
      while records[slot] != record { slot = (slot + 1) & mask }
      records[slot] = nil
      used -= 1
      slot = (slot + 1) & mask
      while let follower = records[slot] {
        records[slot] = nil
        place(follower)
        slot = (slot + 1) & mask
      }
    }
  }

  private static var lasting: Int32 { .max }
  private static let seed = Int.random(in: .min ... .max)
  nonisolated(unsafe) private static let shards: UnsafeMutablePointer<NameTable> = {
    let shards = UnsafeMutablePointer<NameTable>.allocate(capacity: 64)
    for index in 0..<64 { (shards + index).initialize(to: NameTable()) }
    return shards
  }()

  private let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)
  private let slots: UnsafeMutablePointer<Slots> = .allocate(capacity: 1)

  private init() {
    pthread_mutex_init(mutex, nil)
    slots.initialize(to: Slots(capacity: 256))
  }

  private static var recentCount: Int { 4096 }
  private static let recentKey: pthread_key_t = {
    var key = pthread_key_t()
    pthread_key_create(&key) { free($0) }
    return key
  }()

  /// Where this thread keeps the last lasting record that it met of that hash. To find one there takes no lock.
  @inline(__always) static func recent(for hash: Int) -> UnsafeMutablePointer<Record?> {
    let records = pthread_getspecific(recentKey) ?? makeRecentRecords()
    return records.assumingMemoryBound(to: Record?.self) + ((hash &>> 20) & (recentCount &- 1))
  }

  private static func makeRecentRecords() -> UnsafeMutableRawPointer {
    guard let records = calloc(recentCount, MemoryLayout<Record?>.stride) else { fatalError("out of memory") }
    pthread_setspecific(recentKey, records)
    return records
  }

  static func shard(for hash: Int) -> NameTable { shards[(hash &>> 56) & 63] }

  /// A record must be released once for each time that this says it is held.
  func intern(_ spelling: Spelling, isTransient: Bool) -> (record: UnsafeRawPointer, isHeld: Bool) {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    let slot = slots.pointee.slot(of: spelling)
    let record = slots.pointee.records[slot] ?? add(spelling, at: slot)
    if record.pointee.holds != Self.lasting {
      record.pointee.holds = isTransient ? record.pointee.holds + 1 : Self.lasting
    }
    return (UnsafeRawPointer(record), record.pointee.holds != Self.lasting)
  }

  func lastingRecord(of spelling: Spelling) -> UnsafeRawPointer? {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    let record = slots.pointee.records[slots.pointee.slot(of: spelling)]
    return record?.pointee.holds == Self.lasting ? UnsafeRawPointer(record) : nil
  }

  func release(_ pointer: UnsafeRawPointer) {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    let record = Record(mutating: pointer.assumingMemoryBound(to: Header.self))
    guard record.pointee.holds != Self.lasting else { return }
    record.pointee.holds -= 1
    guard record.pointee.holds == 0 else { return }
    slots.pointee.remove(record)
    record.deallocate()
  }

  private func add(_ spelling: Spelling, at slot: Int) -> Record {
    let memory = UnsafeMutableRawPointer.allocate(byteCount: 16 + spelling.count, alignment: 8)
    let record = memory.bindMemory(to: Header.self, capacity: 1)
    record.initialize(to: Header(hash: spelling.hash, count: Int32(spelling.count), holds: 0))
    if let utf8 = spelling.utf8 { (memory + 16).copyMemory(from: utf8, byteCount: spelling.count) }
    slots.pointee.records[slot] = record
    slots.pointee.used += 1
    if slots.pointee.used * 2 > slots.pointee.mask { slots.pointee.grow() }
    return record
  }
}
