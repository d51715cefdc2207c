import ContractBase
import SchemaChanges

/// The distinct lines of some releases' locks. Most are shared, so each is kept and parsed once.
final class LockLines: Sendable {
  /// What a line's first word says that it is. Any other line is a fact of `SchemaFacts`.
  enum Keyword: String, CaseIterable {
    /// These three start an operation.
    case query, mutation, subscription
    /// JSON with the details of the operation above it.
    case with
    /// JSON with the fields that a stub's body has.
    case stub
    /// A JSON string that says what couldn't be read of the release.
    case unread
    /// The facts may be those of a later schema than the release's own.
    case late
  }

  struct Line: Sendable {
    /// Among the distinct lines, from 0.
    let number: Int
    let keyword: Keyword?
  }

  private let state = Locked<(lines: [UInt64: Line], texts: [Source])>(([:], []))

  /// By their numbers. The text of JSON lacks its keyword.
  var texts: [Source] { state.withLock(\.texts) }

  func add(_ sealed: SealedText) -> [Line] {
    let place = Location.line(1, of: sealed.source.path)
    return state.withLock { state in
      sealed.lines.map { line in
        if let known = state.lines[line.hash] { return known }
        let bytes = sealed.source.bytes[line.span.range]
        let word = bytes.prefix(while: \.isLetter)
        let new = Line(number: state.texts.count, keyword: Keyword(rawValue: word.text))
        let isJSON = [.with, .stub, .unread].contains(new.keyword)
        state.lines[line.hash] = new
        state.texts.append(Source(bytes: Array(bytes.dropFirst(isJSON ? word.count : 0)), blaming: place))
        return new
      }
    }
  }

  func text(at number: Int) -> Source { state.withLock { $0.texts[number] } }
}
