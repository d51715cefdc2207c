import ContractBase

/// Parses the GraphQL grammar of September 2025, and fragment arguments. This file holds what operations and type systems share.
package struct Parser {
  var lexer: Lexer
  /// The spreads of the definition being read.
  var spreads: [FragmentSpread] = []
  /// Those of all the sets that are open.
  var openSelections: [Selection] = []
  private var allowsOlderSDL = false
  private var toleratedFaults: [Finding] = []

  /// Parses a document, which the grammar requires to hold a definition unless `allowingEmpty`.
  package static func parse(
    _ source: Source, in range: Range<Int>? = nil, allowingEmpty: Bool = false, allowingOlderSDL: Bool = false
  ) throws -> Document {
    try run(on: source, in: range) { parser in
      var document = Document(source: source)
      if allowingEmpty, parser.at(.end) { return document }
      parser.allowsOlderSDL = allowingOlderSDL
      repeat { try parser.definition(into: &document) } while !parser.at(.end)
      document.toleratedFaults = parser.toleratedFaults
      return document
    }
  }

  /// Parses a lone constant, as introspection gives a default value.
  package static func parseConstant(_ source: Source) throws -> Value {
    try run(on: source) { try $0.value(isConstant: true, depth: 0) }
  }

  package static func parseType(_ source: Source) throws -> TypeReference {
    try run(on: source) { try $0.type() }
  }

  private static func run<Result>(
    on source: Source, in range: Range<Int>? = nil, _ body: (inout Parser) throws -> Result
  ) throws -> Result {
    try ByteView.of(source.bytes) { bytes in
      var parser = Parser(
        lexer: Lexer(source: source, bytes: bytes.prefix(range?.upperBound ?? .max), from: range?.lowerBound ?? 0))
      try parser.lexer.advance()
      let result = try body(&parser)
      try parser.expect(.end, "nothing more")
      return result
    }
  }

  private mutating func definition(into document: inout Document) throws {
    if at(.openBrace) { return document.operations.append(try operation(.query, description: nil)) }
    let descriptionSpan = lexer.span
    let description = try description()
    if at(.name), let kind = OperationKind(rawValue: lexer.name.description) {
      document.operations.append(try operation(kind, description: description))
    } else if at(.fragment) {
      document.fragments.append(try fragment(description: description))
    } else if description != nil, at(.openBrace) || at(.extend) {
      let subject = at(.openBrace) ? "a query with no keyword" : "an extension"
      throw Finding(.syntaxError, "\(subject) can't have a description", at: lexer.source[descriptionSpan])
    } else {
      try typeSystemDefinition(into: &document, description: description)
    }
  }

  // MARK: Tokens

  var here: Location { lexer.source[lexer.span] }

  func at(_ token: Lexer.Token) -> Bool { lexer.token == token }
  func at(_ keyword: Name) -> Bool { lexer.token == .name && lexer.name == keyword }

  mutating func skip(_ token: Lexer.Token) throws -> Bool {
    guard at(token) else { return false }
    try lexer.advance()
    return true
  }

  mutating func skip(_ keyword: Name) throws -> Bool { try at(keyword) && skip(.name) }

  mutating func expect(_ token: Lexer.Token, _ expected: StaticString) throws {
    guard try skip(token) else { throw unexpected(expected) }
  }

  mutating func name(_ expected: StaticString) throws -> NameUse {
    let name = NameUse(lexer.name, at: here)
    try expect(.name, expected)
    return name
  }

  func unexpected(_ expected: StaticString) -> Finding {
    let found = at(.end) ? "the end of the text" : "'\(here.bytes.prefix(200).text.shortened(to: 30))'"
    return Finding(.syntaxError, "expected \(expected), but found \(found)", at: here)
  }

  /// Whether a form from before June 2018 may stand here. If so, it is noted.
  mutating func toleratesOlderSDL(_ message: String) -> Bool {
    if allowsOlderSDL { toleratedFaults.append(Finding(.syntaxError, message, at: here).about(.schema)) }
    return allowsOlderSDL
  }

  func checkDepth(_ depth: Int) throws {
    guard depth <= Limits.nesting else { throw Limits.tooDeep(at: here) }
  }

  // MARK: Shared productions

  mutating func description() throws -> Description? {
    guard lexer.token == .string || at(.blockString) else { return nil }
    let location = here
    try lexer.advance()
    return .literal(location)
  }

  mutating func type(depth: Int = 0) throws -> TypeReference {
    var type: TypeReference
    if at(.openBracket) {
      try checkDepth(depth + 1)
      try lexer.advance()
      type = try self.type(depth: depth + 1).list
      try expect(.closeBracket, "']'")
    } else {
      type = TypeReference(lexer.name, span: lexer.span)
      try expect(.name, "a type")
    }
    type.isNonNull = try skip(.bang)
    return type
  }

  mutating func directives(isConstant: Bool) throws -> [Directive] {
    var directives: [Directive] = []
    while at(.at) {
      let start = lexer.start
      try lexer.advance()
      let name = try name("a directive's name")
      let location = lexer.source[Span(start, lexer.previousEnd)]
      directives.append(
        Directive(name: name.name, location: location, arguments: try arguments(isConstant: isConstant)))
    }
    return directives
  }

  mutating func arguments(isConstant: Bool) throws -> [Value.Member] {
    guard try skip(.openParen) else { return [] }
    var arguments: [Value.Member] = []
    repeat {
      arguments.append(try member("an argument's name", isConstant: isConstant, depth: 0))
    } while try !skip(.closeParen)
    return arguments
  }

  private mutating func member(_ expected: StaticString, isConstant: Bool, depth: Int) throws -> Value.Member {
    let (key, span) = (lexer.name, lexer.span)
    try expect(.name, expected)
    try expect(.colon, "':'")
    return Value.Member(key, try value(isConstant: isConstant, depth: depth), keySpan: span)
  }

  mutating func value(isConstant: Bool, depth: Int) throws -> Value {
    let start = lexer.start
    let kind: Value.Kind
    if at(.openBracket) {
      try checkDepth(depth + 1)
      try lexer.advance()
      var items: [Value] = []
      while try !skip(.closeBracket) { items.append(try value(isConstant: isConstant, depth: depth + 1)) }
      kind = .list(items)
    } else if at(.openBrace) {
      try checkDepth(depth + 1)
      try lexer.advance()
      var members: [Value.Member] = []
      while try !skip(.closeBrace) {
        members.append(try member("an input field's name or '}'", isConstant: isConstant, depth: depth + 1))
      }
      kind = .object(members)
    } else {
      kind = try scalar(isConstant: isConstant)
    }
    return Value(kind, Span(start, lexer.previousEnd))
  }

  private mutating func scalar(isConstant: Bool) throws -> Value.Kind {
    let kind: Value.Kind
    switch lexer.token {
    case .number: kind = .number(lexer.bytes.string(from: lexer.start, to: lexer.end))
    case .string, .blockString: kind = .string(lexer.bytes.stringValue(lexer.span))
    case .name where at(.true) || at(.false): kind = .boolean(at(.true))
    case .name: kind = at(.null) ? .null : .enumValue(lexer.name)
    case .dollar:
      guard !isConstant else { throw Finding(.syntaxError, "a variable can't stand in a constant value", at: here) }
      try lexer.advance()
      return .variable(try name("a variable's name").name)
    default: throw unexpected("a value")
    }
    try lexer.advance()
    return kind
  }
}
