import ContractBase

/// One way through an `if`, a `guard` or a `switch`. The first whose test passes is taken.
struct SwiftBranch {
  enum Test {
    case condition(Range<Int>)
    /// The patterns of a `case`, with any `where` clause.
    case patterns(Range<Int>, subject: Range<Int>)
    case none
  }

  let test: Test
  let body: Range<Int>
}

extension SwiftTokens {
  /// Nil for any other statement.
  func branches(of statement: Statement) -> [SwiftBranch]? {
    switch statement.keyword {
    case "if": return branches(ofIf: statement.rest)
    case "switch": return branches(ofSwitch: statement.rest)
    case "do":
      return has("{", at: statement.head + 1) ? [SwiftBranch(test: .none, body: inside(statement.head + 1))] : nil
    case "guard":
      let end = statement.range.upperBound
      guard let word = outermost(in: statement.rest).first(where: { has("else", asNameAt: $0) }), has("{", at: word + 1)
      else { return nil }
      return [
        SwiftBranch(test: .condition((statement.head + 1)..<word), body: end..<end),
        SwiftBranch(test: .none, body: inside(word + 1)),
      ]
    default: return nil
    }
  }

  private func branches(ofIf range: Range<Int>) -> [SwiftBranch]? {
    var branches: [SwiftBranch] = []
    var start = range.lowerBound
    while true {
      // Any other brace is a closure in the condition.
      let body = outermost(in: start..<max(start, range.upperBound)).first {
        has("{", at: $0) && (self[$0].last + 1 >= range.upperBound || has("else", asNameAt: self[$0].last + 1))
      }
      guard let body else { return nil }
      branches.append(SwiftBranch(test: body > start ? .condition(start..<body) : .none, body: inside(body)))
      start = self[body].last + 2
      guard start < range.upperBound else { break }
      if has("if", asNameAt: start) { start += 1 }
    }
    return branches + [SwiftBranch(test: .none, body: range.upperBound..<range.upperBound)]
  }

  private func branches(ofSwitch range: Range<Int>) -> [SwiftBranch]? {
    guard let brace = Array(outermost(in: range)).last, has("{", at: brace), brace > range.lowerBound else {
      return nil
    }
    let labels = statements(in: inside(brace)).filter(\.isLabel)
    guard !labels.isEmpty, !inside(brace).contains(where: { has("fallthrough", asNameAt: $0) }) else { return nil }
    return zip(labels, labels.dropFirst().map(\.range.lowerBound) + [inside(brace).upperBound]).map { label, end in
      SwiftBranch(
        test: label.keyword == "case" ? .patterns(label.rest.dropLast(), subject: range.lowerBound..<brace) : .none,
        body: label.range.upperBound..<max(end, label.range.upperBound))
    }
  }

  /// Without the parentheses around it, and any `try` or `await` before it.
  func core(of range: Range<Int>) -> Range<Int> {
    var range = range
    while range.count > 1 {
      if has("(", at: range.lowerBound), self[range.lowerBound].last == range.upperBound - 1 {
        range = inside(range.lowerBound)
      } else if has("try", asNameAt: range.lowerBound) || has("await", asNameAt: range.lowerBound) {
        range = range.dropFirst()
      } else {
        break
      }
    }
    return range
  }

  /// The names of `a.b.c`, if that is all that the range holds.
  func path(in range: Range<Int>) -> [Name]? {
    let names = stride(from: range.lowerBound, to: range.upperBound, by: 2).compactMap(name)
    let isDotted = stride(from: range.lowerBound + 1, to: range.upperBound, by: 2).allSatisfy { has(".", at: $0) }
    return isDotted && names.count * 2 - 1 == range.count ? names : nil
  }
}
