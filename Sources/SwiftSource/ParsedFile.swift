import ContractBase

/// A Swift file, read closely.
final class ParsedFile: Sendable {
  let tokens: SwiftTokens
  let outline: SwiftOutline
  private let settersByName = Memo<Name, [Int: Name]>()
  private let blocks = Memo<Int, [Statement]>()

  init(_ tokens: SwiftTokens) {
    self.tokens = tokens
    outline = SwiftOutline(tokens)
  }

  /// Those between the brace at this position and its partner.
  func statements(in brace: Int) -> [Statement] {
    blocks.value(for: brace) { tokens.statements(in: tokens.inside(brace)) }
  }

  /// Each position at which a name is changed, with the function that does so.
  func setters(of name: Name) -> [Int: Name] {
    settersByName.value(for: name) {
      let positions = tokens.positions(of: name).filter {
        !["let", "var"].contains(tokens.text(at: $0 - 1)) && SwiftVariable.change(at: $0, in: tokens) != nil
      }
      return Dictionary(uniqueKeysWithValues: positions.map { ($0, outline.function(around: $0) ?? name) })
    }
  }

  func statement(at position: Int, in brace: Int) -> Statement? {
    let all = statements(in: brace)
    return all[all.partitionPoint { $0.range.upperBound > position }...].first
  }

  /// The position of the token that holds a byte, or comes last before it.
  func position(of offset: Int) -> Int { max(tokens.tokens.partitionPoint { $0.span.start > offset } - 1, 0) }

  /// What a name means at a position, if this scope of a function declares it.
  func local(named name: Name, of scope: SwiftOutline.Scope, at position: Int) -> SwiftOutline.Declaration? {
    let all = scope.declarations[name] ?? []
    let earlier = all[..<all.partitionPoint { $0.start > position }].suffix(Limits.nesting)
    return earlier.last { reaches(position, $0, of: scope) }
  }

  /// What `if let` declares ends with its block, and what a `case` of a `switch` declares ends at the next.
  private func reaches(_ position: Int, _ declaration: SwiftOutline.Declaration, of scope: SwiftOutline.Scope) -> Bool {
    guard let keyword = declaration.keyword, let brace = scope.brace, let own = statement(at: keyword, in: brace)
    else { return true }
    if ["if", "while", "for"].contains(own.keyword) {
      return tokens.brace(in: keyword..<own.range.upperBound).map { position < tokens[$0].last } ?? false
    }
    let all = statements(in: brace)
    return all.first?.isLabel != true
      || !all[all.partitionPoint { $0.head > keyword }...].prefix { $0.head < position }.contains(where: \.isLabel)
  }
}
