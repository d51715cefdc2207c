/// Finds what a misspelled or renamed name probably means.
package enum Suggestions {
  /// The likeliest candidates, best first: near spellings, then names that gained or lost a word.
  package static func nearest(to name: String, among candidates: some Sequence<some CustomStringConvertible>)
    -> [String]
  {
    guard name.utf8.count <= 128 else { return [] }
    let wanted = Spelling(name)
    let ranked = candidates.compactMap { candidate -> (score: Int, name: String)? in
      let text = candidate.description
      guard text != name, text.utf8.count <= 128, let score = wanted.score(Spelling(text)) else { return nil }
      return (score, text)
    }.sorted(by: <)
    return ranked.prefix(3).filter { $0.score <= ranked[0].score + 2 }.map(\.name)
  }

  /// "; did you mean x?", or nothing.
  package static func hint(
    for name: some CustomStringConvertible, among candidates: some Sequence<some CustomStringConvertible>
  )
    -> String
  {
    let names = nearest(to: name.description, among: candidates)
    return names.isEmpty ? "" : "; did you mean \(listed(names))?"
  }

  /// The hint, or else the candidates themselves.
  package static func hintOrChoices(
    for name: some CustomStringConvertible, among candidates: [some CustomStringConvertible]
  )
    -> String
  {
    let hint = hint(for: name, among: candidates)
    return hint.isEmpty && !candidates.isEmpty ? "; expected \(listed(candidates, limit: 12))" : hint
  }

  private struct Spelling {
    var letters: [UInt8] = []
    var words: [[UInt8]] = []

    init(_ text: String) {
      var previous: UInt8 = 0x5F
      for byte in text.utf8 {
        defer { previous = byte }
        if byte == "_" || byte == "-" { continue }
        let isUpper = byte.isLetter && byte & 0x20 == 0
        let letter = isUpper ? byte | 0x20 : byte
        if previous == "_" || previous == "-" || (isUpper && previous & 0x20 != 0) { words.append([]) }
        words[words.count - 1].append(letter)
        letters.append(letter)
      }
      // A plural and its singular are one word.
      words = words.map { $0.count > 3 && $0.last == 0x73 ? $0.dropLast() : $0 }
    }

    /// Lower is nearer; nil is unrelated.
    func score(_ other: Spelling) -> Int? {
      let allowed = min(letters.count, other.letters.count) * 2 / 5 + (letters.count > 1 ? 1 : 0)
      if abs(letters.count - other.letters.count) <= allowed {
        let distance = distance(to: other.letters)
        if distance <= allowed, distance < letters.count || distance == 0 { return distance * 3 }
      }
      let shared = words.filter(other.words.contains).count
      let (fewer, more) = (min(words.count, other.words.count), max(words.count, other.words.count))
      if shared > 0, shared >= fewer { return 5 + (more - fewer) * 2 }
      if min(letters.count, other.letters.count) >= 4,
        letters.starts(with: other.letters) || other.letters.starts(with: letters)
      {
        return 10
      }
      return shared > 0 && shared * 2 >= more ? 14 + (more - shared) * 2 : nil
    }

    /// Edits needed to turn one spelling into the other, where swapping two neighbours is one edit.
    private func distance(to other: [UInt8]) -> Int {
      var (older, previous, current) = (Array(0...other.count), Array(0...other.count), Array(0...other.count))
      for row in letters.indices {
        current[0] = row + 1
        for column in other.indices {
          let replaced = previous[column] + (letters[row] == other[column] ? 0 : 1)
          var best = min(replaced, previous[column + 1] + 1, current[column] + 1)
          if row > 0, column > 0, letters[row] == other[column - 1], letters[row - 1] == other[column] {
            best = min(best, older[column - 1] + 1)
          }
          current[column + 1] = best
        }
        swap(&older, &previous)
        swap(&previous, &current)
      }
      return previous[other.count]
    }
  }
}
