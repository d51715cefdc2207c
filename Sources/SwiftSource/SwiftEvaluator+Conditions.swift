import ContractBase

/// Conditions. Two that test the same value agree on every path, however each is written.
extension SwiftEvaluator {
  /// With `wanted`, an open test goes the way that gives that result.
  func holds(_ range: Range<Int>, in code: SwiftContext, wanted: Bool? = nil, depth: Int = 0) throws -> Bool {
    try count(depth: depth)
    let tokens = code.tokens
    let range = tokens.core(of: range)
    guard !range.isEmpty else { return true }
    func part(_ range: Range<Int>) throws -> Bool { try holds(range, in: code, wanted: wanted, depth: depth + 1) }
    for mark in [",", "||", "&&"] {
      guard case let parts = tokens.split(range, at: mark), parts.count > 1 else { continue }
      return try mark == "||" ? parts.contains(where: part) : parts.allSatisfy(part)
    }
    func test(_ label: String, _ subject: Range<Int>, is outcome: Bool) throws -> Bool {
      try matches(label, code[subject], wanted: wanted.map { $0 == outcome }, depth: depth + 1) == outcome
    }
    let sides = tokens.split(range.dropFirst(), at: "=")
    let keyword = tokens.text(at: range.lowerBound)
    if keyword == "let" || keyword == "var", let value = sides.last, !value.isEmpty {
      return try test("nil", value, is: false)
    }
    if keyword == "case", sides.count == 2, !sides[1].isEmpty {
      return try matches(pattern: sides[0], sides[1], in: code, wanted: wanted)
    }
    if let known = try knownOutcome(of: range, in: code, depth: depth) { return known }
    for (mark, outcome) in [("==", true), ("!=", false)] {
      guard case let sides = tokens.split(range, at: mark), sides.count == 2, !sides[0].isEmpty,
        let label = label(in: sides[1], of: tokens)
      else { continue }
      return try test(label, sides[0], is: outcome)
    }
    if keyword == "!", range.count > 1 {
      return try !holds(range.dropFirst(), in: code, wanted: wanted.map(!), depth: depth + 1)
    }
    if let value = try value(of: code[range]), case (let inner, let all) = context(of: value) {
      return try holds(all, in: inner, wanted: wanted, depth: depth + 1)
    }
    return try decide("true", code[range], wanted: wanted, depth: depth)
  }

  func passes(_ test: SwiftBranch.Test, in code: SwiftContext, wanted: Bool?) throws -> Bool {
    switch test {
    case .none: return true
    case .condition(let range): return try holds(range, in: code, wanted: wanted)
    case .patterns(let range, let subject):
      return try code.tokens.split(range, at: ",").contains { item in
        let parts = code.tokens.split(item, at: "where")
        return try matches(pattern: parts[0], subject, in: code, wanted: wanted)
          && parts.dropFirst().allSatisfy { try holds($0, in: code, wanted: wanted) }
      }
    }
  }

  /// Whether a value is the literal or the case that `label` spells.
  func matches(_ label: String, _ subject: SwiftOperand, wanted: Bool? = nil, depth: Int) throws -> Bool {
    try count(depth: depth)
    if let value = try value(of: subject) { return try matches(label, value, wanted: wanted, depth: depth + 1) }
    guard label == "true" || label == "false", case (let code, let range) = context(of: subject) else {
      return try decide(label, subject, wanted: wanted, depth: depth)
    }
    return try holds(range, in: code, wanted: wanted.map { $0 == (label == "true") }, depth: depth + 1)
      == (label == "true")
  }

  private func matches(pattern: Range<Int>, _ subject: Range<Int>, in code: SwiftContext, wanted: Bool?) throws -> Bool
  {
    let tokens = code.tokens
    let bare = pattern.drop { ["let", "var"].contains(tokens.text(at: $0)) }
    guard !bare.isEmpty, bare.count > 1 || (bare.count == pattern.count && !tokens.has("_", asNameAt: bare.lowerBound))
    else { return true }
    if tokens.has("(", at: bare.lowerBound), tokens.has("(", at: subject.lowerBound),
      case (let items, let values) = (
        tokens.split(tokens.core(of: bare), at: ","), tokens.split(tokens.core(of: subject), at: ",")
      ),
      items.count == values.count, !values.contains(where: \.isEmpty)
    {
      return try zip(items, values).allSatisfy { try matches(pattern: $0, $1, in: code, wanted: wanted) }
    }
    let label = label(in: bare, of: tokens)
    if label == ".some" || tokens.has("?", at: bare.upperBound - 1) {
      return try !matches("nil", code[subject], wanted: wanted.map(!), depth: 0)
    }
    // A case whose payload is tested too may be followed by the same case.
    let payload = tokens.has(")", at: bare.upperBound - 1) ? bare.drop { !tokens.has("(", at: $0) }.dropFirst() : 0..<0
    let testsPayload =
      payload.contains { tokens.name(at: $0) == nil && !tokens.has(anyOf: ",:)", at: $0) }
      || payload.contains { ["true", "false", "nil"].contains(tokens.text(at: $0)) }
    if let label, try !matches(label, code[subject], wanted: wanted, depth: 0) { return false }
    guard label == nil || testsPayload else { return true }
    let whole = try identity(of: code[subject], depth: 0) + " ~= " + tokens.location(of: bare).bytes.text
    return try path.decide(.init(subject: whole, label: "true"), at: tokens.location(of: bare), preferring: wanted)
  }

  private func decide(_ label: String, _ subject: SwiftOperand, wanted: Bool?, depth: Int) throws -> Bool {
    let (code, range) = context(of: subject)
    if let known = self.label(in: range, of: code.tokens), known == label || !mayBeStatic(known, beside: label) {
      return known == label
    }
    let test = SwiftPath.Test(subject: try identity(of: subject, depth: depth), label: label)
    return try path.decide(test, at: subject.place, preferring: wanted)
  }

  /// `Genre.fiction` is `.fiction`, if that is a case of it.
  private func label(in range: Range<Int>, of tokens: SwiftTokens) -> String? {
    guard range.count >= 3, let type = tokens.name(at: range.lowerBound), type.startsWithCapital else {
      return tokens.label(in: range)
    }
    return constants.types.cases(of: type).contains(tokens.text(at: range.lowerBound + 2))
      ? tokens.label(in: range.dropFirst()) : nil
  }

  /// The outcome of `a.isEmpty`, or of a comparison of numbers, where literals settle it.
  private func knownOutcome(of range: Range<Int>, in code: SwiftContext, depth: Int) throws -> Bool? {
    let tokens = code.tokens
    func isEmpty(_ name: Int) throws -> Bool? {
      let isLocal =
        tokens.name(at: name).flatMap { constants.local($0, at: tokens[name].span.start, in: code.frame.file) } != nil
      return isLocal && tokens.has(".", at: name + 1) && !path.isClosed
        ? try self.isEmpty(code[name..<name + 1], depth: depth + 1) : nil
    }
    func number(_ operand: SwiftOperand) throws -> Int? {
      try Int(operand.place.bytes.text) ?? value(of: operand).flatMap(number)
    }
    if range.count == 3, tokens.has("isEmpty", asNameAt: range.upperBound - 1) { return try isEmpty(range.lowerBound) }
    let comparisons: [String: (Int, Int) -> Bool] = [
      ">": (>), ">=": (>=), "<": (<), "<=": (<=), "==": (==), "!=": (!=),
    ]
    guard range.count > 2, tokens.kind(at: range.upperBound - 1) == .number,
      let compare = comparisons[tokens.text(at: range.upperBound - 2)],
      let right = Int(tokens.text(at: range.upperBound - 1))
    else { return nil }
    if range.count == 3 { return try number(code[range.dropLast(2)]).map { compare($0, right) } }
    guard range.count == 5, tokens.has("count", asNameAt: range.lowerBound + 2), right == 0 else { return nil }
    return try isEmpty(range.lowerBound).map { compare($0 ? 0 : 1, 0) }
  }

  /// Whether `.name` may be a static member, which can have any value, and not a case.
  private func mayBeStatic(_ known: String, beside label: String) -> Bool {
    guard known.hasPrefix("."), label != "nil", case let name = String(known.dropFirst()) else { return false }
    return !label.hasPrefix(".")
      || constants.sources.files(having: [name, "static"]).contains { file in
        ["let", "var", "func"].contains { file.text.bytes.contains("static \($0) \(name)") }
      }
  }

  /// What a plain name has been given for good: an argument, the value of a local `let` or `if let`, or what `self` is.
  private func value(of operand: SwiftOperand) throws -> SwiftOperand? {
    let (code, range) = context(of: operand)
    let frame = operand.frame
    guard range.count == 1, let name = code.tokens.name(at: range.lowerBound), !frame.hidden.contains(name) else {
      return nil
    }
    if name.isSpelled("self") { return frame.receiver }
    guard let binding = constants.local(name, at: operand.place.span.start, in: frame.file) else { return nil }
    if let argument = try argument(for: binding, in: frame, at: operand.place) { return argument }
    guard let statement = declaration(of: binding), let keyword = binding.declaration.keyword,
      case let tokens = frame.file.tokens,
      tokens.has("let", asNameAt: keyword), tokens.name(at: keyword + 1) == name
    else { return nil }
    if statement.keyword == "let" { return constants.constant(of: binding).map { self.operand(for: $0, at: operand) } }
    guard ["if", "guard"].contains(statement.keyword), keyword == statement.head + 1 || tokens.has(",", at: keyword - 1)
    else { return nil }
    let start = keyword + (tokens.has("=", at: keyword + 2) ? 3 : 1)
    let end = tokens.outermost(in: start..<tokens.count).first {
      tokens.has(anyOf: ",{", at: $0) || tokens.has("else", asNameAt: $0)
    }
    return end.flatMap { $0 > start ? SwiftOperand(place: tokens.location(of: start..<$0), frame: frame) : nil }
  }

  /// Text that is the same for two expressions if they have one value.
  func identity(of operand: SwiftOperand, depth: Int) throws -> String {
    try count(depth: depth)
    if let value = try value(of: operand) { return try identity(of: value, depth: depth + 1) }
    let (code, range) = context(of: operand)
    let tokens = code.tokens
    let frame = operand.frame
    // Each call of `random()` and its like has a result of its own.
    if range.count > 2, tokens.has("(", at: range.upperBound - 2) { return "\(frame.id)@\(operand.place.span.start)" }
    let isOnSelf =
      tokens.has("self", asNameAt: range.lowerBound) && range.count > 2 && tokens.has(".", at: range.lowerBound + 1)
    return try range.dropFirst(isOnSelf ? 2 : 0).map { position in
      let text = tokens.text(at: position)
      let isProperty = isOnSelf && position == range.lowerBound + 2
      guard let name = tokens.name(at: position), isProperty || !tokens.has(".", at: position - 1),
        !name.startsWithCapital
      else { return text }
      if range.count > 1, !isProperty, let value = try value(of: code[position..<position + 1]) {
        return try identity(of: value, depth: depth + 1)
      }
      let offset = tokens[position].span.start
      guard !isProperty, let local = constants.local(name, at: offset, in: frame.file) else {
        let changes = frame.file.syntax.changes(toProperty: name, before: offset)
        return name.isSelf
          ? text
          : try (frame.receiver.map { try identity(of: $0, depth: depth + 1) } ?? "self") + "." + text
            + (changes > 0 ? ":\(changes)" : "")
      }
      let changes = constants.variable(local).changes(in: 0..<frame.file.syntax.position(of: offset)).count
      return "\(text)@\(frame.id):\(local.id.start):\(changes)"
    }.joined()
  }
}

extension SwiftTokens {
  /// How a literal or an enum's case is told from others: `.fiction` for `.fiction(let shelf)` too.
  fileprivate func label(in range: Range<Int>) -> String? {
    guard !range.isEmpty else { return nil }
    let text = text(at: range.lowerBound)
    if range.count == 1 {
      let isLiteral = plainString(at: range.lowerBound) != nil || kind(at: range.lowerBound) == .number
      return isLiteral || ["true", "false", "nil"].contains(text) ? text : nil
    }
    guard text == ".", let name = name(at: range.lowerBound + 1),
      range.count == 2
        || (has("(", at: range.lowerBound + 2) && self[range.lowerBound + 2].last == range.upperBound - 1)
    else { return nil }
    return name.isSpelled("none") ? "nil" : ".\(name)"
  }
}
