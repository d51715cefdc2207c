/// Finds what a misspelled or renamed name probably means.
package enum Suggestions {
  /// The likeliest candidates, best first: near spellings, then names that gained or lost a word.
  package static func nearest(to name: String, among candidates: some Sequence<some CustomStringConvertible>)
    -> [String]
  {
    guard name.utf8.count <= Spelling.lengthLimit else { return [] }
    let wanted = Spelling(name)
    return best(
      candidates.compactMap { candidate in
        let text = candidate.description
        guard text != name, text.utf8.count <= Spelling.lengthLimit else { return nil }
        return wanted.score(Spelling(text)).map { ($0, text) }
      })
  }

  /// How much worse than the best a score may be.
  static var margin: Int { 2 }

  static func best(_ scored: [(score: Int, name: String)]) -> [String] {
    let ranked = scored.sorted(by: <)
    return ranked.prefix(3).filter { $0.score <= ranked[0].score + margin }.map(\.name)
  }

  /// "; did you mean x?", or nothing.
  package static func hint(
    for name: some CustomStringConvertible, among candidates: some Sequence<some CustomStringConvertible>
  ) -> String {
    hint(naming: nearest(to: name.description, among: candidates))
  }

  /// The hint, or else the candidates themselves.
  package static func hintOrChoices(
    for name: some CustomStringConvertible, among candidates: [some CustomStringConvertible]
  ) -> String {
    hint(naming: nearest(to: name.description, among: candidates), orChoices: candidates)
  }

  package static func hint(naming names: [String], orChoices choices: [some CustomStringConvertible] = [String]())
    -> String
  {
    guard names.isEmpty else { return "; did you mean \(listed(names))?" }
    return choices.isEmpty ? "" : "; expected \(listed(choices, limit: 12))"
  }
}
