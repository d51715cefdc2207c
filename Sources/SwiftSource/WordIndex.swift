import ContractBase
import ContractThreads

/// Which files may have a word, and which may declare or extend a type of that name. It takes one pass over their
/// bytes, and doesn't tell code from comments.
package struct WordIndex: Sendable {
  /// Up to 64 files, one for each bit of a row. A word sets its file's bit in three rows.
  private struct Shelf: Sendable {
    var rows = [UInt64](repeating: 0, count: rowCount)
    var declared: [(word: Int, file: Int)] = []
    var extended: [(word: Int, file: Int)] = []
  }

  private static var rowCount: Int { 1 << 13 }
  private static let typeWords = ["class", "struct", "enum", "actor", "protocol", "typealias"].map { hash(of: $0.utf8) }
  /// All ones for a byte of a name. A no-break space is 0xC2 0xA0.
  private static let masks = (UInt8.min...UInt8.max).map { (byte: UInt8) -> Int in
    byte.continuesSwiftName && ![0xC2, 0xA0].contains(byte) ? -1 : 0
  }
  private static let extensionWord = hash(of: "extension".utf8)

  /// The files of each word, as a chain from its last entry to its first, which is quicker to make than a list for each.
  private struct Table: Sendable {
    private var last: [Int: Int] = [:]
    private var entries: [(file: Int, earlier: Int?)] = []

    init(_ pairs: [(word: Int, file: Int)]) {
      last.reserveCapacity(pairs.count)
      entries = pairs.enumerated().map { ($1.file, last.updateValue($0, forKey: $1.word)) }
    }

    subscript(name: Name) -> [Int] {
      var files: [Int] = []
      var next = last[WordIndex.hash(of: name.utf8)]
      while let index = next {
        if files.last != entries[index].file { files.append(entries[index].file) }
        next = entries[index].earlier
      }
      return files.reversed()
    }
  }

  /// Those of each shelf.
  private let rows: [[UInt64]]
  private let declaring: Table
  private let extending: Table

  init(_ texts: [Source]) {
    let shelves = Array(texts.indices).chunks(of: 64).concurrentMap { files in
      var shelf = Shelf()
      for file in files { Self.add(texts[file].bytes, as: file, to: &shelf) }
      return shelf
    }
    rows = shelves.map(\.rows)
    declaring = Table(shelves.flatMap(\.declared))
    extending = Table(shelves.flatMap(\.extended))
  }

  /// In order. It never leaves out a file that has them all, and seldom gives one that doesn't.
  package func files(thatMayHave words: [String]) -> [Int] {
    let wanted = words.flatMap { word in (0..<3).map { Self.row($0, of: Self.hash(of: word.utf8)) } }
    var files: [Int] = []
    for (index, shelf) in rows.enumerated() {
      var bits = UInt64.max
      for row in wanted where bits != 0 { bits &= shelf[row] }
      while bits != 0 {
        files.append(index * 64 + bits.trailingZeroBitCount)
        bits &= bits - 1
      }
    }
    return files
  }

  package func files(declaring name: Name) -> [Int] { declaring[name] }
  package func files(extending name: Name) -> [Int] { extending[name] }

  /// Each word's hash, doubled, and odd if a dot follows. It has no branch on the text, since those are slow to predict.
  private static func words(in bytes: [UInt8]) -> [Int] {
    let masks = masks
    return [Int](unsafeUninitializedCapacity: bytes.count / 2 + 2) { words, count in
      var (word, next) = (0, 0)
      for byte in bytes {
        let mask = masks[Int(byte)]
        words[next] = word &<< 1 | (byte == 0x2E ? 1 : 0)
        next &+= word & ~mask != 0 ? 1 : 0
        word = step(word, byte) & mask
      }
      words[next] = word &<< 1
      count = next + 1
    }
  }

  private static func add(_ bytes: [UInt8], as file: Int, to shelf: inout Shelf) {
    let words = words(in: bytes)
    let bit: UInt64 = 1 << (file % 64)
    shelf.rows.withUnsafeMutableBufferPointer { rows in
      for word in words { for number in 0..<3 { rows[row(number, of: word >> 1)] |= bit } }
    }
    let (typeWords, extensionWord) = (typeWords, extensionWord)
    let sieve = (typeWords + [extensionWord]).reduce(0) { $0 | 1 &<< $1 }
    for index in 1..<words.count where sieve &>> (words[index - 1] >> 1) & 1 != 0 {
      if words[index - 1] >> 1 == extensionWord {
        let last = words[index...].firstIndex { $0 & 1 == 0 } ?? index
        shelf.extended += words[index...last].map { ($0 >> 1, file) }
      } else if typeWords.contains(words[index - 1] >> 1) {
        shelf.declared.append((words[index] >> 1, file))
      }
    }
  }

  /// A name that has a byte of a no-break space goes by its first part.
  static func hash(of word: some Sequence<UInt8>) -> Int {
    (word.lazy.drop { masks[Int($0)] == 0 }.prefix { masks[Int($0)] != 0 }.reduce(0, step) &<< 1) >> 1
  }

  private static func step(_ hash: Int, _ byte: UInt8) -> Int { hash &* 129 &+ Int(byte) }

  private static func row(_ number: Int, of word: Int) -> Int {
    Int((UInt64(truncatingIfNeeded: word) &* 0x9E37_79B9_7F4A_7C15) &>> (51 - 13 * number)) & (rowCount - 1)
  }
}
