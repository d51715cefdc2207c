import ContractBase

/// A tag, or the text between tags up to the end of a line.
struct MustacheToken {
  enum Kind: Unicode.Scalar {
    case text = "t"
    case variable = "v"
    case unescaped = "&"
    case section = "#"
    case inverted = "^"
    case close = "/"
    case comment = "!"
    case pragma = "%"
    case delimiters = "="
    case partial = ">"
    case parent = "<"
    case block = "$"

    var opens: Bool { self == .section || self == .inverted || self == .parent || self == .block }
  }

  var kind: Kind
  var name = ""
  var range: Range<Int>
  /// For a tag that opens or closes: the position of the other.
  var partner: Int?
}

/// Cuts a template into tokens.
struct MustacheScanner {
  enum Grammar {
    /// Every tag is a placeholder, whatever it starts with.
    case placeholders
    /// Mustache, in which braces that make no tag are text.
    case lenient
    case strict
  }

  private static var placeholderLimit: Int { 200 }

  private let source: Source
  private let grammar: Grammar
  private var opening = Array("{{".utf8)
  private var closing = Array("}}".utf8)
  private var tokens: [MustacheToken] = []
  private var scanned = 0
  /// Once a search for the closing delimiter has failed, every later one would.
  private var isUnclosed = false

  static func tokens(of source: Source, _ grammar: Grammar) throws -> [MustacheToken] {
    var scanner = MustacheScanner(source: source, grammar: grammar)
    var from = 0
    while let open = source.bytes.offset(of: scanner.opening, from: from) {
      guard let tag = try scanner.tag(at: open) else {
        from = open + 1
        continue
      }
      scanner.addText(upTo: open)
      scanner.tokens.append(tag)
      scanner.scanned = tag.range.upperBound
      from = scanner.scanned
    }
    scanner.addText(upTo: source.bytes.count)
    return scanner.tokens
  }

  private mutating func addText(upTo end: Int) {
    while scanned < end {
      let feed = grammar == .placeholders ? nil : source.bytes[scanned..<end].firstIndex(of: UInt8(ascii: "\n"))
      tokens.append(MustacheToken(kind: .text, range: scanned..<(feed.map { $0 + 1 } ?? end)))
      scanned = feed.map { $0 + 1 } ?? end
    }
  }

  private mutating func tag(at open: Int) throws -> MustacheToken? {
    let start = open + opening.count
    let first = start < source.bytes.count ? source.bytes[start] : 0
    if first == "{" { return try tag(.unescaped, from: start + 1, until: [UInt8(ascii: "}")] + closing, open: open) }
    guard grammar != .placeholders, !first.isLetter, let kind = MustacheToken.Kind(rawValue: Unicode.Scalar(first))
    else {
      return try tag(.variable, from: start, until: closing, open: open)
    }
    guard let tag = try tag(kind, from: start + 1, until: kind == .delimiters ? [first] + closing : closing, open: open)
    else { return nil }
    guard kind == .delimiters else { return tag }
    let pair = tag.name.utf8.split(whereSeparator: \.isWhitespace).map(Array.init)
    guard pair.count == 2 else { return try refuse("a change of delimiters has two, as in {{=<% %>=}}", at: tag.range) }
    opening = pair[0]
    closing = pair[1]
    isUnclosed = false
    return tag
  }

  private mutating func tag(_ kind: MustacheToken.Kind, from start: Int, until ending: [UInt8], open: Int) throws
    -> MustacheToken?
  {
    let bytes = source.bytes
    var end: Int?
    if grammar == .strict || kind == .comment || kind == .delimiters {
      end = isUnclosed ? nil : bytes.offset(of: ending, from: start)
      isUnclosed = end == nil
    } else {
      // A name has no braces, so that JSON's own are never taken for a tag's.
      let name = bytes[start...].prefix(Self.placeholderLimit).prefix { $0 != "{" && $0 != "}" && $0 != ending[0] }
      end = bytes.has(ending, at: name.endIndex) ? name.endIndex : nil
    }
    guard let end else { return try refuse("this tag needs \(ending.text) to end it", at: open..<start) }
    return MustacheToken(kind: kind, name: bytes[start..<end].text.trimmed, range: open..<end + ending.count)
  }

  private func refuse(_ message: String, at range: Range<Int>) throws -> MustacheToken? {
    guard grammar == .strict else { return nil }
    throw Finding(.invalidTemplate, message, at: source[Span(range.lowerBound, range.upperBound)])
  }
}
