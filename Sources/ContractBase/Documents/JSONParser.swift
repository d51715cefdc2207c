/// Reads JSON (RFC 8259). It passes over trailing commas with a warning, and keeps repeated keys.
package struct JSONParser {
  private let source: Source
  private let bytes: ByteView
  private var offset = 0
  private var findings: [Finding] = []

  package static func parse(_ source: Source) throws -> ValueDocument {
    try ByteView.of(source.bytes) { bytes in
      var parser = JSONParser(source: source, bytes: bytes)
      let root = try parser.value(depth: 0)
      parser.skipWhitespace()
      guard parser.offset == bytes.count else { throw parser.unexpected("nothing after the value") }
      return ValueDocument(root: root, source: source, findings: parser.findings)
    }
  }

  private mutating func skipWhitespace() { offset = bytes.endOfWhitespace(from: offset) }

  private mutating func value(depth: Int) throws -> Value {
    skipWhitespace()
    let start = offset
    let kind: Value.Kind
    switch bytes[offset] {
    case "{": kind = .object(try members(depth: depth + 1))
    case "[": kind = .list(try items(depth: depth + 1))
    default: kind = try scalar()
    }
    return Value(kind, Span(start, offset))
  }

  private mutating func scalar() throws -> Value.Kind {
    let start = offset
    if bytes[start] == "\"" {
      _ = try skipString()
      return .string(bytes.unescaped(from: start + 1, to: offset - 1, isGraphQL: false))
    }
    if bytes[start].isDigit || bytes[start] == "-" {
      let (end, isValid) = bytes.number(at: start)
      offset = end
      guard isValid else { throw fault("this number is malformed at \(bytes.character(at: end))") }
      return .number(bytes.string(from: start, to: end))
    }
    if skip("true") { return .boolean(true) }
    if skip("false") { return .boolean(false) }
    if skip("null") { return .null }
    throw unexpected("a value")
  }

  private mutating func skip(_ word: StaticString) -> Bool {
    let count = word.utf8CodeUnitCount
    for index in 0..<count where bytes[offset + index] != word.utf8Start[index] { return false }
    offset += count
    return true
  }

  private mutating func members(depth: Int) throws -> [Value.Member] {
    var members: [Value.Member] = []
    guard try open(until: "}", depth: depth) else { return members }
    members.reserveCapacity(6)
    repeat {
      let (key, span) = try key()
      members.append(Value.Member(key, try value(depth: depth), keySpan: span))
    } while try continues(until: "}")
    return members
  }

  private mutating func items(depth: Int) throws -> [Value] {
    var items: [Value] = []
    guard try open(until: "]", depth: depth) else { return items }
    items.reserveCapacity(4)
    repeat { items.append(try value(depth: depth)) } while try continues(until: "]")
    return items
  }

  private mutating func key() throws -> (Name, Span) {
    let start = offset
    guard bytes[start] == "\"" else { throw unexpected("a key in double quotes") }
    let key =
      try skipString()
      ? Name(bytes.unescaped(from: start + 1, to: offset - 1, isGraphQL: false), lifetime: source.nameLifetime)
      : bytes.name(from: start + 1, to: offset - 1, lifetime: source.nameLifetime)
    let span = Span(start, offset)
    skipWhitespace()
    guard bytes[offset] == ":" else { throw unexpected("':' after the key") }
    offset += 1
    return (key, span)
  }

  /// Passes an opening bracket, and returns whether anything stands before its partner.
  private mutating func open(until close: Unicode.Scalar, depth: Int) throws -> Bool {
    guard depth <= Limits.nesting else { throw Limits.tooDeep(at: source[Span(offset, offset + 1)]) }
    offset = bytes.endOfWhitespace(from: offset + 1)
    guard bytes[offset] == close else { return true }
    offset += 1
    return false
  }

  private mutating func continues(until close: Unicode.Scalar) throws -> Bool {
    skipWhitespace()
    if bytes[offset] == "," {
      let comma = Span(offset, offset + 1)
      offset = bytes.endOfWhitespace(from: offset + 1)
      guard bytes[offset] == close else { return true }
      findings.append(
        Finding(.trailingComma, "JSON allows no comma before a closing bracket; remove it", at: source[comma]))
    }
    guard bytes[offset] == close else { throw unexpected("',' or '\(close)'") }
    offset += 1
    return false
  }

  /// Passes a string, and returns whether it holds escapes.
  private mutating func skipString() throws -> Bool {
    var hasEscapes = false
    offset += 1
    while true {
      offset = bytes.endOfPlainText(from: offset)
      if bytes[offset] == "\"" { break }
      guard bytes[offset] == "\\" else { throw unexpected("the string's closing quote, or an escape such as \\n") }
      guard let escape = bytes.escape(at: offset, isGraphQL: false) else { throw fault("this escape isn't valid") }
      (offset, hasEscapes) = (escape.end, true)
    }
    offset += 1
    return hasEscapes
  }

  private func unexpected(_ expected: String) -> Finding {
    let isComment = bytes[offset] == "/" && (bytes[offset + 1] == "/" || bytes[offset + 1] == "*")
    return fault("expected \(expected), but found \(isComment ? "a comment" : bytes.character(at: offset))")
  }

  private func fault(_ message: String) -> Finding {
    Finding(.invalidJSON, "this isn't JSON: \(message)", at: source[byteAt: offset])
  }
}
