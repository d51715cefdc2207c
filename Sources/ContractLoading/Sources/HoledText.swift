import ContractBase
import SwiftSource

/// The text of a Swift literal, while its holes are being replaced by something that a parser takes.
struct HoledText {
  let source: Source
  let bytes: [UInt8]
  private var splice: Splice
  private var copied = 0
  private var names = 0

  init(_ source: Source) {
    self.source = source
    bytes = source.bytes
    splice = Splice(source)
  }

  /// The first hole in a range, as the Swift file has it.
  func hole(in range: Range<Int>) -> Location? {
    bytes[range].firstIndex(of: SwiftExpansion.hole).map { source[Span($0, $0 + 1)].resolved }
  }

  /// The first byte at or after `offset` that isn't white space, or 0.
  func next(from offset: Int) -> UInt8 { bytes[offset...].first { !$0.isWhitespace } ?? 0 }

  /// Where the string whose quote is at `start` ends, or its line if it doesn't.
  func endOfString(at start: Int, spanningLines: Bool = false) -> Int {
    var offset = start + 1
    while offset < bytes.count, bytes[offset] != "\"", spanningLines || !bytes[offset].isLineBreak {
      offset += bytes[offset] == "\\" ? 2 : 1
    }
    return min(offset + 1, bytes.count)
  }

  /// A name that no other hole of this text has.
  mutating func name(forSeveral: Bool = false) -> String {
    names += 1
    return (forSeveral ? Hole.several : Hole.name) + String(names)
  }

  /// Ranges must come in order.
  mutating func replace(_ range: Range<Int>, with text: String) throws {
    try splice.copy(source[Span(copied, range.lowerBound)])
    try splice.insert(Array(text.utf8), replacing: hole(in: range) ?? source[Span(range.lowerBound, range.upperBound)])
    copied = range.upperBound
  }

  mutating func replaceHoles(in range: Range<Int>, with text: String) throws {
    for offset in range where bytes[offset] == SwiftExpansion.hole { try replace(offset..<offset + 1, with: text) }
  }

  mutating func finish() throws -> Source {
    guard copied > 0 else { return source }
    try splice.copy(source[Span(copied, bytes.count)])
    return splice.finished(joiningPieces: true)
  }
}

extension UInt8 {
  var isHole: Bool { self == SwiftExpansion.hole }
}
