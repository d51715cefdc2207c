import ContractBase

/// A statement or a declaration, as positions of tokens.
package struct Statement: Sendable {
  package let range: Range<Int>
  /// The position of its first token after any attributes and modifiers.
  package let head: Int
  /// That token, such as `struct`, `let` or `return`.
  package let keyword: String
  /// Whether it stands between `#if` and `#endif`.
  package let isConditional: Bool

  /// Whether it is the `case` or `default` that starts a branch of a `switch`.
  package var isLabel: Bool { keyword == "case" || keyword == "default" }

  /// What follows the keyword.
  package var rest: Range<Int> { min(head + 1, range.upperBound)..<range.upperBound }
}

extension SwiftTokens {
  private static let modifiers = Set(
    """
    public private fileprivate internal package open final static class indirect required convenience override mutating \
    nonmutating nonisolated lazy weak unowned dynamic
    """.split(separator: " ").map { Name(String($0)) })
  private static let memberWords = Set(["var", "let", "func", "subscript"].map(Name.init))
  private static let continuations = Set(["else", "catch", "where", "throws", "async", "as"].map(Name.init))

  /// The statements of a file, or of what lies between two braces. A `case` or `default` with its colon is one.
  package func statements(in block: Range<Int>) -> [Statement] {
    var statements: [Statement] = []
    var conditions = 0
    var start = block.lowerBound
    while start < block.upperBound {
      let head = min(endOfModifiers(from: start), block.upperBound - 1)
      let keyword = has("#", at: head) ? "#" + text(at: head + 1) : name(at: head) == nil ? "" : text(at: head)
      let end = end(from: head, limit: block.upperBound, isLabel: keyword == "case" || keyword == "default")
      switch keyword {
      case "#if": conditions += 1
      case "#endif": conditions -= 1
      case "#else", "#elseif": break
      default:
        statements.append(Statement(range: start..<end, head: head, keyword: keyword, isConditional: conditions > 0))
      }
      start = has(";", at: end) ? end + 1 : end
    }
    return statements
  }

  private func endOfModifiers(from start: Int) -> Int {
    var position = start
    while true {
      if has("@", at: position) {
        position += name(at: position + 1) == nil ? 1 : 2
        while has(".", at: position), isAttached(position) { position += 2 }
        if isAttached(position) { position = endOfGenerics(from: position) }
      } else if let word = name(at: position), Self.modifiers.contains(word), isModifier(at: position) {
        position += 1
      } else {
        return position
      }
      if has("(", at: position), isAttached(position) { position = self[position].last + 1 }
    }
  }

  /// The position after the angle brackets that start here, if any do. The tokens take `>>` and `>?` for operators.
  func endOfGenerics(from start: Int) -> Int {
    guard has("<", at: start) else { return start }
    var depth = 0
    let last = outermost(in: start..<count).prefix(64).first { position in
      let text = source[self[position].span].bytes
      depth += text.count { $0 == "<" } - (text.first == UInt8(ascii: "-") ? 0 : text.count { $0 == ">" })
      return depth <= 0
    }
    return last.map { $0 + 1 } ?? start
  }

  /// Most of them may also be a variable's name, and `class` may start a type.
  private func isModifier(at position: Int) -> Bool {
    let next = has("(", at: position + 1) ? self[position + 1].last + 1 : position + 1
    guard let word = name(at: next), next == position + 1 || !self[next].startsLine else { return has("@", at: next) }
    return !has("class", asNameAt: position) || Self.memberWords.contains(word) || Self.modifiers.contains(word)
  }

  private func end(from head: Int, limit: Int, isLabel: Bool) -> Int {
    let isDirective = has("#", at: head)
    var position = self[head].last + 1
    while position < limit, !has(";", at: position) {
      if isLabel, has(":", at: position) { return position + 1 }
      if self[position].startsLine, isDirective || !continues(at: position) { break }
      position = self[position].last + 1
    }
    return min(position, limit)
  }

  /// Whether a token that starts a line belongs to the statement of the line before.
  private func continues(at position: Int) -> Bool {
    if has(anyOf: "{.:?=+&,", at: position) || has(anyOf: ".,:=+&", at: position - 1) { return true }
    if isOperator(at: position) || (isOperator(at: position - 1) && !isAttached(position - 1)) { return true }
    return name(at: position).map(Self.continuations.contains) == true
      || ["guard", "if", "where"].contains { has($0, asNameAt: position - 1) }
  }

  private func isOperator(at position: Int) -> Bool { kind(at: position) == .other || has("?", at: position) }

  /// Whether a statement has this modifier, with no `(set)` after it.
  package func has(modifier: String, in statement: Statement) -> Bool {
    outermost(in: statement.range.lowerBound..<statement.head).contains {
      has(modifier, asNameAt: $0) && !has("(", at: $0 + 1)
    }
  }

  package func isPrivate(_ statement: Statement) -> Bool {
    has(modifier: "private", in: statement) || has(modifier: "fileprivate", in: statement)
  }

  /// Whether it has an attribute that may be a macro or a property wrapper. The compiler's own start in lower case.
  package func hasCustomAttribute(_ statement: Statement) -> Bool {
    outermost(in: statement.range.lowerBound..<statement.head).contains {
      has("@", at: $0) && name(at: $0 + 1)?.startsWithCapital == true
        && !["MainActor", "ObservationIgnored"].contains(text(at: $0 + 1))
    }
  }

  /// The position of the first opening brace that isn't inside other brackets.
  package func brace(in range: Range<Int>) -> Int? { outermost(in: range).first { has("{", at: $0) } }

  /// What lies between a bracket and its partner.
  package func inside(_ open: Int) -> Range<Int> { (open + 1)..<max(self[open].last, open + 1) }

  package func location(at position: Int) -> Location { location(of: position..<position + 1) }
}

extension Name {
  package var startsWithCapital: Bool { utf8.first?.isUppercase == true }
}
