#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#else
  import Musl
#endif

/// An interned GraphQL name or object key, compared by identity. Each distinct spelling is stored once.
@usableFromInline
package struct Name: Hashable, Comparable, CustomStringConvertible, @unchecked Sendable {
  /// How long a spelling that is new stays stored.
  package enum Lifetime: Sendable {
    /// As long as the process, so that copying the name counts no references.
    case permanent
    /// As long as any name has it, so that a server's memory stays level whatever its clients send.
    case transient
  }

  /// Keeps a transient spelling stored.
  @usableFromInline final class Hold {
    private let record: UnsafeRawPointer

    init(of record: UnsafeRawPointer) { self.record = record }

    deinit { NameTable.shard(for: record.load(as: Int.self)).release(record) }
  }

  /// A name's bytes, which it keeps stored.
  @usableFromInline package struct UTF8View: RandomAccessCollection {
    @usableFromInline let name: Name
    @usableFromInline package let endIndex: Int

    @inlinable package var startIndex: Int { 0 }

    @inlinable package subscript(position: Int) -> UInt8 {
      precondition(position >= 0 && position < endIndex)
      defer { withExtendedLifetime(name.hold) {} }
      return name.record.load(fromByteOffset: 16 &+ position, as: UInt8.self)
    }
  }

  /// A `NameTable.Header`, then the bytes. Whatever reads through it must keep `hold` until it is done.
  @usableFromInline let record: UnsafeRawPointer
  /// Nil if the spelling is permanent.
  @usableFromInline let hold: Hold?

  package init(_ text: String) { self.init(text, lifetime: .permanent) }

  package init(_ text: String, lifetime: Lifetime) {
    var text = text
    self = text.withUTF8 { Name(utf8: $0.baseAddress, count: $0.count, lifetime: lifetime) }
  }

  package init(utf8: UnsafePointer<UInt8>?, count: Int, lifetime: Lifetime = .permanent) {
    let spelling = NameTable.Spelling(utf8: utf8, count: count)
    let recent = NameTable.recent(for: spelling.hash)
    if let known = recent.pointee, spelling.isHeld(by: known) {
      (record, hold) = (UnsafeRawPointer(known), nil)
      return
    }
    let (record, isHeld) = NameTable.shard(for: spelling.hash).intern(spelling, isTransient: lifetime == .transient)
    if !isHeld { recent.pointee = NameTable.Record(mutating: record.assumingMemoryBound(to: NameTable.Header.self)) }
    self.record = record
    hold = isHeld ? Hold(of: record) : nil
  }

  /// The name that a schema or a file may have. To look for one stores nothing.
  package init?(known text: String) {
    var text = text
    let found = text.withUTF8 {
      let spelling = NameTable.Spelling(utf8: $0.baseAddress, count: $0.count)
      return NameTable.shard(for: spelling.hash).lastingRecord(of: spelling)
    }
    guard let found else { return nil }
    record = found
    hold = nil
  }

  /// A hash of the spelling that is stable within this process.
  @inlinable package var fingerprint: Int { withExtendedLifetime(hold) { record.load(as: Int.self) } }

  /// What tells it from every other name.
  var identity: Int { Int(bitPattern: record) }

  /// Lends the spelling's bytes.
  @inline(__always) func withBytes<Output>(_ body: (UnsafeBufferPointer<UInt8>) -> Output) -> Output {
    defer { withExtendedLifetime(hold) {} }
    let count = Int(record.assumingMemoryBound(to: NameTable.Header.self).pointee.count)
    return body(UnsafeBufferPointer(start: (record + 16).assumingMemoryBound(to: UInt8.self), count: count))
  }

  @usableFromInline package var description: String { withBytes { String(decoding: $0, as: UTF8.self) } }
  package var utf8: UTF8View { UTF8View(name: self, endIndex: withBytes { $0.count }) }

  package func isSpelled(_ text: String) -> Bool {
    withBytes { bytes in
      bytes.count == text.utf8.count && text.withCString { memcmp(record + 16, $0, bytes.count) == 0 }
    }
  }

  package func hasByte(_ character: Unicode.Scalar) -> Bool {
    withBytes { memchr(record + 16, Int32(character.value), $0.count) != nil }
  }

  /// Whether the name starts with two underscores, which GraphQL keeps for introspection.
  package var isReserved: Bool { withBytes { $0.count >= 2 && $0[0] == "_" && $0[1] == "_" } }
  package var isGraphQLName: Bool { withBytes { $0.first?.startsName == true && $0.allSatisfy(\.continuesName) } }

  @inlinable package static func == (left: Name, right: Name) -> Bool {
    Int(bitPattern: left.record) == Int(bitPattern: right.record)
  }
  @inlinable package func hash(into hasher: inout Hasher) { hasher.combine(record) }

  @usableFromInline package static func < (left: Name, right: Name) -> Bool {
    left.withBytes { first in
      right.withBytes { second in
        let order = memcmp(left.record + 16, right.record + 16, min(first.count, second.count))
        return order == 0 ? first.count < second.count : order < 0
      }
    }
  }
}
