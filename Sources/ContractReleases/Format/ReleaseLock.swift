import ContractBase
import ContractFiles

/// A release's lock, checked for edits, as the numbers of its lines.
struct ReleaseLock: Sendable {
  /// The lines of one `ShippedOperation`.
  struct Entry: Hashable, Sendable {
    let text: Int?
    var details: Int?

    func operation(among texts: [Source]) throws -> ShippedOperation {
      try ShippedOperation(text: text.map { texts[$0] }, details: details.map { texts[$0] })
    }
  }

  let lines: LockLines
  private(set) var facts: [Int] = []
  private(set) var entries: [Entry] = []
  private(set) var unread: [String] = []
  private(set) var isLate = false
  /// How many operations its own schema rejected.
  private(set) var invalidCount = 0

  init(_ source: Source, sharing lines: LockLines) throws {
    self.lines = lines
    for line in lines.add(try TextFile.parsing(source, SealedText.init)) {
      switch line.keyword {
      case nil: facts.append(line.number)
      case .query, .mutation, .subscription: entries.append(Entry(text: line.number))
      case .stub: entries.append(Entry(text: nil, details: line.number))
      case .unread: unread.append(try JSONParser.parse(lines.text(at: line.number)).root.string ?? "")
      case .late: isLate = true
      case .with where entries.isEmpty: break
      case .with:
        entries[entries.count - 1].details = line.number
        if lines.text(at: line.number).bytes.starts(with: #" {"invalid""#.utf8) { invalidCount += 1 }
      }
    }
  }
}
