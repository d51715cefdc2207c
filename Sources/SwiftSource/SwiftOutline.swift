import ContractBase

/// The scopes of a Swift file and the names that each declares, so that a name can be followed to its constant.
struct SwiftOutline: Sendable {
  struct Scope: Sendable {
    let parent: Int?
    /// The type that it is the body of.
    var type: Name?
    /// The function that it is the body of, or lies in.
    var function: Name?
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
  }

  /// What a declaration has said of the braces that are to come.
  private struct Heading {
    /// Braces before this position are in its parameters.
    var end: Int
    var type: Name?
    var function: Name?
    var parameters: [Name] = []
  }

  private static let typeWords = Set(["class", "struct", "enum", "extension", "actor", "protocol"].map(Name.init))

  private(set) var scopes = [Scope(parent: nil)]
  /// The name that the value at each position is given, and whether it may be added to later.
  private(set) var labels: [Int: (name: Name, isVariable: Bool)] = [:]
  /// For each name, the types that declare it, and the file itself if it does.
  private(set) var memberScopes: [Name: [Int]] = [:]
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
      heading = Heading(end: position, type: tokens.name(at: last))
    } else if (word.isSpelled("func") && next != nil) || word.isSpelled("init") || word.isSpelled("subscript") {
      readFunction(named: word.isSpelled("func") ? next : nil, at: position)
    } else if word.isSpelled("for"), !tokens.has(":", at: position + 1) {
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
    heading = Heading(end: close, function: name, parameters: parameters.compactMap(tokens.name))
  }

  /// The names that `for a in` or a closure's `a, b in` declares; none if `word` doesn't come soon.
  private func names(before word: String, from start: Int) -> [Name] {
    let head = (start..<min(start + 64, tokens.count)).prefix {
      !tokens.has(anyOf: "{}=", at: $0) && tokens.string(at: $0) == nil && !tokens.has("for", asNameAt: $0)
    }
    let end = head.firstIndex { tokens.has(word, asNameAt: $0) && !tokens.has(":", at: $0 + 1) }
    return end.map { head[..<$0].compactMap(tokens.name) } ?? []
  }

  private mutating func open(at position: Int) {
    var scope = Scope(parent: current, function: scopes[current].function)
    var parameters = names(before: "in", from: position + 1)
    if let heading, heading.end < position {
      scope.type = heading.type
      scope.function = heading.function ?? scope.function
      parameters += heading.parameters
      self.heading = nil
    }
    for name in parameters { scope.declarations[name] = [Declaration(start: position)] }
    current = scopes.count
    scopes.append(scope)
  }

  private mutating func readDeclarations(at keyword: Int, isVariable: Bool) {
    guard let name = tokens.name(at: keyword + 1) else {
      // A pattern, as in `let (a, b)` or `case let .some(a)`.
      guard keyword + 1 < tokens.count else { return }
      for name in (keyword + 1..<tokens.endOfOperand(from: keyword + 1)).prefix(64).compactMap(tokens.name) {
        scopes[current].declarations[name, default: []].append(Declaration(start: keyword))
      }
      return
    }
    let mark = tokens.outermost(in: keyword + 2..<max(tokens.count, keyword + 2)).prefix(64).first {
      tokens.has(anyOf: "={},;)", at: $0) || tokens[$0].startsLine
    }
    var declaration = Declaration(start: keyword)
    declaration.isPrivate = (keyword - 2..<keyword).contains {
      tokens.has("private", asNameAt: $0) || tokens.has("fileprivate", asNameAt: $0)
    }
    if let mark, mark + 1 < tokens.count, tokens.has(anyOf: "={", at: mark) {
      let isComputed = tokens.has("{", at: mark)
      let value = mark + (isComputed && tokens.has("return", asNameAt: mark + 1) ? 2 : 1)
      guard value < tokens.count else { return }
      let isConstant = isComputed == isVariable
      labels[value] = (name, !isConstant)
      // In `let a = a + b`, the second `a` is an earlier one.
      let end = tokens.operands(from: value).last?.upperBound ?? value
      declaration = Declaration(start: end, value: isConstant ? value : nil, isPrivate: declaration.isPrivate)
    }
    declaration.isCase = tokens.has("case", asNameAt: keyword)
    scopes[current].declarations[name, default: []].append(declaration)
  }
}
