import ContractBase

/// A Swift file as tokens, with its brackets paired. That is enough to see how its literals are put together.
@usableFromInline
package struct SwiftTokens: Sendable {
  @usableFromInline package struct Token: Sendable {
    @usableFromInline package enum Kind: Equatable, Sendable {
      /// With its position among the file's names. A token that holds no reference is cheap to copy and to free.
      case name(Int32)
      case number
      /// With its position among the file's strings.
      case string(Int32)
      /// A bracket or other punctuation, or an operator of one character.
      case mark(UInt8)
      /// A longer operator, or a regular expression.
      case other
    }

    @usableFromInline package let kind: Kind
    package let span: Span
    package let startsLine: Bool
    /// The position of the bracket that closes this one; for any other token, its own.
    package var last: Int
  }

  package let source: Source
  @usableFromInline package private(set) var tokens: [Token] = []
  @usableFromInline private(set) var names: [Name] = []
  package private(set) var strings: [SwiftString] = []
  package private(set) var comments: [Span] = []
  private var openBrackets: [Int] = []
  private var isLineStart = true

  /// It stops where the file doesn't lex.
  package init(_ source: Source, in range: Range<Int>? = nil) {
    self.source = source
    var lexer = SwiftLexer(source, in: range)
    var offset = range?.lowerBound ?? 0
    var end = range?.upperBound ?? source.bytes.count
    tokens.reserveCapacity((end - offset) / 6)
    names.reserveCapacity((end - offset) / 12)
    do {
      while let element = try lexer.next() {
        addCode(offset..<element.span.start)
        add(element)
        offset = element.span.end
      }
    } catch {
      end = source.bytes.offset(of: "\"", "\n", or: "\r", from: offset)
    }
    addCode(offset..<max(offset, end))
  }

  /// These tokens, and those of the code inside each `\(...)`.
  var withInterpolations: [SwiftTokens] {
    [self]
      + strings.flatMap { string in
        string.interpolations.flatMap {
          SwiftTokens(source, in: ($0.start + string.hashes + 1)..<$0.end).withInterpolations
        }
      }
  }

  @inlinable package var count: Int { tokens.count }
  @inlinable package subscript(position: Int) -> Token { tokens[position] }

  @inlinable package func kind(at position: Int) -> Token.Kind? {
    tokens.indices.contains(position) ? tokens[position].kind : nil
  }
  @inlinable package func name(at position: Int) -> Name? {
    if case .name(let index) = kind(at: position) { names[Int(index)] } else { nil }
  }
  package func string(at position: Int) -> SwiftString? {
    if case .string(let index) = kind(at: position) { strings[Int(index)] } else { nil }
  }
  @inlinable package func has(_ mark: Unicode.Scalar, at position: Int) -> Bool {
    if case .mark(let found) = kind(at: position) { found == mark.value } else { false }
  }
  package func has(_ word: String, asNameAt position: Int) -> Bool { name(at: position)?.isSpelled(word) == true }

  package func has(anyOf marks: String, at position: Int) -> Bool {
    if case .mark(let mark) = kind(at: position) { marks.utf8.contains(mark) } else { false }
  }

  package func positions(of name: Name) -> [Int] { tokens.indices.filter { self.name(at: $0) == name } }

  /// The token as it is written; nothing, past either end.
  package func text(at position: Int) -> String {
    tokens.indices.contains(position) ? source.bytes[tokens[position].span.range].text : ""
  }

  /// The value of a string literal that has no interpolation.
  package func plainString(at position: Int) -> String? {
    guard let string = string(at: position), string.interpolations.isEmpty else { return nil }
    return string.pieces(in: source.bytes).flatMap { piece -> ArraySlice<UInt8> in
      switch piece {
      case .text(let span), .interpolation(let span, _): source.bytes[span.range]
      case .escape(let value, _): value[...]
      }
    }.text
  }

  /// The position of the first token that ends after a byte's offset.
  package func position(atOffset offset: Int) -> Int { tokens.partitionPoint { $0.span.end > offset } }

  /// Whether there is a token here, with no space before it.
  package func isAttached(_ position: Int) -> Bool {
    position > 0 && position < count && tokens[position - 1].span.end == tokens[position].span.start
  }

  package func location(of range: Range<Int>) -> Location {
    source[Span(tokens[range.lowerBound].span.start, tokens[range.upperBound - 1].span.end)]
  }

  /// The positions in `range` that aren't inside brackets.
  package func outermost(in range: Range<Int>) -> some Sequence<Int> {
    sequence(first: range.lowerBound) { $0 < range.upperBound ? tokens[$0].last + 1 : nil }.lazy.prefix {
      $0 < range.upperBound
    }
  }

  /// The parts of `range` between its outermost tokens that are written as `mark`.
  package func split(_ range: Range<Int>, at mark: String) -> [Range<Int>] {
    let cuts = outermost(in: range).filter {
      tokens[$0].span.range.count == mark.utf8.count && source.bytes.has(mark.utf8, at: tokens[$0].span.start)
    }
    return zip([range.lowerBound - 1] + cuts, cuts + [range.upperBound]).map { ($0 + 1)..<max($1, $0 + 1) }
  }

  /// The arguments of the call whose name is at `position`, each without its label.
  package func arguments(ofCallAt position: Int) -> [(label: Name?, value: Range<Int>)] {
    guard has("(", at: position + 1), case let close = tokens[position + 1].last, close > position + 2 else {
      return []
    }
    return split((position + 2)..<close, at: ",").filter { !$0.isEmpty }.map {
      $0.count > 2 && has(":", at: $0.lowerBound + 1) ? (name(at: $0.lowerBound), $0.dropFirst(2)) : (nil, $0)
    }
  }

  /// Whether a name is an argument's label.
  package func isLabel(at position: Int) -> Bool { has(":", at: position + 1) && has(anyOf: "(,", at: position - 1) }

  /// Where the statement or the argument that goes on at `start` ends.
  func endOfStatement(from start: Int) -> Int {
    outermost(in: start..<count).first { position in
      has(anyOf: ",;)]}", at: position)
        || (position > start && tokens[position].startsLine && !joins(position - 1) && !joins(position)
          && !has("{", at: position))
    } ?? count
  }

  /// Whether a line break beside this token leaves its statement unfinished.
  private func joins(_ position: Int) -> Bool {
    has(anyOf: "=+.:", at: position) || has("as", asNameAt: position)
      || ((has("?", at: position) || tokens[position].kind == .other) && !isAttached(position))
  }

  // MARK: Reading

  private mutating func add(_ element: SwiftLexer.Element) {
    switch element {
    case .comment(let span):
      comments.append(span)
    case .string(let string):
      add(.string(Int32(strings.count)), string.span)
      strings.append(string)
    case .quoted(let span):
      let text = source[span].bytes
      if text.first == UInt8(ascii: "`") {
        add(Name(text.dropFirst().dropLast().text), span)
      } else {
        add(.other, span)
      }
    }
  }

  private mutating func addCode(_ range: Range<Int>) { ByteView.of(source.bytes) { addCode(range, of: $0) } }

  private mutating func addCode(_ range: Range<Int>, of bytes: ByteView) {
    var start = range.lowerBound
    while start < range.upperBound {
      let byte = bytes[start]
      var end = start + 1
      if byte.isWhitespace {
        isLineStart = isLineStart || byte.isLineBreak
      } else if bytes.hasNoBreakSpace(at: start) {
        end += 1
      } else if byte.isDigit {
        end = Self.endOfNumber(source.bytes[start..<range.upperBound])
        add(.number, Span(start, end))
      } else if byte.continuesSwiftName {
        while end < range.upperBound, bytes[end].continuesSwiftName, !bytes.hasNoBreakSpace(at: end) { end += 1 }
        add(bytes.name(from: start, to: end, lifetime: .permanent), Span(start, end))
      } else {
        while byte.isSwiftOperator, end < range.upperBound, bytes[end].isSwiftOperator { end += 1 }
        add(end == start + 1 ? .mark(byte) : .other, Span(start, end))
      }
      start = end
    }
  }

  private static func endOfNumber(_ text: ArraySlice<UInt8>) -> Int {
    text.indices.first { offset in
      let isBeforeDigit = offset + 1 < text.endIndex && text[offset + 1].isDigit
      let isSign = (text[offset] == "-" || text[offset] == "+") && text[offset - 1].lowercased == "e"
      return !text[offset].continuesName && !(isBeforeDigit && (text[offset] == "." || isSign))
    } ?? text.endIndex
  }

  private mutating func add(_ name: Name, _ span: Span) {
    add(.name(Int32(names.count)), span)
    names.append(name)
  }

  private mutating func add(_ kind: Token.Kind, _ span: Span) {
    let position = count
    tokens.append(Token(kind: kind, span: span, startsLine: isLineStart, last: position))
    isLineStart = false
    guard case .mark(let mark) = kind else { return }
    switch mark {
    case "(", "[", "{": openBrackets.append(position)
    case ")", "]", "}": if let open = openBrackets.popLast() { tokens[open].last = position }
    default: break
    }
  }
}

extension ByteView {
  /// Code that was pasted from a web page may have one, and the compiler takes it for a space.
  @inlinable package func hasNoBreakSpace(at offset: Int) -> Bool { self[offset] == 0xC2 && self[offset &+ 1] == 0xA0 }
}

extension UInt8 {
  @inlinable package var continuesSwiftName: Bool { continuesName || self == "$" || self > 0x7F }

  fileprivate var isSwiftOperator: Bool {
    switch self {
    case "/", "=", "-", "+", "!", "*", "%", "<", ">", "&", "|", "^", "~", "?": true
    default: false
    }
  }
}
