/// A name as its letters and its words, whatever their case and whatever parts them.
struct Spelling: Sendable {
  static var lengthLimit: Int { 128 }
  /// The scores of what isn't a near spelling: all the words of one, the start of one, and half of the words.
  static var tiers: (words: Int, start: Int, someWords: Int) { (5, 10, 14) }
  static var editCost: Int { 3 }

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
      if distance <= allowed, distance < letters.count || distance == 0 { return distance * Self.editCost }
    }
    let shared = words.filter(other.words.contains).count
    let (fewer, more) = (min(words.count, other.words.count), max(words.count, other.words.count))
    if shared > 0, shared >= fewer { return Self.tiers.words + (more - fewer) * 2 }
    if min(letters.count, other.letters.count) >= 4,
      letters.starts(with: other.letters) || other.letters.starts(with: letters)
    {
      return Self.tiers.start
    }
    return shared > 0 && shared * 2 >= more ? Self.tiers.someWords + (more - shared) * 2 : nil
  }

  /// The most edits that can part it from a spelling that is near.
  var editLimit: Int { letters.count * 2 / 5 + 1 }

  private func distance(to other: [UInt8]) -> Int {
    var table = EditTable(to: letters)
    for letter in other { table.append(letter) }
    return table.distance
  }
}

/// The edits that turn a growing text into each start of a word, where swapping two neighbours is one edit.
struct EditTable {
  private let word: [UInt8]
  private var text: [UInt8] = []
  /// A row for each length of the text, with a column for each of the word.
  private var cells: [Int]

  init(to word: [UInt8]) {
    self.word = word
    cells = Array(0...word.count)
    cells.reserveCapacity(cells.count * (cells.count + 4))
  }

  var distance: Int { cells[cells.count - 1] }
  /// No longer text is nearer than this.
  var floor: Int { cells.suffix(word.count + 1).min() ?? 0 }

  mutating func append(_ letter: UInt8) {
    let width = word.count + 1
    let previous = cells.count - width
    cells.append(text.count + 1)
    for column in word.indices {
      let replaced = cells[previous + column] + (letter == word[column] ? 0 : 1)
      var best = min(replaced, cells[previous + column + 1] + 1, cells[cells.count - 1] + 1)
      if column > 0, letter == word[column - 1], text.last == word[column] {
        best = min(best, cells[previous - width + column - 1] + 1)
      }
      cells.append(best)
    }
    text.append(letter)
  }

  mutating func removeLast() {
    text.removeLast()
    cells.removeLast(word.count + 1)
  }
}
