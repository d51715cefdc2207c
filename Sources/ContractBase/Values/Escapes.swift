extension ByteView {
  /// Decodes the escape whose backslash is at `start`, returning its scalar and the offset after it.
  ///
  /// JSON and GraphQL share these, but for GraphQL's `\u{1F600}`. Half of a surrogate pair is no scalar: JSON
  /// allows one, which reads as U+FFFD, and GraphQL doesn't.
  package func escape(at start: Int, isGraphQL: Bool) -> (scalar: Unicode.Scalar, end: Int)? {
    switch self[start + 1] {
    case "\"", "\\", "/": return (Unicode.Scalar(self[start + 1]), start + 2)
    case "b": return ("\u{8}", start + 2)
    case "f": return ("\u{C}", start + 2)
    case "n": return ("\n", start + 2)
    case "r": return ("\r", start + 2)
    case "t": return ("\t", start + 2)
    case "u": break
    default: return nil
    }
    if isGraphQL, self[start + 2] == "{" {
      var (value, offset): (UInt32, Int) = (0, start + 3)
      while let digit = self[offset].hexValue, value <= 0x10FFFF, offset < start + 11 {
        (value, offset) = (value << 4 | digit, offset + 1)
      }
      guard offset > start + 3, self[offset] == "}", let scalar = Unicode.Scalar(value) else { return nil }
      return (scalar, offset + 1)
    }
    guard let unit = codeUnit(at: start) else { return nil }
    if let scalar = Unicode.Scalar(unit) { return (scalar, start + 6) }
    if unit < 0xDC00, let trail = codeUnit(at: start + 6), (0xDC00...0xDFFF).contains(trail),
      let scalar = Unicode.Scalar(0x10000 + (unit - 0xD800) << 10 + (trail - 0xDC00))
    {
      return (scalar, start + 12)
    }
    return isGraphQL ? nil : ("\u{FFFD}", start + 6)
  }

  private func codeUnit(at start: Int) -> UInt32? {
    self[start] == "\\" && self[start + 1] == "u" ? hexNumber(from: start + 2, to: start + 6) : nil
  }

  /// The value of up to 8 hexadecimal digits.
  private func hexNumber(from start: Int, to end: Int) -> UInt32? {
    var value: UInt32 = 0
    for offset in start..<end {
      guard let digit = self[offset].hexValue else { return nil }
      value = value << 4 | digit
    }
    return value
  }

  /// The text between two offsets, whose escapes are known to be valid.
  package func unescaped(from start: Int, to end: Int, isGraphQL: Bool) -> String {
    guard endOfPlainText(from: start) < end else { return string(from: start, to: end) }
    var output = ByteBuffer()
    var offset = start
    while offset < end {
      let stop = ByteView(base: base, count: end).next(UInt8(ascii: "\\"), from: offset)
      output.append(self, from: offset, to: stop)
      guard stop < end, let (scalar, next) = escape(at: stop, isGraphQL: isGraphQL) else { break }
      UTF8.encode(scalar) { output.append($0) }
      offset = next
    }
    return output.text
  }

  /// Scans a number, which JSON and GraphQL spell alike. When it isn't valid, `end` is where it goes wrong.
  package func number(at start: Int) -> (end: Int, isValid: Bool) {
    let whole = self[start] == "-" ? start + 1 : start
    var offset = endOfDigits(from: whole)
    if offset == whole { return (whole, false) }
    if self[whole] == "0", offset > whole + 1 { return (whole + 1, false) }
    if self[offset] == "." {
      guard self[offset + 1].isDigit else { return (offset + 1, false) }
      offset = endOfDigits(from: offset + 1)
    }
    if self[offset] | 0x20 == "e" {
      offset += self[offset + 1] == "+" || self[offset + 1] == "-" ? 2 : 1
      guard self[offset].isDigit else { return (offset, false) }
      offset = endOfDigits(from: offset)
    }
    return (offset, self[offset] != "." && !self[offset].startsName)
  }

  /// The character at `offset`, as a message names it.
  package func character(at offset: Int) -> String {
    guard offset < count else { return "the end of the text" }
    let value = string(from: offset, to: Swift.min(offset + 4, count)).unicodeScalars.first ?? "\u{FFFD}"
    if value.value > 0x20, value.value < 0x7F { return "'\(value)'" }
    if self[offset].isLineBreak { return "the end of the line" }
    let hex = String(value.value, radix: 16, uppercase: true)
    let code = "U+" + String(repeating: "0", count: Swift.max(0, 4 - hex.utf8.count)) + hex
    return (0x2018...0x201D).contains(value.value) ? "the curly quote \(value) (\(code))" : code
  }
}
