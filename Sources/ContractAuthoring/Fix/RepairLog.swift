import ContractBase

/// The edits of a repair, with the guesses set apart.
struct RepairLog {
  struct Entry {
    let path: String
    let line: Int
    let code: FindingCode
    let isGuess: Bool
    let text: String

    init(makingOptional finding: Finding, at place: Location) {
      path = place.path
      line = place.position.line
      code = finding.code
      isGuess = true
      text = "made \(finding.subject) optional"
    }

    init(_ mend: Mend, removing removed: ArraySlice<UInt8>, in path: String) {
      self.path = path
      line = mend.location.position.line
      code = mend.finding.code
      isGuess = mend.isGuess
      let losesNotes = !mend.notation.isJSON && removed.mayHaveYAMLNotes
      text = mend.summary + (losesNotes ? "; its text was \(Value(removed.text.trimmed).json)" : "")
    }
  }

  /// These lose nothing, and come by the hundred.
  private static var routine: KeyValuePairs<FindingCode, String> {
    [.placeholderTypename: "placeholder __typename", .trailingComma: "trailing comma"]
  }

  let entries: [Entry]
  let isVerbose: Bool

  var lines: [String] {
    section("Edits that keep the meaning:", entries.filter { !$0.isGuess })
      + section("Guesses, to be reviewed:", entries.filter(\.isGuess))
  }

  private func section(_ title: String, _ entries: [Entry]) -> [String] {
    let files = Dictionary(grouping: entries, by: \.path).sorted { $0.key < $1.key }
    return entries.isEmpty ? [] : [title] + files.flatMap { lines(for: $1, in: $0) }
  }

  private func lines(for entries: [Entry], in path: String) -> [String] {
    let folded = isVerbose ? [] : Array(Self.routine)
    let single = entries.filter { entry in !folded.contains { $0.key == entry.code } }.sorted { $0.line < $1.line }
    let counts = folded.map { code, noun in (entries.count { $0.code == code }, noun) }.filter { $0.0 > 0 }
    return single.map { "\(path):\($0.line): \($0.text)" }
      + (counts.isEmpty ? [] : ["\(path): mended \(listed(counts.map(counted), "and"))"])
  }
}
