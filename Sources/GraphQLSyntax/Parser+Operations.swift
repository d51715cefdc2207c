import ContractBase

extension Parser {
  mutating func operation(_ kind: OperationKind, description: Description?) throws -> OperationDefinition {
    let first = here
    let name = try skip(.name) && at(.name) ? self.name("a name") : nil
    let variables = try variableDefinitions()
    let directives = try directives(isConstant: false)
    spreads = []
    let selectionSet = try selectionSet(depth: 1)
    return OperationDefinition(
      description: description, kind: kind, name: name?.name, location: name?.location ?? first,
      extent: extent(from: first.span.start), variables: variables, directives: directives, selectionSet: selectionSet,
      spreads: spreads)
  }

  mutating func fragment(description: Description?) throws -> FragmentDefinition {
    let start = lexer.start
    try lexer.advance()
    guard !at(.on) else { throw unexpected("the fragment's name") }
    let name = try name("the fragment's name")
    let variables = try variableDefinitions()
    guard try skip(.on) else { throw unexpected("'on' and a type") }
    let typeCondition = try self.name("a type")
    let directives = try directives(isConstant: false)
    spreads = []
    let selectionSet = try selectionSet(depth: 1)
    return FragmentDefinition(
      description: description, name: name, extent: extent(from: start), variables: variables,
      typeCondition: typeCondition,
      directives: directives, selectionSet: selectionSet, spreads: spreads)
  }

  private func extent(from start: Int) -> Location { lexer.source[Span(start, lexer.previousEnd)] }

  private mutating func variableDefinitions() throws -> [VariableDefinition] {
    guard try skip(.openParen) else { return [] }
    var variables: [VariableDefinition] = []
    repeat { variables.append(try variableDefinition()) } while try !skip(.closeParen)
    return variables
  }

  private mutating func variableDefinition() throws -> VariableDefinition {
    let description = try description()
    let start = lexer.start
    try expect(.dollar, "a variable, such as $id")
    let name = try name("a variable's name").name
    let location = extent(from: start)
    try expect(.colon, "':' and the variable's type")
    return VariableDefinition(
      description: description, name: name, location: location, type: try type(),
      defaultValue: try skip(.equals) ? value(isConstant: true, depth: 0) : nil,
      directives: try directives(isConstant: true))
  }

  private mutating func selectionSet(depth: Int) throws -> SelectionSet {
    let start = lexer.start
    try checkDepth(depth)
    try expect(.openBrace, "'{'")
    let base = openSelections.count
    repeat {
      if at(.end), openSelections.count > base { throw unexpected("'}'") }
      let selection = try skip(.spread) ? fragmentSelection(depth: depth) : .field(field(depth: depth))
      openSelections.append(selection)
    } while try !skip(.closeBrace)
    return SelectionSet(openSelections.takeLast(from: base), span: Span(start, lexer.previousEnd))
  }

  private mutating func field(depth: Int) throws -> Field {
    let key = lexer.name
    var (name, span) = (key, lexer.span)
    try expect(.name, "a field")
    if try skip(.colon) {
      (name, span) = (lexer.name, lexer.span)
      try expect(.name, "a field after the alias")
    }
    return Field(
      key: key, name: name, location: lexer.source[span], arguments: try arguments(isConstant: false),
      directives: try directives(isConstant: false),
      selectionSet: at(.openBrace) ? try selectionSet(depth: depth + 1) : nil)
  }

  private mutating func fragmentSelection(depth: Int) throws -> Selection {
    if at(.name), !at(.on) {
      let spread = FragmentSpread(
        name: try name("a name"), arguments: try arguments(isConstant: false),
        directives: try directives(isConstant: false))
      spreads.append(spread)
      return .spread(spread)
    }
    return .inline(
      InlineFragment(
        typeCondition: try skip(.on) ? name("a type") : nil, directives: try directives(isConstant: false),
        selectionSet: try selectionSet(depth: depth + 1)))
  }
}
