#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#else
  import Musl
#endif

/// One thread's note of the lasting names that it has met, so that to meet one again takes no lock.
package struct NameCache {
  private static var capacity: Int { 1 << 14 }
  private static let key = {
    var key = pthread_key_t()
    pthread_key_create(&key, nil)
    return key
  }()

  private let records: UnsafeMutablePointer<NameTable.Record?>

  static var current: NameCache? {
    pthread_getspecific(key).map { NameCache(records: $0.assumingMemoryBound(to: NameTable.Record?.self)) }
  }

  /// Gives this thread one for the length of `work`. A server's many threads are better off with none.
  package static func use<Output>(for work: () -> Output) -> Output {
    guard current == nil else { return work() }
    let records = calloc(capacity, MemoryLayout<NameTable.Record?>.stride)
    pthread_setspecific(key, records)
    defer {
      pthread_setspecific(key, nil)
      free(records)
    }
    return work()
  }

  @inline(__always) func record(of spelling: NameTable.Spelling) -> UnsafeRawPointer? {
    records[spelling.hash & (Self.capacity &- 1)].flatMap { spelling.isHeld(by: $0) ? UnsafeRawPointer($0) : nil }
  }

  func add(_ record: UnsafeRawPointer) {
    let record = NameTable.Record(mutating: record.assumingMemoryBound(to: NameTable.Header.self))
    records[record.pointee.hash & (Self.capacity &- 1)] = record
  }
}
