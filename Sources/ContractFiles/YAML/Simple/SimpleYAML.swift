import GraphQLSyntax

/// Reads the YAML that most files keep to, in a fraction of libyaml's time and with the same values and spans.
///
/// That is block and flow collections, comments, scalars on one line, and `|` blocks. It gives up at anything else, and
/// at every fault, so libyaml alone decides what is an error and words it.
package struct SimpleYAML {
  /// The text is more than this reads, or isn't YAML.
  struct Unsupported: Error {}

  /// Deeper text is left to `YAMLParser`, which takes no stack for it.
  private static var depthLimit: Int { 32 }
  /// YAML allows a key 1,024 characters.
  private static var keyLimit: Int { 1000 }

  let bytes: ByteView
  var offset = 0
  private var lineStart = 0

  /// Nil unless the text is one collection, in the simple forms only.
  package static func read(_ text: [UInt8]) -> Value? {
    guard hasOnlyOrdinaryCharacters(text) else { return nil }
    return ByteView.of(text) { bytes in
      var reader = SimpleYAML(bytes: bytes)
      return try? reader.document()
    }
  }

  private init(bytes: ByteView) { self.bytes = bytes }

  /// Whether it is free of tabs, control characters, byte order marks and any line break but a line feed.
  private static func hasOnlyOrdinaryCharacters(_ text: [UInt8]) -> Bool {
    text.firstInvalidUTF8 == nil
      && ByteView.of(text) { bytes in
        var offset = bytes.endOfPlainASCII(from: 0)
        while offset < bytes.count {
          switch bytes[offset] {
          case "\n": break
          case ..<0x20, 0x7F: return false
          // U+0080 to U+009F.
          case 0xC2 where bytes[offset + 1] < 0xA0: return false
          // U+2028 and U+2029.
          case 0xE2 where bytes[offset + 1] == 0x80 && bytes[offset + 2] | 1 == 0xA9: return false
          // U+FEC0 to U+FFFF.
          case 0xEF where bytes[offset + 1] >= 0xBB: return false
          default: break
          }
          offset = bytes.endOfPlainASCII(from: offset + 1)
        }
        return true
      }
  }

  private mutating func document() throws(Unsupported) -> Value {
    try skipToContent()
    if column == 0, bytes[offset] == "-", bytes[offset + 1] == "-", bytes[offset + 2] == "-", bytes[offset + 3] == "\n"
    {
      offset += 3
      try skipToContent()
    }
    let root = try blockNode(inside: -1, depth: 0)
    guard offset == bytes.count, root.members != nil || root.items != nil else { throw Unsupported() }
    return root
  }

  // MARK: Lines

  /// The end of the text is left of every column.
  private var column: Int { offset < bytes.count ? offset - lineStart : -1 }
  private var isAtDash: Bool { bytes[offset] == "-" && isSeparator(at: offset + 1) }

  func isSeparator(at offset: Int) -> Bool { bytes[offset] == " " || bytes[offset] == "\n" || offset >= bytes.count }

  /// Passes spaces, comments and line feeds, and returns whether the line has ended.
  @discardableResult
  private mutating func skipToContent() throws(Unsupported) -> Bool {
    let line = lineStart
    while true {
      offset = bytes.endOfSpaces(from: offset)
      if bytes[offset] == "#" {
        guard offset == 0 || isSeparator(at: offset - 1) else { throw Unsupported() }
        offset = bytes.next(UInt8(ascii: "\n"), from: offset)
      }
      guard bytes[offset] == "\n" else { return lineStart > line || offset == bytes.count }
      offset += 1
      lineStart = offset
    }
  }

  // MARK: Blocks

  // Each of these stops at the first content of a later line. `indent` is the column of the block that holds the node.

  private mutating func blockNode(inside indent: Int, depth: Int) throws(Unsupported) -> Value {
    guard depth < Self.depthLimit else { throw Unsupported() }
    if isAtDash { return try blockList(depth: depth) }
    let start = offset
    if bytes[start] != "{", bytes[start] != "[", bytes[start] != "|" {
      let scalar = try scanScalar(isInFlow: false)
      let isKey = bytes[offset] == ":"
      offset = start
      if isKey { return try blockMapping(at: column, firstKey: scalar, depth: depth) }
    }
    return try inlineNode(inside: indent, depth: depth)
  }

  private mutating func blockList(depth: Int) throws(Unsupported) -> Value {
    let start = offset
    let indent = column
    var items: [Value] = []
    repeat {
      offset += 1
      let dashEnd = offset
      try skipToContent()
      items.append(column > indent ? try blockNode(inside: indent, depth: depth + 1) : Self.null(at: dashEnd))
    } while column == indent && isAtDash
    guard column <= indent else { throw Unsupported() }
    return Value(.list(items), Span(start, items[items.count - 1].span.end))
  }

  private mutating func blockMapping(at indent: Int, firstKey: Scalar, depth: Int) throws(Unsupported) -> Value {
    var members: [Value.Member] = []
    members.reserveCapacity(4)
    var scalar = firstKey
    while true {
      let key = try key(scalar)
      guard isSeparator(at: offset) else { throw Unsupported() }
      members.append(Value.Member(key, try blockValue(inside: indent, depth: depth + 1), keySpan: scalar.span))
      guard column == indent else { break }
      scalar = try scanScalar(isInFlow: false)
    }
    guard column < indent else { throw Unsupported() }
    return Value(.object(members), Span(firstKey.span.start, members[members.count - 1].value.span.end))
  }

  private mutating func blockValue(inside indent: Int, depth: Int) throws(Unsupported) -> Value {
    let colonEnd = offset
    guard try skipToContent() else { return try inlineNode(inside: indent, depth: depth) }
    // A list may stand in its key's own column.
    guard column > indent || (column == indent && isAtDash) else { return Self.null(at: colonEnd) }
    return try blockNode(inside: indent, depth: depth)
  }

  /// A node that may follow a key on its line.
  private mutating func inlineNode(inside indent: Int, depth: Int) throws(Unsupported) -> Value {
    if bytes[offset] == "|" {
      let literal = try literalBlock(inside: indent)
      lineStart = offset
      try skipToContent()
      return literal
    }
    let node = try flowNode(isInFlow: false, depth: depth)
    guard try skipToContent() else { throw Unsupported() }
    return node
  }

  private static func null(at offset: Int) -> Value { Value(.null, Span(offset, offset)) }

  /// The name that a scalar spells. It passes the colon, which must follow at once.
  private mutating func key(_ scalar: Scalar) throws(Unsupported) -> Name {
    let span = scalar.span
    // `<<` merges.
    guard bytes[span.end] == ":", span.end - span.start < Self.keyLimit, bytes[span.start] != "<" else {
      throw Unsupported()
    }
    offset = span.end + 1
    return name(of: scalar)
  }

  // MARK: Flow

  private mutating func flowNode(isInFlow: Bool, depth: Int) throws(Unsupported) -> Value {
    guard depth < Self.depthLimit else { throw Unsupported() }
    let start = offset
    if bytes[start] == "[" {
      var items: [Value] = []
      while try hasEntry(before: "]", isFirst: items.isEmpty) {
        items.append(try flowNode(isInFlow: true, depth: depth + 1))
      }
      return Value(.list(items), Span(start, offset))
    }
    guard bytes[start] == "{" else { return try value(of: scanScalar(isInFlow: isInFlow)) }
    var members: [Value.Member] = []
    while try hasEntry(before: "}", isFirst: members.isEmpty) {
      let scalar = try scanScalar(isInFlow: true)
      let key = try key(scalar)
      try skipToContent()
      members.append(Value.Member(key, try flowNode(isInFlow: true, depth: depth + 1), keySpan: scalar.span))
    }
    return Value(.object(members), Span(start, offset))
  }

  /// Passes the opening bracket or a comma, and then the closing bracket unless an entry comes first.
  private mutating func hasEntry(before close: Unicode.Scalar, isFirst: Bool) throws(Unsupported) -> Bool {
    try skipToContent()
    if isFirst || bytes[offset] == "," {
      offset += 1
      try skipToContent()
      guard bytes[offset] == close else { return true }
    }
    guard bytes[offset] == close else { throw Unsupported() }
    offset += 1
    return false
  }
}
