import ContractBase
import GraphQLSyntax

/// A `// contracts:` comment, which overrides what is made of the literals or the model below it.
package struct SwiftAnnotation: Sendable {
  package enum Order: Sendable {
    case operation(NameUse)
    case unchecked(reason: String)
    case ignore
    case ignoreFile
  }

  static let prefix = Array("contracts:".utf8)
  private static let words = ["operation", "unchecked", "ignore", "ignore-file"]
  private static let typeWords = ["struct", "class", "enum", "typealias"]

  package let order: Order
  package let location: Location
  /// The positions of the tokens that it covers.
  package let range: Range<Int>
  /// Whether those are a function or a type, which may have literals that it isn't meant for.
  package let coversBlock: Bool
  /// Where the keyword is, if they declare a type, which may be the operation's model.
  package let typeKeyword: Location?

  /// What follows `contracts:`, if the comment starts with that.
  static func text(of comment: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
    let text = comment.drop { $0 == "/" || $0 == "*" || $0.isWhitespace }
    guard text.starts(with: prefix) else { return nil }
    return text.dropFirst(prefix.count).dropLast(comment.starts(with: "/*".utf8) ? 2 : 0)
  }

  /// Nil for any other comment. It throws for one that is nearly an annotation.
  package init?(_ comment: Span, in tokens: SwiftTokens) throws {
    location = tokens.source[comment]
    guard let words = Self.text(of: location.bytes)?.split(whereSeparator: \.isWhitespace), let word = words.first?.text
    else { return nil }
    switch word {
    case "ignore": order = .ignore
    case "ignore-file": order = .ignoreFile
    case "unchecked":
      order = .unchecked(reason: words.count > 1 ? words.dropFirst().map(\.text).joined(separator: " ") : "unchecked")
    case "operation" where words.count > 1:
      order = .operation(NameUse(Name(words[1].text), at: tokens.source[Span(words[1].startIndex, words[1].endIndex)]))
    case "operation":
      throw Finding(.unreadSource, "this comment has no effect without the operation's name", at: location)
    default:
      let hint = Suggestions.hint(for: word, among: Self.words)
      guard !hint.isEmpty else { return nil }
      throw Finding(.unreadSource, "`contracts: \(word.shortened())` has no effect\(hint)", at: location)
    }
    range = Self.range(after: comment, in: tokens)
    coversBlock = tokens.outermost(in: range).contains { tokens.has("{", at: $0) }
    typeKeyword = tokens.outermost(in: range).first { position in
      Self.typeWords.contains(tokens.text(at: position)) && tokens.name(at: position + 1) != nil
        && !["func", "var"].contains(tokens.text(at: position + 1))
    }.map { tokens.location(of: $0..<$0 + 1) }
  }

  /// The next statement, argument or declaration; or, for a comment that ends a line of code, that line.
  private static func range(after comment: Span, in tokens: SwiftTokens) -> Range<Int> {
    var start = tokens.tokens.partitionPoint { $0.span.start >= comment.end }
    let endsCode =
      start > 0 && !tokens.source.bytes[tokens[start - 1].span.end..<comment.start].contains(where: \.isLineBreak)
    if endsCode, start == tokens.count || tokens[start].startsLine {
      let first = tokens.tokens[..<start].lastIndex(where: \.startsLine) ?? 0
      return first..<max(start, tokens.endOfStatement(from: first))
    }
    let first = start
    while tokens.has("@", at: start), start + 1 < tokens.count { start = tokens.endOfOperand(from: start + 1) }
    return first..<max(first, tokens.endOfStatement(from: start))
  }
}
