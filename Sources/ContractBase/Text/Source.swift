/// A range of bytes in a source.
@usableFromInline
package struct Span: Hashable, Sendable {
  @usableFromInline let lower: Int32
  @usableFromInline let upper: Int32

  @inlinable package init(_ start: Int, _ end: Int) {
    lower = Int32(truncatingIfNeeded: start)
    upper = Int32(truncatingIfNeeded: end)
  }

  @inlinable package var start: Int { Int(lower) }
  @inlinable package var end: Int { Int(upper) }
  package var range: Range<Int> { start..<end }
  package static var none: Span { Span(0, 0) }
}

/// UTF-8 text with a name: a file, or text derived from one, such as a YAML string or a body after substitution.
package final class Source: Sendable {
  package let path: String
  package let bytes: [UInt8]
  /// For derived text: where a span of it was written.
  package let origin: (@Sendable (Span) -> Location)?
  /// The place that all of the text is blamed on, when it came from Swift code or has no place of its own.
  let fixedPosition: Position?
  let lines = Once<LineTable>()
  /// That of the names that are read from it.
  package let nameLifetime: Name.Lifetime

  package init(
    path: String, bytes: [UInt8], origin: (@Sendable (Span) -> Location)? = nil, fixedPosition: Position? = nil,
    nameLifetime: Name.Lifetime = .permanent
  ) {
    self.path = path
    self.bytes = bytes
    self.origin = origin
    self.fixedPosition = fixedPosition
    self.nameLifetime = nameLifetime
  }

  package convenience init(path: String, text: String) { self.init(path: path, bytes: Array(text.utf8)) }

  /// Text whose every finding points at `location`.
  package convenience init(bytes: [UInt8], blaming location: Location) {
    self.init(path: location.source.path, bytes: bytes, origin: { _ in location })
  }

  package subscript(span: Span) -> Location { Location(source: self, span: span) }

  /// At the end of the text, the place is empty.
  package subscript(byteAt offset: Int) -> Location { self[Span(offset, min(offset + 1, bytes.count))] }

  package var start: Location { self[.none] }
}

/// A line and a column, both from 1. Columns count Unicode scalars.
package struct Position: Hashable, Sendable {
  package var line: Int
  package var column: Int

  package init(line: Int, column: Int) {
    self.line = line
    self.column = column
  }
}

package struct Location: Hashable, Sendable, CustomStringConvertible {
  package let source: Source
  package let span: Span

  /// A line of a file that isn't read, such as the Swift file that declares a stub.
  package static func line(_ line: Int, column: Int = 1, of path: String) -> Location {
    Source(path: path, bytes: [], fixedPosition: Position(line: line, column: column)).start
  }

  /// The same place in the file that the user wrote.
  package var resolved: Location {
    var location = self
    while let origin = location.source.origin { location = origin(location.span) }
    return location
  }

  package var path: String { resolved.source.path }
  package var bytes: ArraySlice<UInt8> { source.bytes[span.range] }

  package func holds(_ other: Location) -> Bool { source === other.source && span.range.contains(other.span.start) }

  package var position: Position {
    let location = resolved
    let source = location.source
    return source.fixedPosition
      ?? source.lines.get { LineTable(source.bytes) }.position(of: location.span.start, in: source.bytes)
  }

  package var description: String {
    let position = position
    return "\(path):\(position.line):\(position.column)"
  }

  package static func == (left: Location, right: Location) -> Bool {
    left.source === right.source && left.span == right.span
  }

  package func hash(into hasher: inout Hasher) {
    hasher.combine(ObjectIdentifier(source))
    hasher.combine(span)
  }
}

/// The position of every 256th byte, so that a look-up is quick even in a file that is one long line.
struct LineTable: Sendable {
  private static var stride: Int { 256 }
  private var checkpoints = [Position(line: 1, column: 1)]

  init(_ bytes: [UInt8]) {
    ByteView.of(bytes) { bytes in
      for block in 0..<bytes.count / Self.stride {
        let start = block * Self.stride
        checkpoints.append(Self.advance(checkpoints[block], from: start, to: start + Self.stride, in: bytes))
      }
    }
  }

  func position(of offset: Int, in bytes: [UInt8]) -> Position {
    let offset = min(offset, bytes.count)
    let block = offset / Self.stride
    return ByteView.of(bytes) { Self.advance(checkpoints[block], from: block * Self.stride, to: offset, in: $0) }
  }

  private static func advance(_ position: Position, from start: Int, to end: Int, in bytes: ByteView) -> Position {
    var (line, column, offset) = (position.line, position.column, start)
    // Only the last line decides the column, so those before it are counted a word at a time.
    let wordsEnd = end - (end - start) % 8
    if let feeds = bytes.lineFeeds(from: start, to: wordsEnd), feeds > 0 {
      (line, column, offset) = (line + feeds, 1, wordsEnd)
      while bytes[offset - 1] != 0x0A { offset -= 1 }
    }
    while offset < end {
      let byte = bytes[offset]
      offset &+= 1
      if byte == 0x0A || (byte == 0x0D && bytes[offset] != 0x0A) {
        (line, column) = (line &+ 1, 1)
      } else if !byte.isContinuation {
        column &+= 1
      }
    }
    return Position(line: line, column: column)
  }
}
