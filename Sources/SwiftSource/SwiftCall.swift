import ContractBase

/// `base.name(...)` or `base.name { ... }`. The base may be empty.
struct SwiftCall {
  let base: Range<Int>
  let name: Name
  let bracket: Int
}

extension SwiftTokens {
  /// The call that an operand ends in.
  func lastCall(in range: Range<Int>) -> SwiftCall? {
    guard !range.isEmpty, endOfOperand(from: range.lowerBound) >= range.upperBound,
      let bracket = Array(outermost(in: range)).last, has(anyOf: "({", at: bracket), bracket > range.lowerBound,
      let name = name(at: bracket - 1)
    else { return nil }
    return SwiftCall(base: range.lowerBound..<max(bracket - 2, range.lowerBound), name: name, bracket: bracket)
  }

  /// What a closure has after any `a, b in`.
  func closureBody(at brace: Int) -> Range<Int> {
    let head = outermost(in: inside(brace)).prefix(32).prefix { string(at: $0) == nil && !has("for", asNameAt: $0) }
    return head.first { has("in", asNameAt: $0) }.map { ($0 + 1)..<inside(brace).upperBound } ?? inside(brace)
  }

  /// The three parts of `a ? b : c`, or none.
  func ternary(in range: Range<Int>) -> [Range<Int>] {
    let marks = outermost(in: range).filter { has(":", at: $0) || (has("?", at: $0) && !isAttached($0)) }
    var open = 0
    let colon = marks.first {
      open += has("?", at: $0) ? 1 : -1
      return open <= 0
    }
    guard let mark = marks.first, let colon, has("?", at: mark) else { return [] }
    return [range.lowerBound..<mark, (mark + 1)..<colon, (colon + 1)..<range.upperBound].filter { !$0.isEmpty }
  }
}
