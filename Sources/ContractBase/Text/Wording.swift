/// "1 file", "2 files".
package func counted(_ count: Int, _ noun: String) -> String {
  "\(count) \(noun)\(count == 1 ? "" : "s")"
}

/// "a, b or c", cut short past `limit` items.
package func listed(_ items: [some CustomStringConvertible], _ conjunction: String = "or", limit: Int = 8) -> String {
  var words = items.prefix(limit).map(\.description)
  if items.count > limit { words.append("\(items.count - limit) more") }
  guard words.count > 1, let last = words.popLast() else { return words.first ?? "nothing" }
  return "\(words.joined(separator: ", ")) \(conjunction) \(last)"
}

extension String {
  /// The text cut to `limit` Unicode scalars, with an ellipsis if anything was cut.
  package func shortened(to limit: Int = 60) -> String {
    guard utf8.count > limit else { return self }
    let head = unicodeScalars.prefix(limit)
    return head.endIndex == endIndex ? self : String(head) + "…"
  }

  /// The words of a name or a sentence: `avatarURLString` has avatar, url and string.
  package var lowercasedWords: [String] {
    let bytes = Array(utf8)
    var words: [[UInt8]] = [[]]
    for (offset, byte) in bytes.enumerated() {
      let isAfterCapital = offset > 0 && bytes[offset - 1].isUppercase
      let isBeforeSmall = offset + 1 < bytes.count && bytes[offset + 1].isLetter && !bytes[offset + 1].isUppercase
      if !(byte.isLetter || byte.isDigit)
        || (byte.isUppercase && (!isAfterCapital || (isBeforeSmall && offset + 2 < bytes.count)))
      {
        words.append([])
      }
      if byte.isLetter || byte.isDigit { words[words.count - 1].append(byte.lowercased) }
    }
    return words.filter { !$0.isEmpty }.map(\.text)
  }

  /// The text as one word of a shell's command.
  package var shellQuoted: String {
    guard !utf8.allSatisfy({ $0.continuesName || "./:-".utf8.contains($0) }) else { return self }
    return "'" + split(separator: "'", omittingEmptySubsequences: false).joined(separator: "'\\''") + "'"
  }

  /// The text without ASCII white space at either end.
  package var trimmed: String {
    guard let first = utf8.firstIndex(where: { !$0.isWhitespace }),
      let last = utf8.lastIndex(where: { !$0.isWhitespace })
    else { return "" }
    return utf8[first...last].text
  }

  /// The text with control characters and direction overrides spelled out, so that it can't drive a terminal.
  package var printable: String {
    guard ByteView.of(self, { $0.endOfPlainASCII(from: 0) < $0.count }), unicodeScalars.contains(where: \.isControl)
    else { return self }
    var result = ""
    for scalar in unicodeScalars {
      switch scalar {
      case "\n": result += "\\n"
      case "\r": result += "\\r"
      case "\t": result += "\\t"
      case _ where scalar.isControl: result += "\\u{\(String(scalar.value, radix: 16, uppercase: true))}"
      default: result.unicodeScalars.append(scalar)
      }
    }
    return result
  }
}

extension Unicode.Scalar {
  fileprivate var isControl: Bool {
    switch value {
    case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069, 0xFFFE, 0xFFFF: true
    default: false
    }
  }
}
