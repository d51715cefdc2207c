import ContractBase
import ContractFiles
import GraphQLSyntax
import GraphQLTypes

/// A release's lock, checked for edits and split into lines. A line is parsed only when it is needed, since most are
/// shared with other releases.
///
/// A line's first word says what it is: one of the `Keyword`s, or else the start of a fact of `SchemaFacts`.
struct ReleaseLock: Sendable {
  enum Keyword: String, CaseIterable {
    /// These three start an operation.
    case query, mutation, subscription
    /// JSON with the details of the operation above it.
    case with
    /// JSON with the fields that a stub's body has.
    case stub
    /// A JSON string that says what couldn't be read of the release.
    case unread

    fileprivate static let spellings = allCases.map { ($0, Array($0.rawValue.utf8)) }
  }

  /// The lines of one `ShippedOperation`.
  struct Entry: Sendable {
    let text: SealedText.Line?
    var details: SealedText.Line?

    /// Equal for equal entries, in any lock.
    var hash: UInt64 { (text?.hash ?? 0) &* 31 &+ (details?.hash ?? 0) }
  }

  let text: SealedText
  private(set) var facts: [SealedText.Line] = []
  private(set) var entries: [Entry] = []
  private(set) var unread: [String] = []
  /// How many operations its own schema rejected.
  private(set) var invalidCount = 0

  init(_ source: Source) throws {
    text = try TextFile.parsing(source, SealedText.init)
    for line in text.lines {
      switch keyword(of: line) {
      case nil: facts.append(line)
      case .query, .mutation, .subscription: entries.append(Entry(text: line))
      case .stub: entries.append(Entry(text: nil, details: line))
      case .unread: unread.append(try value(on: line).string ?? "")
      case .with where entries.isEmpty: break
      case .with:
        entries[entries.count - 1].details = line
        if source.bytes.has(#"with {"invalid""#.utf8, at: line.span.start) { invalidCount += 1 }
      }
    }
  }

  private func keyword(of line: SealedText.Line) -> Keyword? {
    let bytes = text.source.bytes
    return Keyword.spellings.first { $1[0] == bytes[line.span.start] && bytes.has($1, at: line.span.start) }?.0
  }

  private func value(on line: SealedText.Line) throws -> Value {
    try JSONParser.parse(text.text(of: line, from: keyword(of: line)?.rawValue.utf8.count ?? 0)).root
  }

  func operation(_ entry: Entry) throws -> ShippedOperation {
    try ShippedOperation(
      text: entry.text.map { text.text(of: $0) }, details: entry.details.map(value) ?? Value(.null),
      at: text.source[(entry.details ?? entry.text)?.span ?? .none])
  }
}
