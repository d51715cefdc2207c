/// Builds a source from pieces of others, remembering where each piece was written.
package struct Splice {
  private struct Piece {
    let start: Int
    let origin: Location
    /// Whether the piece is a byte-for-byte copy of its origin, rather than a replacement for it.
    let isCopy: Bool
  }

  private let base: Source
  private var pieces: [Piece] = []
  private var bytes: [UInt8] = []

  package init(_ base: Source) { self.base = base }

  /// The text so far.
  package var text: [UInt8] { bytes }

  package mutating func copy(_ origin: Location) throws {
    try append(origin.bytes, Piece(start: bytes.count, origin: origin, isCopy: true))
  }

  package mutating func insert(_ text: [UInt8], replacing origin: Location) throws {
    try append(text[...], Piece(start: bytes.count, origin: origin, isCopy: false))
  }

  private mutating func append(_ text: ArraySlice<UInt8>, _ piece: Piece) throws {
    guard !text.isEmpty else { return }
    guard bytes.count + text.count <= Limits.fileBytes else {
      throw Limits.tooLarge("the body, with its replacements,", at: piece.origin)
    }
    pieces.append(piece)
    bytes += text
  }

  /// A span that starts in one piece is traced to that piece alone or, if `joiningPieces`, on to where it ends.
  package func finished(joiningPieces: Bool = false) -> Source {
    Source(path: base.path, bytes: bytes) { [pieces, base] span in
      guard let head = Self.trace(span, through: pieces) else { return base.start }
      guard joiningPieces, span.end > span.start, let tail = Self.trace(Span(span.end - 1, span.end), through: pieces),
        tail.source === head.source, tail.span.end >= head.span.end
      else { return head }
      return head.source[Span(head.span.start, tail.span.end)]
    }
  }

  private static func trace(_ span: Span, through pieces: [Piece]) -> Location? {
    let index = pieces.partitionPoint { $0.start > span.start } - 1
    guard index >= 0 else { return nil }
    let piece = pieces[index]
    guard piece.isCopy else { return piece.origin }
    let shift = piece.origin.span.start - piece.start
    return piece.origin.source[Span(span.start + shift, min(span.end + shift, piece.origin.span.end))]
  }
}
