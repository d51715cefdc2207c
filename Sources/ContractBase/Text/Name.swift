#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#else
  import Musl
#endif

/// An interned GraphQL name or object key: one word, compared by identity, with no reference counting.
///
/// Each distinct spelling is stored once. It lives as long as the process, unless it was only ever read under a
/// `NameLease`.
@usableFromInline
package struct Name: Hashable, Comparable, CustomStringConvertible, @unchecked Sendable {
  /// A `NameTable.Header`, then the bytes.
  @usableFromInline let record: UnsafeRawPointer

  package init(_ text: String) { self.init(text, under: nil) }

  package init(_ text: String, under lease: NameLease?) {
    var text = text
    self = text.withUTF8 { Name(utf8: $0.baseAddress, count: $0.count, under: lease) }
  }

  package init(utf8: UnsafePointer<UInt8>?, count: Int, under lease: NameLease? = nil) {
    let spelling = NameTable.Spelling(utf8: utf8, count: count)
    let cache = NameCache.current
    if let known = cache?.record(of: spelling) {
      record = known
      return
    }
    let (record, isLeased) = NameTable.shard(for: spelling.hash).intern(spelling, leasing: lease != nil)
    self.record = record
    if isLeased { lease?.add(self) } else { cache?.add(record) }
  }

  /// The name that a schema or a file may have. To look for one stores nothing.
  package init?(known text: String) {
    var text = text
    let found = text.withUTF8 {
      let spelling = NameTable.Spelling(utf8: $0.baseAddress, count: $0.count)
      return NameCache.current?.record(of: spelling) ?? NameTable.shard(for: spelling.hash).lastingRecord(of: spelling)
    }
    guard let found else { return nil }
    record = found
  }

  /// A hash of the spelling that is stable within this process.
  @inlinable package var fingerprint: Int { record.assumingMemoryBound(to: Int.self).pointee }

  /// What tells it from every other name.
  var identity: Int { Int(bitPattern: record) }

  private var bytes: UnsafeBufferPointer<UInt8> {
    let count = Int(record.assumingMemoryBound(to: NameTable.Header.self).pointee.count)
    return UnsafeBufferPointer(start: (record + 16).assumingMemoryBound(to: UInt8.self), count: count)
  }

  @usableFromInline package var description: String { String(decoding: bytes, as: UTF8.self) }
  /// The spelling's bytes, which last as long as the name.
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

/// Keeps the new names of one request's text, and frees them when it goes, so that a server's memory stays level.
///
/// Whatever holds such a name must hold its lease too, as a tree does through its `Source`.
package final class NameLease: Sendable {
  private let names = Locked<[Name]>([])

  package init() {}

  fileprivate func add(_ name: Name) { names.withLock { $0.append(name) } }

  deinit {
    for name in names.withLock({ $0 }) { NameTable.shard(for: name.fingerprint).release(name.record) }
  }
}
