import ContractBase

/// The line of a finding, in three printable pieces. A long line is cut down to the part around the finding.
/// What the line gives as a credential is masked.
struct Excerpt {
  let line: Int
  let before: String
  let marked: String
  let after: String

  init?(_ location: Location) {
    let place = location.resolved
    let bytes = place.source.bytes
    guard !bytes.isEmpty else { return nil }
    let start = min(place.span.start, bytes.count)
    var (first, last) = (start, start)
    while first > 0, !bytes[first - 1].isLineBreak, start - first < 100 || bytes[first].isContinuation { first -= 1 }
    while last < bytes.count, !bytes[last].isLineBreak, last - start < 100 || bytes[last].isContinuation { last += 1 }
    guard last > first else { return nil }
    var end = min(max(place.span.end, start), last)
    while end < last, bytes[end].isContinuation { end += 1 }
    // The name of a long token may stand well before the part that is shown.
    let lineStart = bytes[max(0, first - 8_192)..<first].lastIndex(where: \.isLineBreak) ?? max(0, first - 8_192)
    let hasPlainValues = [".yaml", ".yml"].contains(where: place.source.path.hasSuffix)
    let masked = CredentialMask.apply(to: Array(bytes[lineStart..<last]), hasPlainValues: hasPlainValues)
    func shown(_ range: Range<Int>) -> String {
      masked[(range.lowerBound - lineStart)..<(range.upperBound - lineStart)].map {
        $0 == "\t" ? UInt8(ascii: " ") : $0
      }.text.printable
    }
    line = place.position.line
    before = (first > 0 && !bytes[first - 1].isLineBreak ? "…" : "") + shown(first..<start)
    marked = shown(start..<end)
    after = shown(end..<last) + (last < bytes.count && !bytes[last].isLineBreak ? "…" : "")
  }

  /// The carets that go under the line.
  var underline: String {
    String(repeating: " ", count: Self.width(of: before))
      + String(repeating: "^", count: max(1, Self.width(of: marked)))
  }

  /// Terminal columns: East Asian characters and emoji take two, and combining marks none.
  private static func width(of text: String) -> Int {
    text.unicodeScalars.reduce(0) { width, scalar in
      switch scalar.value {
      case 0x300...0x36F, 0x200B...0x200D, 0xFE00...0xFE0F: width
      case 0x1100...0x115F, 0x2E80...0xA4CF, 0xAC00...0xD7A3, 0xF900...0xFAFF, 0xFF00...0xFF60, 0x1F300...0x1FAFF,
        0x20000...:
        width + 2
      default: width + 1
      }
    }
  }
}
