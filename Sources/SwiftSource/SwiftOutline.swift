import ContractBase

/// The scopes of a Swift file and the names that each declares, so that a name can be followed to its constant.
struct SwiftOutline: Sendable {
  struct Scope: Sendable {
    let parent: Int?
    /// The position of its opening brace, which the file itself lacks.
    var brace: Int?
    /// The type that it is the body of, with its keyword, such as `class` or `extension`, and what that inherits.
    var type: Name?
    var keyword: Name?
    var supertypes: [Name] = []
    /// The function that it is the body of, or lies in.
    var function: Name?
    /// For a function's own body: the position of the parenthesis before its parameters.
    var parenthesis: Int?
    var declarations: [Name: [Declaration]] = [:]

    /// Whether its names can be used before they are declared, and from other files.
    var holdsMembers: Bool { parent == nil || type != nil }
  }

  struct Declaration: Sendable {
    /// The position from which the name means this.
    let start: Int
    /// Where the value of a constant starts. A variable or a parameter has none.
    var value: Int?
    var isPrivate = false
    /// Whether it is an enum's case, whose value only `rawValue` gives.
    var isCase = false
    /// The position of its keyword. A parameter has none.
    var keyword: Int?
    /// Whether it is a `var`, or a `let` that gets its value later.
    var isAssignable = false
    /// The type that is written for it, if that is one plain name.
    var type: Name?
    /// The positions of the opening brace of a function or a computed property, and of a function's parenthesis.
    var body: Int?
    var parameters: Int?
  }

  /// What a declaration has said of the braces that are to come.
  private struct Heading {
    /// Braces before this position are in its parameters.
    var end: Int
    var type: Name?
    var keyword: Name?
    var supertypes: [Name] = []
    var function: Name?
    var parenthesis: Int?
    var parameters: [(name: Name, type: Name?)] = []
  }

  private static let typeWords = Set(["class", "struct", "enum", "extension", "actor", "protocol"].map(Name.init))

  private(set) var scopes = [Scope(parent: nil)]
  /// The name that the value at each position is given, and whether it may be added to later.
  private(set) var labels: [Int: (name: Name, isVariable: Bool)] = [:]
  /// For each name, the types that declare it, and the file itself if it does.
  private(set) var memberScopes: [Name: [Int]] = [:]
  /// For each type, the scopes that declare or extend it.
  private(set) var typeScopes: [Name: [Int]] = [:]
  private var scopeOfToken: [Int32] = []
  private let tokens: SwiftTokens
  private var current = 0
  private var heading: Heading?

  init(_ tokens: SwiftTokens) {
    self.tokens = tokens
    for position in 0..<tokens.count {
      scopeOfToken.append(Int32(current))
      if tokens.has("{", at: position) {
        open(at: position)
      } else if tokens.has("}", at: position) {
        current = scopes[current].parent ?? 0
        if heading?.end ?? 0 <= position { heading = nil }
      } else if let word = tokens.name(at: position), !tokens.has(".", at: position - 1) {
        read(word, at: position)
      }
    }
    for (index, scope) in scopes.enumerated() where scope.holdsMembers {
      if let type = scope.type { typeScopes[type, default: []].append(index) }
      for name in scope.declarations.keys { memberScopes[name, default: []].append(index) }
    }
  }

  /// The scopes around a position, from the innermost, as far as the limit of nesting.
  func scopes(around position: Int) -> [Scope] {
    let chain = sequence(first: Int(scopeOfToken[position])) { scopes[$0].parent }.prefix(Limits.nesting)
    return chain.map { scopes[$0] }
  }

  func function(around position: Int) -> Name? { scopes[Int(scopeOfToken[position])].function }

  private mutating func read(_ word: Name, at position: Int) {
    let next = tokens.name(at: position + 1)
    if Self.typeWords.contains(word), next != nil {
      var last = position + 1
      while tokens.has(".", at: last + 1) { last += 2 }
      heading = Heading(
        end: position, type: tokens.name(at: last), keyword: word, supertypes: supertypes(after: last))
    } else if (word.isSpelled("func") && next != nil) || word.isSpelled("init") || word.isSpelled("subscript") {
      readFunction(named: word.isSpelled("func") ? next : nil, at: position)
    } else if word.isSpelled("for"), !tokens.has(":", at: position + 1), heading?.end ?? 0 <= position {
      heading = Heading(end: position, parameters: names(before: "in", from: position + 1))
    } else if word.isSpelled("let") || word.isSpelled("var") || (word.isSpelled("case") && scopes[current].type != nil)
    {
      // What `class` starts here is a member.
      if heading?.type == word { heading = nil }
      readDeclarations(at: position, isVariable: word.isSpelled("var"))
    }
  }

  private mutating func readFunction(named name: Name?, at position: Int) {
    guard let open = (position..<min(position + 64, tokens.count)).first(where: { tokens.has("(", at: $0) }) else {
      return
    }
    let close = tokens[open].last
    let parameters = tokens.outermost(in: open + 1..<max(close, open + 1)).filter { tokens.has(":", at: $0 + 1) }
    heading = Heading(
      end: close, function: name, parenthesis: name == nil ? nil : open,
      parameters: parameters.compactMap { position in tokens.name(at: position).map { ($0, type(after: position)) } })
    guard let name, let end = endOfTextResult(after: close) else { return }
    var declaration = declaration(at: position)
    declaration.parameters = open
    declaration.body = tokens.has("{", at: end) ? end : nil
    scopes[current].declarations[name.ofFunction, default: []].append(declaration)
  }

  /// Where `-> String` or `-> [String]` ends. No other function can put a document together.
  private func endOfTextResult(after close: Int) -> Int? {
    guard let arrow = (close + 1...close + 3).first(where: { tokens.text(at: $0) == "->" }) else { return nil }
    let isList = tokens.has("[", at: arrow + 1)
    return tokens.has("String", asNameAt: arrow + 1 + isList.score) ? arrow + 2 + 2 * isList.score : nil
  }

  private func supertypes(after name: Int) -> [Name] {
    var position = tokens.endOfGenerics(from: name + 1)
    var names: [Name] = []
    while tokens.has(anyOf: ":,&", at: position) {
      position += tokens.has("@", at: position + 1) ? 3 : 1
      while tokens.has(".", at: position + 1) { position += 2 }
      names += tokens.name(at: position).map { [$0] } ?? []
      position = tokens.endOfGenerics(from: position + 1)
    }
    return names
  }

  /// The `T` of `name: T`, `name: any T` or `name: some T`.
  private func type(after name: Int) -> Name? {
    guard tokens.has(":", at: name + 1) else { return nil }
    var last = name + 2 + ["any", "some"].contains(tokens.text(at: name + 2)).score
    while tokens.has(".", at: last + 1), tokens.isAttached(last + 1) { last += 2 }
    return tokens.name(at: last)
  }

  private func declaration(at keyword: Int, start: Int? = nil) -> Declaration {
    let isPrivate = (keyword - 2..<keyword).contains {
      tokens.has("private", asNameAt: $0) || tokens.has("fileprivate", asNameAt: $0)
    }
    return Declaration(start: start ?? keyword, isPrivate: isPrivate, keyword: keyword)
  }

  /// The names that `for a in` or a closure's `a, b in` declares; none if `word` doesn't come soon.
  private func names(before word: String, from start: Int) -> [(name: Name, type: Name?)] {
    let head = (start..<min(start + 64, tokens.count)).prefix {
      !tokens.has(anyOf: "{}=", at: $0) && tokens.string(at: $0) == nil && !tokens.has("for", asNameAt: $0)
    }
    let end = head.firstIndex { tokens.has(word, asNameAt: $0) && !tokens.has(":", at: $0 + 1) }
    return end.map { head[..<$0].compactMap(tokens.name).map { ($0, nil) } } ?? []
  }

  private mutating func open(at position: Int) {
    var scope = Scope(parent: current, brace: position, function: scopes[current].function)
    var parameters = names(before: "in", from: position + 1)
    if let heading, heading.end < position {
      (scope.type, scope.keyword, scope.supertypes) = (heading.type, heading.keyword, heading.supertypes)
      scope.function = heading.function ?? scope.function
      scope.parenthesis = heading.parenthesis
      parameters += heading.parameters
      self.heading = nil
    }
    for (name, type) in parameters { scope.declarations[name] = [Declaration(start: position, type: type)] }
    current = scopes.count
    scopes.append(scope)
  }

  private mutating func readDeclarations(at keyword: Int, isVariable: Bool) {
    guard let name = tokens.name(at: keyword + 1) else {
      // A pattern, as in `let (a, b)` or `case let .some(a)`.
      guard keyword + 1 < tokens.count else { return }
      for name in (keyword + 1..<tokens.endOfOperand(from: keyword + 1)).prefix(64).compactMap(tokens.name) {
        scopes[current].declarations[name, default: []].append(declaration(at: keyword))
      }
      return
    }
    let mark = tokens.outermost(in: keyword + 2..<max(tokens.count, keyword + 2)).prefix(64).first {
      tokens.has(anyOf: "={},;)", at: $0) || tokens[$0].startsLine
    }
    // In `if let a`, the name is also an earlier one.
    var declaration = declaration(at: keyword, start: keyword + 2)
    if let mark, mark + 1 < tokens.count, tokens.has(anyOf: "={", at: mark) {
      let isComputed = tokens.has("{", at: mark)
      let value = mark + (isComputed && tokens.has("return", asNameAt: mark + 1) ? 2 : 1)
      guard value < tokens.count else { return }
      let isConstant = isComputed == isVariable
      labels[value] = (name, !isConstant)
      // In `let a = a + b`, the second `a` is an earlier one.
      let end = tokens.operands(from: value).last?.upperBound ?? value
      declaration = self.declaration(at: keyword, start: end)
      declaration.value = isConstant ? value : nil
      declaration.body = isComputed && isVariable ? mark : nil
    }
    declaration.isAssignable = declaration.value == nil
    declaration.type = type(after: keyword + 1)
    declaration.isCase = tokens.has("case", asNameAt: keyword)
    scopes[current].declarations[name, default: []].append(declaration)
  }
}

extension Name {
  /// What a function of this name is declared as, since a property may have the same.
  var ofFunction: Name { Name("\(self)()") }
}
