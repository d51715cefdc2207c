#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#else
  import Musl
#endif

/// Borrowed bytes that read as 0 past their end, so that scanners need no bounds checks of their own.
///
/// The loops use bare pointers because app tests run them in debug builds, where collections are 20 times slower.
@usableFromInline
package struct ByteView {
  @usableFromInline let base: UnsafePointer<UInt8>
  @usableFromInline package let count: Int

  /// Lends a view of `bytes`. It must not outlive `body`.
  package static func of<Result>(_ bytes: [UInt8], _ body: (ByteView) throws -> Result) rethrows -> Result {
    try (bytes.isEmpty ? [0] : bytes).withUnsafeBufferPointer {
      try body(ByteView(base: $0.baseAddress.unsafelyUnwrapped, count: bytes.count))
    }
  }

  /// Lends a view of a string's UTF-8.
  package static func of<Result>(_ text: String, _ body: (ByteView) -> Result) -> Result {
    text.withCString {
      body(ByteView(base: UnsafeRawPointer($0).assumingMemoryBound(to: UInt8.self), count: text.utf8.count))
    }
  }

  @usableFromInline package subscript(offset: Int) -> UInt8 {
    @_transparent get { offset < count ? base[offset] : 0 }
  }

  package func prefix(_ length: Int) -> ByteView { ByteView(base: base, count: min(count, length)) }

  package func name(from start: Int, to end: Int, lifetime: Name.Lifetime) -> Name {
    Name(utf8: base + start, count: end - start, lifetime: lifetime)
  }

  package func string(from start: Int, to end: Int) -> String {
    String(decoding: UnsafeBufferPointer(start: base + start, count: end - start), as: UTF8.self)
  }

  package func endOfName(from start: Int) -> Int {
    var offset = start
    while offset < count, base[offset].continuesName { offset &+= 1 }
    return offset
  }

  func endOfDigits(from start: Int) -> Int {
    var offset = start
    while offset < count, base[offset].isDigit { offset &+= 1 }
    return offset
  }

  package func endOfWhitespace(from start: Int) -> Int {
    var offset = start
    while offset < count, base[offset].isWhitespace { offset &+= 1 }
    return offset
  }

  package func endOfLine(from start: Int) -> Int { next(0x0A, 0x0D, 0x0D, from: start) }

  /// The offset of the next `byte`, or the count.
  package func next(_ byte: UInt8, from start: Int) -> Int {
    guard start < count else { return start }
    return memchr(base + start, Int32(byte), count - start).map { UnsafeRawPointer($0) - UnsafeRawPointer(base) }
      ?? count
  }

  /// The offset of the next byte that is any of these, or the count.
  package func next(_ first: UInt8, _ second: UInt8, _ third: UInt8, from start: Int) -> Int {
    var offset = start
    while offset &+ 8 <= count {
      let word = word(at: offset).littleEndian
      let found =
        Self.matches(of: first, in: word) | Self.matches(of: second, in: word) | Self.matches(of: third, in: word)
      if found != 0 { return offset &+ found.trailingZeroBitCount &>> 3 }
      offset &+= 8
    }
    while offset < count, base[offset] != first, base[offset] != second, base[offset] != third { offset &+= 1 }
    return offset
  }

  /// A hash of the bytes between two offsets, taken a word at a time. Locks store it, so the way in which it is made
  /// must stay.
  package func checksum(from start: Int, to end: Int) -> UInt64 {
    var (offset, sum) = (start, UInt64(end &- start))
    func add(_ word: UInt64) {
      sum = (sum ^ word) &* 0x9E37_79B9_7F4A_7C15
      sum ^= sum &>> 32
    }
    while offset &+ 8 <= end {
      add(word(at: offset).littleEndian)
      offset &+= 8
    }
    add((offset..<end).reduce(0) { $0 &<< 8 | UInt64(base[$1]) })
    return sum
  }

  /// How many line feeds there are between two offsets, a multiple of 8 apart; nil if there is a carriage return.
  func lineFeeds(from start: Int, to end: Int) -> Int? {
    var (offset, feeds): (Int, UInt64) = (start, 0)
    while offset < end {
      if Self.matches(of: 0x0D, in: word(at: offset)) != 0 { return nil }
      feeds &+= (Self.matches(of: 0x0A, in: word(at: offset)) &>> 7 &* 0x0101_0101_0101_0101) &>> 56
      offset &+= 8
    }
    return Int(feeds)
  }

  /// The high bit of each byte of `word` that equals `byte`.
  @_transparent private static func matches(of byte: UInt8, in word: UInt64) -> UInt64 {
    let difference = word ^ (0x0101_0101_0101_0101 &* UInt64(truncatingIfNeeded: byte))
    let isNonZero = ((difference & 0x7F7F_7F7F_7F7F_7F7F) &+ 0x7F7F_7F7F_7F7F_7F7F) | difference
    return (isNonZero & 0x8080_8080_8080_8080) ^ 0x8080_8080_8080_8080
  }

  func endOfASCII(from start: Int) -> Int {
    var offset = start
    while offset &+ 8 <= count, word(at: offset) & 0x8080_8080_8080_8080 == 0 { offset &+= 8 }
    while offset < count, base[offset] < 0x80 { offset &+= 1 }
    return offset
  }

  @_transparent private func word(at offset: Int) -> UInt64 {
    (UnsafeRawPointer(base) + offset).loadUnaligned(as: UInt64.self)
  }

  /// The offset of the next quote, backslash or byte that isn't printable ASCII.
  package func endOfPlainASCII(from start: Int) -> Int {
    let ones: UInt64 = 0x0101_0101_0101_0101
    var offset = start
    while offset &+ 8 <= count {
      // A carry or a borrow can mark a byte wrongly only above one that is marked rightly.
      let word = word(at: offset).littleEndian
      let outside = (word | (word &+ ones) | (word &- ones &* 0x20)) & (ones &* 0x80)
      let found = outside | Self.matches(of: 0x22, in: word) | Self.matches(of: 0x5C, in: word)
      if found != 0 { return offset &+ found.trailingZeroBitCount &>> 3 }
      offset &+= 8
    }
    while offset < count, base[offset] &- 0x20 < 0x5F, base[offset] != 0x22, base[offset] != 0x5C { offset &+= 1 }
    return offset
  }

  /// The offset of the next quote, backslash or control character.
  package func endOfPlainText(from start: Int) -> Int {
    let ones: UInt64 = 0x0101_0101_0101_0101
    var offset = start
    while offset &+ 8 <= count {
      // Subtracting sets a byte's high bit exactly when that byte, or a lower one, is below the threshold.
      let word = word(at: offset).littleEndian
      let low = ((word ^ (ones &* 0x22)) &- ones) | ((word ^ (ones &* 0x5C)) &- ones) | (word &- ones &* 0x20)
      let found = low & (word ^ 0xFFFF_FFFF_FFFF_FFFF) & (ones &* 0x80)
      if found != 0 { return offset &+ found.trailingZeroBitCount &>> 3 }
      offset &+= 8
    }
    while offset < count, base[offset] != 0x22, base[offset] != 0x5C, base[offset] >= 0x20 { offset &+= 1 }
    return offset
  }
}

extension UInt8 {
  @_transparent @usableFromInline package var isDigit: Bool { self &- 0x30 < 10 }
  @_transparent @usableFromInline package var isLetter: Bool { (self | 0x20) &- 0x61 < 26 }
  @_transparent @usableFromInline package var startsName: Bool { isLetter || self == 0x5F }
  @_transparent @usableFromInline package var continuesName: Bool { startsName || isDigit }
  @_transparent @usableFromInline package var isLineBreak: Bool { self == 0x0A || self == 0x0D }
  @_transparent @usableFromInline package var isBlank: Bool { self == 0x20 || self == 0x09 }
  @_transparent @usableFromInline package var isWhitespace: Bool { isBlank || isLineBreak }
  /// Whether this byte follows the first one of a multi-byte UTF-8 sequence.
  @_transparent @usableFromInline package var isContinuation: Bool { self & 0xC0 == 0x80 }

  package var isUppercase: Bool { isLetter && lowercased != self }

  /// An ASCII letter in lower case; any other byte as it is.
  package var lowercased: UInt8 { isLetter ? self | 0x20 : self }

  package var hexValue: UInt32? {
    isDigit ? UInt32(self - 0x30) : (self | 0x20) &- 0x61 < 6 ? UInt32((self | 0x20) - 0x57) : nil
  }

  /// Lets code compare a byte with an ASCII character: `byte == "{"`.
  @_transparent @usableFromInline
  package static func == (byte: UInt8, character: Unicode.Scalar) -> Bool {
    byte == UInt8(truncatingIfNeeded: character.value)
  }

  @_transparent @usableFromInline
  package static func != (byte: UInt8, character: Unicode.Scalar) -> Bool { !(byte == character) }

  @_transparent @usableFromInline
  package static func ~= (character: Unicode.Scalar, byte: UInt8) -> Bool { byte == character }
}

extension Collection<UInt8> {
  /// These bytes as UTF-8 text.
  @inlinable package var text: String { String(decoding: self, as: UTF8.self) }

}

extension [UInt8] {
  @inlinable package func has(_ needle: some Collection<UInt8>, at offset: Int) -> Bool {
    offset >= 0 && offset <= count && self[offset...].starts(with: needle)
  }

  /// The first offset at or after `start` that has one of three ASCII characters, or the count.
  package func offset(of first: Unicode.Scalar, _ second: Unicode.Scalar, or third: Unicode.Scalar, from start: Int)
    -> Int
  {
    ByteView.of(self) {
      $0.next(UInt8(ascii: first), UInt8(ascii: second), UInt8(ascii: third), from: Swift.min(start, count))
    }
  }

  /// As `==`, which goes a byte at a time.
  package func isIdentical(with other: [UInt8]) -> Bool { count == other.count && memcmp(self, other, count) == 0 }

  /// FNV-1a, which unlike `hashValue` is the same in every process.
  package var stableHash: UInt64 { reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 } }

  package func contains(_ text: String) -> Bool { offset(of: Array(text.utf8)) != nil }

  /// The first offset at or after `start` where `needle` stands.
  package func offset(of needle: [UInt8], from start: Int = 0) -> Int? {
    guard !needle.isEmpty else { return nil }
    // Capitals are rare, so a search for one stops less often.
    let anchor = needle.lastIndex(where: \.isUppercase) ?? 0
    return ByteView.of(self) { bytes in
      var offset = bytes.next(needle[anchor], from: start + anchor) - anchor
      while offset &+ needle.count <= bytes.count {
        var matched = 0
        while matched < needle.count, bytes[offset &+ matched] == needle[matched] { matched &+= 1 }
        if matched == needle.count { return offset }
        offset = bytes.next(needle[anchor], from: offset &+ anchor &+ 1) &- anchor
      }
      return nil
    }
  }
}

extension [UInt8] {
  package var isASCII: Bool { ByteView.of(self) { $0.endOfASCII(from: 0) == count } }

  /// The offset of the first byte that isn't part of well-formed UTF-8.
  package var firstInvalidUTF8: Int? {
    ByteView.of(self) { bytes in
      var offset = bytes.endOfASCII(from: 0)
      while offset < count {
        var parser = UTF8.ForwardParser()
        var rest = self[offset...].makeIterator()
        guard case .valid(let scalar) = parser.parseScalar(from: &rest) else { return offset }
        offset = bytes.endOfASCII(from: offset + scalar.count)
      }
      return nil
    }
  }
}

extension String {
  /// Whether the text holds this ASCII character.
  package func hasByte(_ character: Unicode.Scalar) -> Bool {
    ByteView.of(self) { $0.next(UInt8(ascii: character), from: 0) < $0.count }
  }
}
