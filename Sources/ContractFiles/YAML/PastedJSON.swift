import ContractBase

/// A copy of a YAML file with the JSON that libyaml 0.2.5 rejects rewritten, byte for byte, so positions stay true.
///
/// `\ud83d\ude00` becomes `\U0001F600\0`, and tabs before a bracket at the start of a line become spaces.
struct PastedJSON {
  private(set) var bytes: [UInt8]
  private let original: [UInt8]
  private var pairs: [Int] = []

  /// Nil when there is nothing to rewrite.
  init?(_ text: [UInt8]) {
    bytes = text
    original = text
    var offset = 0
    var lineStart: Int? = 0
    while offset < text.count {
      let byte = text[offset]
      if let start = lineStart, byte == "}" || byte == "]" || (start == 0 && (byte == "{" || byte == "[")) {
        for index in start..<offset { bytes[index] = UInt8(ascii: " ") }
      }
      lineStart = byte.isLineBreak ? offset + 1 : byte.isBlank ? lineStart : nil
      if byte == "\\", let scalar = Self.pair(in: text, at: offset) {
        let hex = String(scalar.value, radix: 16, uppercase: true)
        bytes.replaceSubrange(
          offset..<offset + 12, with: ("\\U" + String(repeating: "0", count: 8 - hex.count) + hex + "\\0").utf8)
        pairs.append(offset)
        offset += 12
      } else {
        offset += byte == "\\" && text.has("\\".utf8, at: offset + 1) ? 2 : 1
      }
    }
    if bytes == original { return nil }
  }

  private static func pair(in text: [UInt8], at offset: Int) -> Unicode.Scalar? {
    guard offset + 12 <= text.count, text.has("\\u".utf8, at: offset), text.has("\\u".utf8, at: offset + 6),
      let lead = UInt32(text[offset + 2..<offset + 6].text, radix: 16), (0xD800..<0xDC00).contains(lead),
      let trail = UInt32(text[offset + 8..<offset + 12].text, radix: 16), (0xDC00..<0xE000).contains(trail)
    else { return nil }
    return Unicode.Scalar(0x10000 + (lead - 0xD800) << 10 + (trail - 0xDC00))
  }

  /// A scalar's text as it would be had libyaml read the original.
  func restored(_ text: String, span: Span, isDoubleQuoted: Bool) -> String {
    let inside = pairs[pairs.partitionPoint { $0 >= span.start }..<pairs.partitionPoint { $0 >= span.end }]
    guard !inside.isEmpty else { return text }
    let parsed = Array(text.utf8)
    var result: [UInt8] = []
    var next = 0
    for offset in inside {
      let character = Self.pair(in: original, at: offset).map { Array(String($0).utf8) } ?? []
      let stand = isDoubleQuoted ? character + [0] : Array(bytes[offset..<offset + 12])
      guard let found = parsed.offset(of: stand, from: next) else { continue }
      result += parsed[next..<found]
      result += isDoubleQuoted ? character[...] : original[offset...].prefix(12)
      next = found + stand.count
    }
    return (result + parsed[next...]).text
  }
}
