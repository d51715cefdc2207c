import ContractBase

/// A text in which each line ends in its checksum, and the last line has that of them all. So an edit has a place.
///
/// Comments, blank lines and the white space around a line don't count, since a checkout may change them.
struct SealedText: Sendable {
  struct Line: Sendable {
    /// Without its checksum.
    let span: Span
    /// Equal for equal lines, in any file.
    let hash: UInt64
  }

  private static let end = "end"
  /// ` #` and four digits.
  private static let sealLength = 6

  let source: Source
  private(set) var lines: [Line] = []

  /// A line that is empty or starts with `#` is written as it is.
  static func text(of lines: [String]) -> String {
    var total: UInt64 = 0
    func sealed(_ line: String) -> String {
      guard line.utf8.first.map({ $0 != "#" }) == true else { return line + "\n" }
      let hash = ByteView.of(line) { $0.checksum(from: 0, to: $0.count) }
      total = adding(hash, to: total)
      return line + " #" + (0..<4).map { digit($0, of: hash) }.text + "\n"
    }
    let body = lines.map(sealed).joined()
    return body + "\n\(end) \(String(total, radix: 16))\n"
  }

  init(_ source: Source) throws {
    self.source = source
    var total: UInt64 = 0
    var ending: Span?
    try ByteView.of(source.bytes) { bytes in
      var start = bytes.endOfWhitespace(from: 0)
      while start < bytes.count {
        let next = bytes.next(0x0A, 0x0D, 0x0D, from: start)
        var end = next
        while bytes[end - 1].isBlank { end -= 1 }
        defer { start = bytes.endOfWhitespace(from: next) }
        guard bytes[start] != "#" else { continue }
        guard ending == nil else { throw fault("this line was added", at: Span(start, end)) }
        if bytes[start] == "e", bytes[start + 1] == "n", bytes[start + 2] == "d", bytes[start + 3] == " " {
          ending = Span(start, end)
          continue
        }
        let span = Span(start, max(start, end - Self.sealLength))
        let hash = bytes.checksum(from: span.start, to: span.end)
        guard (0..<4).allSatisfy({ bytes[span.end + 2 + $0] == Self.digit($0, of: hash) }) else {
          let isLast = bytes.endOfWhitespace(from: next) >= bytes.count
          throw fault(isLast ? "the file is cut short here" : "this line was edited", at: Span(start, end))
        }
        total = Self.adding(hash, to: total)
        lines.append(Line(span: span, hash: hash))
      }
    }
    guard let ending else { throw fault("the file is cut short after this line", at: lines.last?.span ?? .none) }
    guard source.bytes[ending.range].text == "\(Self.end) \(String(total, radix: 16))" else {
      throw fault("this line was changed, or one above it was removed, added or moved", at: ending)
    }
  }

  private static func adding(_ hash: UInt64, to total: UInt64) -> UInt64 { total &* 0x9E37_79B9_7F4A_7C15 &+ hash }

  private static func digit(_ index: Int, of hash: UInt64) -> UInt8 {
    let value = UInt8(hash >> UInt64(index * 4) & 15)
    return value < 10 ? UInt8(ascii: "0") + value : UInt8(ascii: "a") + value - 10
  }

  private func fault(_ what: String, at span: Span) -> Finding {
    let message = "\(what), so the release wasn't checked; restore the file, or delete it and lock the release again"
    return Finding(.unreadableFile, message, at: source[span])
  }
}
