import ContractBase

/// How much the names around a reply, such as its file's or its test's, repeat an operation's.
struct NameLikeness {
  /// The telling first.
  private let hints: [[UInt8]]
  /// The stems of the operations that a hint may be named after.
  let stems: [String]

  private static let fillers = Set(["query", "mutation", "subscription", "get", "fetch", "by"].map { Array($0.utf8) })

  private static let kinds: Set = [
    "query", "mutation", "subscription", "response", "reply", "result", "fixture", "mock", "stub", "json", "data",
  ]

  init(_ hints: [String]) {
    self.hints = hints.map(Self.letters)
    stems = hints.flatMap { [$0, Self.firstPart(of: $0)] }.map { Self.stem(of: $0).joined() }
  }

  static func firstPart(of name: String) -> String { String(name.prefix { !"._- ".contains($0) }) }

  static func letters(of text: String) -> [UInt8] { text.utf8.filter { $0.isLetter || $0.isDigit }.map(\.lowercased) }

  /// The words of a name, without those at its end that only say what kind of thing it is.
  static func stem(of name: String) -> [String] {
    var words = name.lowercasedWords
    while words.count > 1, let last = words.last, kinds.contains(last) { words.removeLast() }
    return words
  }

  /// 0 unless a hint has half of the name's words, or is itself some of them.
  func score(_ name: String) -> Int {
    let words = name.lowercasedWords.map { Array($0.utf8) }.filter { !Self.fillers.contains($0) }
    let scores = hints.enumerated().map { position, hint in
      if hint == Self.letters(of: name) { return 1_000_000 - position }
      let found = words.filter { hint.offset(of: $0) != nil }
      guard !found.isEmpty, found.count * 2 >= words.count || found.joined().elementsEqual(hint) else { return 0 }
      return found.count * 100 / words.count * 1000 + min(found.joined().count, 99) * 10 - position
    }
    return scores.max() ?? 0
  }
}
