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
  private static let isOfName = (0...255).map { UInt8($0).continuesSwiftName && $0 != 0xC2 }
  private static let extensionWord = hash(of: "extension".utf8)

  /// The rows of each shelf in turn.
  private let rows: [UInt64]
  private var declaring: [Int: [Int]] = [:]
  private var extending: [Int: [Int]] = [:]

  init(_ texts: [Source]) {
    let shelves = Array(texts.indices).chunks(of: 64).concurrentMap { files in
      var shelf = Shelf()
      for file in files { ByteView.of(texts[file].bytes) { Self.add($0, as: file, to: &shelf) } }
      return shelf
    }
    rows = shelves.reduce(into: []) { $0 += $1.rows }
    for shelf in shelves {
      for (word, file) in shelf.declared where declaring[word]?.last != file {
        declaring[word, default: []].append(file)
      }
      for (word, file) in shelf.extended where extending[word]?.last != file {
        extending[word, default: []].append(file)
      }
    }
  }

  /// In order. It never leaves out a file that has them all, and seldom gives one that doesn't.
  package func files(thatMayHave words: [String]) -> [Int] {
    let wanted = words.flatMap { word in (0..<3).map { Self.row($0, of: Self.hash(of: word.utf8)) } }
    var files: [Int] = []
    let rows = rows
    for index in 0..<rows.count / Self.rowCount {
      var bits = UInt64.max
      for row in wanted where bits != 0 { bits &= rows[index * Self.rowCount + row] }
      while bits != 0 {
        files.append(index * 64 + bits.trailingZeroBitCount)
        bits &= bits - 1
      }
    }
    return files
  }

  package func files(declaring name: Name) -> [Int] { declaring[Self.hash(of: name.utf8)] ?? [] }
  package func files(extending name: Name) -> [Int] { extending[Self.hash(of: name.utf8)] ?? [] }

  private static func add(_ bytes: ByteView, as file: Int, to shelf: inout Shelf) {
    let bit: UInt64 = 1 << (file % 64)
    let (typeWords, extensionWord, isOfName) = (typeWords, extensionWord, isOfName)
    var previous = 0
    var offset = 0
    while offset < bytes.count {
      let start = offset
      var word = 0
      while isOfName[Int(bytes[offset])] {
        word = step(word, bytes[offset])
        offset &+= 1
      }
      defer { offset &+= bytes.hasNoBreakSpace(at: offset) ? 2 : 1 }
      guard offset > start else { continue }
      for number in 0..<3 { shelf.rows[row(number, of: word)] |= bit }
      if previous == extensionWord {
        shelf.extended.append((word, file))
        if bytes[offset] == "." { continue }
      } else if typeWords.contains(previous) {
        shelf.declared.append((word, file))
      }
      previous = word
    }
  }

  static func hash(of word: some Sequence<UInt8>) -> Int { word.reduce(0, step) }
  private static func step(_ hash: Int, _ byte: UInt8) -> Int { hash &* 131 &+ Int(byte) }

  private static func row(_ number: Int, of word: Int) -> Int {
    Int((UInt64(truncatingIfNeeded: word) &* 0x9E37_79B9_7F4A_7C15) &>> (51 - 13 * number)) & (rowCount - 1)
  }
}
