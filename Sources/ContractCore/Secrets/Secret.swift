import ContractBase

/// A credential, a header's value or part of one, and the ways in which a server may echo it.
struct Secret: Sendable {
  static var shortLimit: Int { 8 }

  let bytes: [UInt8]

  private static let entities: [(text: [UInt8], byte: UInt8)] = [
    ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("+", " "),
  ].map { (text: String, byte: Unicode.Scalar) in (Array(text.utf8), UInt8(ascii: byte)) }

  /// A short value, such as "1", is likelier to be there by chance.
  var isShort: Bool { bytes.count < Self.shortLimit }

  /// Where an echo that starts at `start` ends. It may be in any case, encoded, or cut short with an ellipsis.
  func endOfEcho(in text: [UInt8], at start: Int) -> Int? {
    guard Self.startsEscape(text[start]) || text[start].lowercased == bytes[0].lowercased else { return nil }
    var ends: Set = [start]
    var cut: Int?
    for (index, byte) in bytes.enumerated() {
      if index >= 3 { cut = ends.compactMap { Self.ellipsis(in: text, at: $0) }.max() ?? cut }
      ends = Set(
        ends.flatMap { offset in Self.readings(of: text, at: offset).filter { matches($0.byte, byte) }.map(\.end) })
      if ends.isEmpty { return cut }
    }
    guard let end = ends.max(), isShort else { return ends.max() }
    let touchesWord = (start > 0 && text[start - 1].continuesName) || (end < text.count && text[end].continuesName)
    return touchesWord ? nil : end
  }

  private func matches(_ found: UInt8, _ byte: UInt8) -> Bool {
    isShort ? found == byte : found.lowercased == byte.lowercased
  }

  private static func startsEscape(_ byte: UInt8) -> Bool { byte == "%" || byte == "\\" || byte == "&" || byte == "+" }

  /// The cut may have fallen inside an escape.
  private static func ellipsis(in text: [UInt8], at offset: Int) -> Int? {
    let reach = offset < text.count && startsEscape(text[offset]) ? 5 : 0
    return (offset...offset + reach).first { text.has("…".utf8, at: $0) || text.has("...".utf8, at: $0) }
  }

  /// Each byte that the text at `offset` may stand for: as it is, or by the escapes of URLs, JSON and HTML.
  private static func readings(of text: [UInt8], at offset: Int) -> [(byte: UInt8, end: Int)] {
    guard offset < text.count else { return [] }
    var readings = [(byte: text[offset], end: offset + 1)]
    guard startsEscape(text[offset]) else { return readings }
    for (opening, radix, closing) in [
      ("%", 16, ""), ("%25", 16, ""), ("\\u00", 16, ""), ("\\\\u00", 16, ""), ("&#x", 16, ";"), ("&#", 10, ";"),
    ]
    where text.has(opening.utf8, at: offset) {
      let digits = text[(offset + opening.utf8.count)...].prefix(closing.isEmpty ? 2 : 4).prefix { $0 != ";" }
      if let byte = UInt8(digits.text, radix: radix) {
        readings.append((byte, min(digits.endIndex + closing.count, text.count)))
      }
    }
    for entity in entities where text.has(entity.text, at: offset) {
      readings.append((entity.byte, offset + entity.text.count))
    }
    // JSON that is quoted in JSON has its backslashes doubled.
    let backslashes = text[offset...].prefix(3).prefix { $0 == "\\" }
    for index in backslashes.indices where index + 1 < text.count { readings.append((text[index + 1], index + 2)) }
    return readings
  }
}
