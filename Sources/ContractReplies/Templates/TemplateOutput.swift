import ContractBase

/// Spells a template's pieces as one text, whose positions lead back to where each was written.
struct TemplateOutput {
  enum Format {
    case plain
    /// A value is escaped inside a string, and a string that is only a tag takes the value's type.
    case json
    /// Mustache's own rules, whatever the body is.
    case textual
  }

  private let format: Format
  private let base: Source
  private var splice: Splice
  private var isInString = false
  private var isAfterBackslash = false
  private var endsWithOpeningQuote = false

  static func text(of pieces: [TemplatePiece], in base: Source, as format: Format) throws -> Source {
    var output = TemplateOutput(format: format, base: base, splice: Splice(base))
    try output.add(pieces)
    return output.splice.finished()
  }

  /// What a tag that is all of a string stands for. A partial that is JSON is that value.
  static func value(of piece: TemplatePiece) throws -> Value? {
    switch piece {
    case .text: return nil
    case .value(let value, _, _): return value
    case .partial(let pieces, let location):
      if let json = try? JSONParser.parse(text(of: pieces, in: location.source, as: .json)) { return json.root }
      return Value(try text(of: pieces, in: location.source, as: .plain).bytes.text)
    }
  }

  private mutating func add(_ pieces: [TemplatePiece]) throws {
    var pieces = pieces
    for index in pieces.indices {
      switch pieces[index] {
      case .text(let text):
        scan(text.bytes)
        guard format == .json, let (tag, rest) = loneTag(after: text, in: pieces[(index + 1)...]),
          let value = try Self.value(of: pieces[index + 1])
        else {
          try splice.copy(text)
          continue
        }
        try splice.copy(text.source[Span(text.span.start, text.span.end - 1)])
        try splice.insert(value.jsonBytes(), replacing: tag)
        isInString = false
        pieces[index + 1] = .partial([], tag)
        pieces[index + 2] = .text(rest)
      case .value(let value, let tag, let isEscaped):
        try splice.insert(spelling(of: value, isEscaped: isEscaped), replacing: tag)
      case .partial(let inner, let tag) where isInString && format == .json:
        try splice.insert(
          spelling(of: Value(Self.text(of: inner, in: base, as: .plain).bytes.text), isEscaped: true), replacing: tag)
      case .partial(let inner, _):
        try add(inner)
      }
    }
  }

  private mutating func scan(_ text: ArraySlice<UInt8>) {
    guard format != .plain else { return }
    endsWithOpeningQuote = false
    for byte in text {
      if byte == "\"", !isAfterBackslash { isInString.toggle() }
      endsWithOpeningQuote = byte == "\"" && !isAfterBackslash && isInString
      isAfterBackslash = byte == "\\" && !isAfterBackslash
    }
  }

  /// If the next piece is all of a string that isn't a key: its place with the quotes, and the text that follows those.
  private func loneTag(after text: Location, in following: ArraySlice<TemplatePiece>) -> (
    tag: Location, rest: Location
  )? {
    guard endsWithOpeningQuote, let tag = following.first?.tag, case .text(let next) = following.dropFirst().first,
      next.bytes.first == UInt8(ascii: "\""),
      next.source.bytes[(next.span.start + 1)...].first(where: { !$0.isWhitespace }) != UInt8(ascii: ":")
    else { return nil }
    let isQuoted = tag.source === text.source && text.span.end == tag.span.start && tag.span.end == next.span.start
    return (
      isQuoted ? tag.source[Span(tag.span.start - 1, tag.span.end + 1)] : tag,
      next.source[Span(next.span.start + 1, next.span.end)]
    )
  }

  private func spelling(of value: Value, isEscaped: Bool) -> [UInt8] {
    switch format {
    case .plain: return Array(value.insertedText.utf8)
    case .json:
      return isInString ? Array(Value(value.insertedText).jsonBytes().dropFirst().dropLast()) : value.jsonBytes()
    case .textual:
      if value.variable != nil, !isInString { return value.jsonBytes() }
      let fraction = value.number.flatMap { $0.contains(".") ? Double($0)?.description : nil }
      let text = Array((value.isNull ? "" : fraction ?? value.insertedText).utf8)
      return isEscaped ? text.flatMap { Self.entities[$0] ?? [$0] } : text
    }
  }

  private static let entities = Dictionary(
    uniqueKeysWithValues: zip("&<>\"".utf8, ["&amp;", "&lt;", "&gt;", "&quot;"].map { Array($0.utf8) }))
}

extension TemplatePiece {
  fileprivate var tag: Location? {
    switch self {
    case .text: nil
    case .value(_, let tag, _), .partial(_, let tag): tag
    }
  }
}

extension Value {
  /// How it reads among other text.
  var insertedText: String {
    if case .enumValue(let name) = kind { return name.description }
    return string ?? (variable == nil ? json : Hole.text)
  }
}
