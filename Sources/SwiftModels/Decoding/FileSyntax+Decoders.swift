import ContractBase
import SwiftSource

extension FileSyntax {
  /// Whether each `decode(_:from:)` there is called on a decoder that no code can have given a strategy for keys.
  func decodesOnlyPlainly(in range: Range<Int>) -> Bool {
    let calls = positions(of: Name("decode")).filter { call in
      range.contains(call) && tokens.has("(", at: call + 1) && !tokens.has("func", asNameAt: call - 1)
        && tokens.outermost(in: tokens.inside(call + 1)).contains { tokens.has("from", asNameAt: $0) }
    }
    return !calls.isEmpty
      && calls.allSatisfy { call in
        guard tokens.has(".", at: call - 1) else { return false }
        if makesDecoder(at: call - 4) { return true }
        let isOwn = !tokens.has(".", at: call - 3) || ["self", "Self"].contains(tokens.text(at: call - 4))
        return isOwn && tokens.name(at: call - 2).map { isPlainDecoder($0, in: range) } == true
      }
  }

  private func makesDecoder(at position: Int) -> Bool {
    tokens.has("JSONDecoder", asNameAt: position) && tokens.has("(", at: position + 1)
      && tokens.has(")", at: position + 2)
  }

  /// Whether it is made there, out of other files' reach, and is never handed on.
  private func isPlainDecoder(_ name: Name, in range: Range<Int>) -> Bool {
    func declaresOne(_ position: Int) -> Bool {
      guard let statement = statement(at: position), statement.head + 1 == position,
        ["let", "var"].contains(statement.keyword), case let made = statement.range.upperBound - 3,
        makesDecoder(at: made), tokens.has("=", at: made - 1), case let block = block(around: position)
      else { return false }
      return tokens.isPrivate(statement) || (block != Self.top && owner(of: block) == nil)
    }
    func isHarmless(_ position: Int) -> Bool {
      // The parameter of an `init(from:)` often has the same name.
      if statement(at: block(around: position)).map(isDecodingInitializer) == true
        || statement(at: position).map(isDecodingInitializer) == true
      {
        return true
      }
      guard tokens.has(".", at: position + 1) else { return false }
      let member = tokens.text(at: position + 2)
      return member == "decode" || (tokens.has("=", at: position + 3) && member != "keyDecodingStrategy")
    }
    let mentions = positions(of: name).filter(range.contains)
    return mentions.contains(where: declaresOne) && mentions.allSatisfy { declaresOne($0) || isHarmless($0) }
  }

  private func isDecodingInitializer(_ statement: Statement) -> Bool {
    statement.keyword == "init" && tokens.has("from", asNameAt: statement.head + 2)
  }
}
