import ContractBase
import ContractFiles
import ContractThreads

/// All the Swift of a project, with the files that have a word, and the declarations that have a name.
final class AppCode: Sendable {
  let files: [CodeFile]
  private let numbers: [String: Int]
  private let declaring: [Int: [Int]]
  private let extending: [Int: [Int]]
  private let topLevel = Memo<Name, [TypeDeclaration]>()

  /// A file that can't be read counts as empty. Loading the project has reported it.
  convenience init(paths: [String], in folder: String, reader: FileReader) {
    self.init(
      Array(paths.enumerated()).chunks(of: 16).concurrentMap { chunk in
        chunk.map { number, path in
          CodeFile(
            (try? reader.text(path)) ?? Source(path: path, bytes: []), number: number,
            pathInProject: FilePath.relative(path, from: folder))
        }
      }.flatMap { $0 })
  }

  init(_ files: [CodeFile]) {
    self.files = files
    numbers = Dictionary(files.enumerated().map { ($1.source.path, $0) }) { first, _ in first }
    func index(_ hashes: (CodeFile) -> [Int]) -> [Int: [Int]] {
      var index: [Int: [Int]] = [:]
      for (number, file) in files.enumerated() {
        for hash in hashes(file) where index[hash]?.last != number { index[hash, default: []].append(number) }
      }
      return index
    }
    declaring = index(\.declared)
    extending = index(\.extended)
  }

  func syntax(at site: Site) -> FileSyntax { files[site.file].syntax }

  /// The token at a place that was found in another reading of the same file.
  func site(of location: Location) -> Site? {
    let place = location.resolved
    guard let file = numbers[place.source.path], case let tokens = files[file].syntax.tokens else { return nil }
    let position = tokens.position(atOffset: place.span.start)
    return position < tokens.count ? Site(file: file, position: position) : nil
  }

  /// The numbers of the files that have all of these words. Tests are left out, unless they are what is wanted.
  func files(having words: [String], among numbers: [Int]? = nil, inTests: Bool = false) -> [Int] {
    let hashes = words.map { CodeFile.hash(of: $0.utf8) }
    return (numbers ?? Array(files.indices)).filter { has(words, hashes: hashes, in: files[$0], isTest: inTests) }
  }

  /// Nil if more have it.
  func files(having word: String, atMost limit: Int) -> [Int]? {
    let hash = CodeFile.hash(of: word.utf8)
    let found = Array(
      files.indices.lazy.filter { self.has([word], hashes: [hash], in: self.files[$0], isTest: false) }.prefix(
        limit + 1))
    return found.count > limit ? nil : found
  }

  private func has(_ words: [String], hashes: [Int], in file: CodeFile, isTest: Bool) -> Bool {
    hashes.allSatisfy(file.mayHave) && words.allSatisfy(file.source.bytes.contains) && file.kind.isTest == isTest
  }

  /// The types of that name that are in no other, and that other files can see.
  func sharedTypes(named name: Name) -> [TypeDeclaration] {
    topLevel.value(for: name) {
      (declaring[CodeFile.hash(of: name.utf8)] ?? []).flatMap { files[$0].syntax.types(in: FileSyntax.top)[name] ?? [] }
        .filter { !$0.isPrivate }
    }
  }

  /// Those of any type of that name.
  func extensions(named name: Name) -> [TypeDeclaration] {
    (extending[CodeFile.hash(of: name.utf8)] ?? []).flatMap { number in
      files[number].syntax.types.filter { $0.kind == .extension && $0.name == name }
    }
  }
}

/// Values that are worked out on demand, by any thread. No lock is held meanwhile, so one may need another.
struct Memo<Key: Hashable & Sendable, Stored: Sendable>: Sendable {
  private let values = Locked<[Key: Stored]>([:])

  func value(for key: Key, _ compute: () -> Stored) -> Stored {
    if let known = values.withLock({ $0[key] }) { return known }
    let computed = compute()
    values.withLock { $0[key] = computed }
    return computed
  }
}
