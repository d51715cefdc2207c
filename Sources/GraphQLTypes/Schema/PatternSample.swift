import ContractBase

/// Makes a short string that a regular expression matches. It knows classes, groups, alternatives and repeats, but
/// passes over look-arounds and back-references, so the caller's own check has the last word.
struct PatternSample {
  private var rest: ArraySlice<Unicode.Scalar>

  static func text(matching pattern: String) -> String {
    var sample = PatternSample(rest: Array(pattern.unicodeScalars)[...])
    return sample.firstAlternative(depth: 0)
  }

  /// Reads to the end of the group, and returns a match for its first alternative.
  private mutating func firstAlternative(depth: Int) -> String {
    var (text, isFirst) = ("", true)
    while let next = rest.popFirst(), next != ")" {
      if next == "|" {
        isFirst = false
        continue
      }
      let atom = atom(next, depth: depth)
      let count = repeats()
      if isFirst, text.utf8.count + atom.utf8.count * count < 10_000 { text += String(repeating: atom, count: count) }
    }
    return text
  }

  private mutating func atom(_ first: Unicode.Scalar, depth: Int) -> String {
    switch first {
    case "^", "$": return ""
    case ".": return "a"
    case "\\": return escaped()
    case "[": return member()
    case "(" where depth < 32:
      let isLookAround = ["?=", "?!", "?<=", "?<!"].contains { rest.starts(with: $0.unicodeScalars) }
      if rest.first == "?", !isLookAround {
        rest = rest.drop { $0 != ":" && $0 != ">" && $0 != ")" }
        if rest.first != ")" { rest = rest.dropFirst() }
      }
      let text = firstAlternative(depth: depth + 1)
      return isLookAround ? "" : text
    default: return String(first)
    }
  }

  private mutating func escaped() -> String {
    guard let next = rest.popFirst() else { return "" }
    if next == "p", rest.first == "{" { rest = rest.drop { $0 != "}" }.dropFirst() }
    let samples: [Unicode.Scalar: String] = [
      "d": "1", "w": "a", "s": " ", "D": "a", "W": "-", "S": "a", "p": "a", "n": "\n", "t": "\t", "b": "", "A": "",
      "z": "", "Z": "",
    ]
    return samples[next] ?? String(next)
  }

  private mutating func member() -> String {
    let isNegated = rest.first == "^"
    if isNegated { rest = rest.dropFirst() }
    var members: [String] = []
    while let next = rest.popFirst(), next != "]" { members.append(next == "\\" ? escaped() : String(next)) }
    return isNegated ? ["a", "1", "A", "_"].first { !members.contains($0) } ?? "~" : members.first ?? ""
  }

  private mutating func repeats() -> Int {
    guard let mark = rest.first, ["*", "+", "?", "{"].contains(mark) else { return 1 }
    var count = 1
    if mark == "{" {
      count = Int(String(String.UnicodeScalarView(rest.dropFirst().prefix { $0 != "," && $0 != "}" }))) ?? 1
      rest = rest.drop { $0 != "}" }
    }
    rest = rest.dropFirst()
    if rest.first == "?" || rest.first == "+" { rest = rest.dropFirst() }
    return min(max(count, 0), 1000)
  }
}
