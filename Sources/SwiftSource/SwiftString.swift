import ContractBase

/// A string literal of Swift: plain, multi-line, raw, or both of those.
package struct SwiftString: Sendable {
  /// A stretch of the literal, and what it adds to the value.
  enum Piece {
    case text(Span)
    case escape([UInt8], Span)
    /// All of `\(...)`, and the expression inside.
    case interpolation(Span, expression: Span)
  }

  let hashes: Int
  var isMultiline = false
  package internal(set) var span = Span.none
  /// What lies between the quotes. For a multi-line literal, it starts at the first line break.
  var content = Span.none
  var interpolations: [Span] = []

  /// The white space before the closing quotes, which every line of a multi-line literal loses.
  private func margin(in bytes: [UInt8]) -> ArraySlice<UInt8> {
    let start = bytes[content.range].lastIndex { !$0.isBlank }.map { $0 + 1 } ?? content.end
    return bytes[(isMultiline ? start : content.end)..<content.end]
  }

  private static func endOfLineBreak(at offset: Int, in bytes: [UInt8]) -> Int {
    offset + (bytes.has("\r\n".utf8, at: offset) ? 2 : 1)
  }

  /// What the escape at `start` stands for, and where it ends. One that joins two lines ends before the line break.
  func escape(at start: Int, in bytes: [UInt8]) -> (value: [UInt8], end: Int)? {
    let letter = start + 1 + hashes
    guard letter < bytes.count else { return nil }
    switch bytes[letter] {
    case "\\", "\"", "'": return ([bytes[letter]], letter + 1)
    case "n": return ([UInt8(ascii: "\n")], letter + 1)
    case "r": return ([UInt8(ascii: "\r")], letter + 1)
    case "t": return ([UInt8(ascii: "\t")], letter + 1)
    case "0": return ([0], letter + 1)
    case "u":
      let digits = bytes[(letter + 1)...].dropFirst().prefix(8).prefix { $0.hexValue != nil }
      guard bytes.has("{".utf8, at: letter + 1), bytes.has("}".utf8, at: digits.endIndex),
        let scalar = UInt32(digits.text, radix: 16).flatMap(Unicode.Scalar.init)
      else { return nil }
      return (Array(String(scalar).utf8), digits.endIndex + 1)
    default:
      guard isMultiline, let end = bytes[letter...].firstIndex(where: { !$0.isBlank }), bytes[end].isLineBreak else {
        return nil
      }
      return ([], end)
    }
  }

  /// The literal's value, piece by piece. `bytes` are its file's.
  func pieces(in bytes: [UInt8]) -> [Piece] {
    let margin = margin(in: bytes)
    let marker = Array("\\".utf8) + Array(repeating: UInt8(ascii: "#"), count: hashes)
    var pieces: [Piece] = []
    var holes = interpolations[...]
    var offset = content.start
    // The first line break isn't part of the value, nor is the last, nor one that is escaped.
    var dropsLineBreak = isMultiline
    while offset < margin.startIndex {
      var end: Int
      if isMultiline, bytes[offset].isLineBreak {
        end = Self.endOfLineBreak(at: offset, in: bytes)
        if !dropsLineBreak, end < margin.startIndex { pieces.append(.escape([UInt8(ascii: "\n")], Span(offset, end))) }
        dropsLineBreak = false
        end += zip(bytes[end...], margin).prefix { $0 == $1 }.count
      } else if let hole = holes.first, hole.start == offset {
        pieces.append(.interpolation(hole, expression: Span(offset + marker.count + 1, hole.end - 1)))
        holes.removeFirst()
        end = hole.end
      } else if bytes.has(marker, at: offset), let escape = escape(at: offset, in: bytes) {
        end = escape.end
        dropsLineBreak = escape.value.isEmpty
        if !dropsLineBreak { pieces.append(.escape(escape.value, Span(offset, end))) }
      } else {
        end = bytes[(offset + 1)..<margin.startIndex].firstIndex { $0 == "\\" || $0.isLineBreak } ?? margin.startIndex
        pieces.append(.text(Span(offset, end)))
      }
      offset = end
    }
    return pieces
  }

  /// Whether a range of the file lies in the literal's own text, so that it can be replaced with no hole lost.
  package func isText(_ range: Range<Int>) -> Bool {
    content.start <= range.lowerBound && range.upperBound <= content.end
      && !interpolations.contains { $0.start < range.upperBound && range.lowerBound < $0.end }
  }

  /// Text as it must be written inside this literal.
  package func spelling(of text: [UInt8], in bytes: [UInt8]) -> [UInt8] {
    let hashes = Array(repeating: UInt8(ascii: "#"), count: hashes)
    let marker = Array("\\".utf8) + hashes
    let closing = Array((isMultiline ? "\"\"\"" : "\"").utf8) + hashes
    let lineBreak =
      isMultiline
      ? Array(bytes[content.start..<Self.endOfLineBreak(at: content.start, in: bytes)] + margin(in: bytes))
      : marker + "n".utf8
    return text.indices.flatMap { offset -> [UInt8] in
      if text[offset] == "\n" { return lineBreak }
      if text[offset] == "\r" { return marker + "r".utf8 }
      if text[offset] == "\t", !isMultiline { return marker + "t".utf8 }
      return (text.has(marker, at: offset) || text.has(closing, at: offset) ? marker : []) + [text[offset]]
    }
  }
}
