/// Makes the suggestions that `Suggestions` would among a fixed list of names, without trying them all.
package struct SuggestionIndex: Sendable {
  private struct Candidate {
    let name: String
    let spelling: Spelling
  }

  private let names: [Name]
  /// In the order of their letters, so that those with one start are a range.
  private let candidates: [Candidate]
  private var byWord: [[UInt8]: [Int]] = [:]
  /// Each once, under the word that it shares with the fewest.
  private var byRarestWord: [[UInt8]: [Int]] = [:]
  private let byLowercased: [String: [Name]]
  private let effort: Int
  private let stepLimit: Int

  /// Each way of being near looks at no more than about `effort` of the names, and the search for typing errors at
  /// no more than `steps` of their letters.
  package init(_ names: [Name], effort: Int = 1_000_000, steps: Int? = nil) {
    self.effort = effort
    stepLimit = steps ?? effort * 20
    self.names = names
    byLowercased = Dictionary(grouping: names) { $0.description.lowercased() }
    candidates = names.filter { $0.utf8.count <= Spelling.lengthLimit }
      .map { Candidate(name: $0.description, spelling: Spelling($0.description)) }
      .sorted { $0.spelling.letters.lexicographicallyPrecedes($1.spelling.letters) }
    for index in candidates.indices {
      for word in Set(candidates[index].spelling.words) { byWord[word, default: []].append(index) }
    }
    for index in candidates.indices {
      if let word = rarestWord(of: candidates[index].spelling) { byRarestWord[word, default: []].append(index) }
    }
  }

  /// For a type's members, of which as many may be sought, as when all have been renamed.
  package init(ofMembers names: [Name]) { self.init(names, steps: 2_000) }

  package func hint(for name: Name) -> String { Suggestions.hint(naming: nearest(to: name.description)) }

  package func hintOrChoices(for name: Name) -> String {
    Suggestions.hint(naming: nearest(to: name.description), orChoices: names)
  }

  /// Those that differ from it at most in case.
  package func spelledAlike(_ name: String) -> [Name] { byLowercased[name.lowercased()] ?? [] }

  /// Each way of being near is looked into only while it could still match the best score.
  package func nearest(to name: String) -> [String] {
    guard name.utf8.count <= Spelling.lengthLimit else { return [] }
    let wanted = Spelling(name)
    var tried: Set<Int> = []
    var scored: [(score: Int, name: String)] = []
    var worstUseful = Int.max
    func consider(_ indices: @autoclosure () -> [Int], from lowestScore: Int) {
      guard lowestScore <= worstUseful else { return }
      for index in indices().prefix(effort) where tried.insert(index).inserted && candidates[index].name != name {
        guard let score = wanted.score(candidates[index].spelling) else { continue }
        scored.append((score, candidates[index].name))
        worstUseful = min(worstUseful, score + Suggestions.margin)
      }
    }
    var steps = stepLimit
    consider(within(1, of: wanted, steps: &steps), from: 0)
    consider(wanted.words.flatMap { byRarestWord[$0] ?? [] }, from: Spelling.tiers.words)
    consider(rarestWord(of: wanted).flatMap { byWord[$0] } ?? [], from: Spelling.tiers.words)
    for edits in stride(from: 2, through: wanted.editLimit, by: 1) {
      consider(within(edits, of: wanted, steps: &steps), from: edits * Spelling.editCost)
    }
    consider(sharingStart(with: wanted), from: Spelling.tiers.start)
    // A name that repeats a word can share it twice.
    let repeatsWord = Set(wanted.words).count < wanted.words.count
    consider(
      wanted.words.flatMap { byWord[$0] ?? [] }, from: repeatsWord ? Spelling.tiers.words : Spelling.tiers.someWords)
    return Suggestions.best(scored)
  }

  private func rarestWord(of spelling: Spelling) -> [UInt8]? {
    spelling.words.min { byWord[$0]?.count ?? 0 < byWord[$1]?.count ?? 0 }
  }

  /// Of candidates that share `depth` letters: those that end there, and the rest by their next letter.
  private func branches(of range: Range<Int>, at depth: Int) -> (
    ends: Range<Int>, next: [(letter: UInt8, range: Range<Int>)]
  ) {
    var start = range.partitionPoint { candidates[$0].spelling.letters.count > depth }
    let ends = range.lowerBound..<start
    var next: [(letter: UInt8, range: Range<Int>)] = []
    while start < range.upperBound {
      let letter = candidates[start].spelling.letters[depth]
      let end = (start..<range.upperBound).partitionPoint { candidates[$0].spelling.letters[depth] > letter }
      next.append((letter, start..<end))
      start = end
    }
    return (ends, next)
  }

  private func within(_ edits: Int, of wanted: Spelling, steps: inout Int) -> [Int] {
    var table = EditTable(to: wanted.letters)
    var found: [Int] = []
    func visit(_ range: Range<Int>, depth: Int) {
      let (ends, next) = branches(of: range, at: depth)
      if table.distance <= edits { found += ends }
      for branch in next where steps > 0 {
        steps -= 1
        table.append(branch.letter)
        if table.floor <= edits { visit(branch.range, depth: depth + 1) }
        table.removeLast()
      }
    }
    visit(candidates.indices, depth: 0)
    return found
  }

  /// Those that it starts with, and those that start with it.
  private func sharingStart(with wanted: Spelling) -> [Int] {
    var range = candidates.indices
    var found: [Int] = []
    for (depth, letter) in wanted.letters.enumerated() {
      let (ends, next) = branches(of: range, at: depth)
      found += ends
      range = next.first { $0.letter == letter }?.range ?? 0..<0
    }
    return found + range
  }
}
