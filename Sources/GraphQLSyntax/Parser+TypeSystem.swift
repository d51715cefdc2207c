import ContractBase

extension Parser {
  private static let definitionKeywords =
    "type interface union enum input scalar schema directive extend query mutation subscription fragment"
    .split(separator: " ").map { Name(String($0)) }

  mutating func typeSystemDefinition(into document: inout Document, description: Description?) throws {
    let isExtension = try skip(.extend)
    let keyword = at(.name) ? lexer.name.description : ""
    if let kind = TypeKind.allCases.first(where: { $0.keyword == keyword }) {
      var definition = try typeDefinition(kind, isExtension: isExtension)
      definition.description = description
      document.types.append(definition)
    } else if keyword == "schema" {
      var definition = try schemaDefinition(isExtension: isExtension)
      definition.description = description
      document.schemas.append(definition)
    } else if keyword == "directive" {
      var definition = try directiveDefinition(isExtension: isExtension)
      definition.description = description
      document.directives.append(definition)
    } else {
      throw unexpected(
        isExtension ? "'schema', 'directive' or a kind of type" : "a definition, such as 'query' or 'type'")
    }
  }

  private mutating func schemaDefinition(isExtension: Bool) throws -> SchemaDefinition {
    var definition = SchemaDefinition(location: here)
    definition.isExtension = isExtension
    try lexer.advance()
    definition.directives = try directives(isConstant: true)
    if isExtension, !at(.openBrace), !definition.directives.isEmpty { return definition }
    try expect(.openBrace, "'{'")
    repeat {
      guard at(.name), let kind = OperationKind(rawValue: lexer.name.description) else {
        throw unexpected("'query', 'mutation' or 'subscription'")
      }
      try lexer.advance()
      try expect(.colon, "':'")
      definition.roots.append((kind, try name("a type")))
    } while try !skip(.closeBrace)
    return definition
  }

  private mutating func typeDefinition(_ kind: TypeKind, isExtension: Bool) throws -> TypeDefinition {
    try lexer.advance()
    var definition = TypeDefinition(kind: kind, name: try name("the type's name"))
    definition.isExtension = isExtension
    let nameEnd = lexer.previousEnd
    if kind == .object || kind == .interface, try skip(.implements) {
      definition.interfaces = try names(separatedBy: .ampersand, "an interface")
      while at(.name), !Self.definitionKeywords.contains(lexer.name), toleratesOlderSDL("interfaces are joined by '&'")
      {
        definition.interfaces += try names(separatedBy: .ampersand, "an interface")
      }
    }
    definition.directives = try directives(isConstant: true)
    if kind == .union {
      if try skip(.equals) { definition.unionMembers = try names(separatedBy: .pipe, "a member type") }
    } else if kind != .scalar, try skip(.openBrace) {
      let isEnum = kind == .enumeration
      let isInput = kind == .input
      definition.members.reserveCapacity(8)
      if at(.closeBrace), toleratesOlderSDL("a type with no members has no braces") {
        try lexer.advance()
        return definition
      }
      repeat {
        definition.members.append(try isEnum ? enumValue(of: definition.name) : memberDefinition(isInput: isInput))
      } while try !skip(.closeBrace)
    }
    if isExtension, lexer.previousEnd == nameEnd { throw unexpected("something for the extension to add") }
    return definition
  }

  private mutating func names(separatedBy separator: Lexer.Token, _ expected: StaticString) throws -> [NameUse] {
    var names: [NameUse] = []
    _ = try skip(separator)
    repeat { names.append(try name(expected)) } while try skip(separator)
    return names
  }

  private mutating func memberDefinition(isInput: Bool) throws -> MemberDefinition {
    let description = try description()
    let name = try name(isInput ? "an argument or an input field" : "a field")
    let arguments = isInput ? [] : try argumentDefinitions()
    try expect(.colon, "':' and a type")
    return MemberDefinition(
      description: description, name: name, arguments: arguments, type: try type(),
      defaultValue: try isInput && skip(.equals) ? value(isConstant: true, depth: 0) : nil,
      directives: try directives(isConstant: true))
  }

  private mutating func argumentDefinitions() throws -> [MemberDefinition] {
    guard try skip(.openParen) else { return [] }
    var arguments: [MemberDefinition] = []
    if at(.closeParen), toleratesOlderSDL("a field with no arguments has no parentheses") {
      try lexer.advance()
      return []
    }
    arguments.reserveCapacity(5)
    repeat { arguments.append(try memberDefinition(isInput: true)) } while try !skip(.closeParen)
    return arguments
  }

  private mutating func enumValue(of type: Name) throws -> MemberDefinition {
    let description = try description()
    if at(.true) || at(.false) || at(.null) { throw unexpected("an enum value other than true, false or null") }
    let name = try name("an enum value")
    return MemberDefinition(
      description: description, name: name, type: TypeReference(type, span: name.location.span),
      directives: try directives(isConstant: true))
  }

  private mutating func directiveDefinition(isExtension: Bool) throws -> DirectiveDefinition {
    try lexer.advance()
    try expect(.at, "'@'")
    var definition = DirectiveDefinition(name: try name("the directive's name"))
    definition.isExtension = isExtension
    if !isExtension { definition.arguments = try argumentDefinitions() }
    definition.directives = try directives(isConstant: true)
    if isExtension {
      guard !definition.directives.isEmpty else { throw unexpected("a directive for the extension to add") }
      return definition
    }
    definition.isRepeatable = try skip(Name("repeatable"))
    guard try skip(.on) else { throw unexpected("'on' and the directive's locations") }
    definition.locations = try names(separatedBy: .pipe, "a directive location").map { use in
      guard let location = DirectiveLocation(rawValue: use.name.description) else {
        let hint = Suggestions.hint(for: use.name, among: DirectiveLocation.allCases.map(\.rawValue))
        throw Finding(.syntaxError, "\(use.name) isn't a directive location\(hint)", at: use.location)
      }
      return location
    }
    return definition
  }
}
