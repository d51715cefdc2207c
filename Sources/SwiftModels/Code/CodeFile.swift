import ContractBase
import ContractCore
import SwiftSource

/// One of the app's Swift files. Few are read closely, so a first pass only notes which words each has.
final class CodeFile: Sendable {
  let source: Source
  /// Hashes of the words that follow `struct`, `typealias` and the like, and of those that follow `extension`.
  let declared: [Int]
  let extended: [Int]
  /// Two bits for each word, among about as many as the file has bytes.
  private let words: [UInt64]
  private let number: Int
  private let pathInProject: @Sendable () -> String
  private let parsed = Once<FileSyntax>()
  private let judged = Once<SourceKind>()

  private static let typeWords = ["struct", "class", "enum", "actor", "protocol", "typealias"].map { hash(of: $0.utf8) }
  private static let extensionWord = hash(of: "extension".utf8)

  init(_ source: Source, number: Int, pathInProject: @escaping @autoclosure @Sendable () -> String) {
    self.source = source
    self.number = number
    self.pathInProject = pathInProject
    var words = [UInt64](repeating: 0, count: 4 << (Int.bitWidth - (source.bytes.count >> 8).leadingZeroBitCount))
    var declared: [Int] = []
    var extended: [Int] = []
    let (typeWords, extensionWord) = (Self.typeWords, Self.extensionWord)
    ByteView.of(source.bytes) { bytes in
      var previous = 0
      var offset = 0
      while offset < bytes.count {
        let start = offset
        var hash = 0
        while bytes[offset].continuesSwiftName {
          hash = Self.step(hash, bytes[offset])
          offset &+= 1
        }
        defer { offset &+= 1 }
        guard offset > start else { continue }
        let bits = Self.bits(of: hash, among: words.count)
        words[bits.index] |= bits.mask
        if previous == extensionWord {
          extended.append(hash)
          if bytes[offset] == "." { continue }
        } else if typeWords.contains(previous) {
          declared.append(hash)
        }
        previous = hash
      }
    }
    self.words = words
    self.declared = declared
    self.extended = extended
  }

  var syntax: FileSyntax { parsed.get { FileSyntax(source, file: number) } }
  var kind: SourceKind { judged.get { SourceKind(of: source, at: pathInProject()) } }

  /// Never false for a word that it has, and seldom true for one that it lacks.
  func mayHave(_ hash: Int) -> Bool {
    let bits = Self.bits(of: hash, among: words.count)
    return words[bits.index] & bits.mask == bits.mask
  }

  static func hash(of word: some Sequence<UInt8>) -> Int { word.reduce(0, step) }

  private static func step(_ hash: Int, _ byte: UInt8) -> Int { hash &* 131 &+ Int(byte) }

  private static func bits(of hash: Int, among count: Int) -> (index: Int, mask: UInt64) {
    let mixed = UInt64(truncatingIfNeeded: hash) &* 0x9E37_79B9_7F4A_7C15
    return (Int(mixed >> 24) & (count - 1), 1 &<< (mixed >> 58) | 1 &<< (mixed >> 52))
  }
}
