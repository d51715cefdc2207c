import ContractBase
import ContractFiles
import ContractLoading
import ContractThreads
import SwiftSource

/// All the Swift of a project, with the files that have a word, and the declarations that have a name.
final class AppCode: Sendable {
  let files: [CodeFile]
  private let numbers: [String: Int]
  private let words: WordIndex
  private let memberUsers = Memo<String, [Int]>()
  private let topLevel = Memo<Name, [TypeDeclaration]>()

  init(_ sources: SwiftSources, in folder: String) {
    let swiftFiles = sources.files
    let judge = SourceJudge()
    files = swiftFiles.enumerated().map { CodeFile($1, number: $0, in: folder, judge: judge) }
    numbers = Dictionary(swiftFiles.enumerated().map { ($1.path, $0) }) { first, _ in first }
    words = sources.words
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
  func files(having wanted: [String], among numbers: Set<Int>? = nil, inTests: Bool = false) -> [Int] {
    words.files(thatMayHave: wanted).filter { numbers?.contains($0) != false && has(wanted, in: $0, inTests: inTests) }
  }

  private func has(_ texts: [String], in file: Int, inTests: Bool = false) -> Bool {
    texts.allSatisfy(files[file].source.bytes.contains) && files[file].kind.isTest == inTests
  }

  /// The files that may use a member without naming its type, if those are few enough to be worth reading.
  func fewFiles(using member: String) -> [Int] {
    memberUsers.value(for: member) {
      let limit = 16 + files.count / 50
      let likely = words.files(thatMayHave: [member])
      let all = Array(likely.lazy.compactMap { self.has([member], in: $0) ? $0 : nil }.prefix(limit + 1))
      guard all.count > limit else { return all }
      let afterBareDot = likely.filter { number in [" .\(member)", "(.\(member)"].contains { has([$0], in: number) } }
      return afterBareDot.count <= limit ? afterBareDot : []
    }
  }

  /// The types of that name that are in no other, and that other files can see.
  func sharedTypes(named name: Name) -> [TypeDeclaration] {
    topLevel.value(for: name) {
      words.files(declaring: name).flatMap { files[$0].syntax.types(in: FileSyntax.top)[name] ?? [] }
        .filter { !$0.isPrivate }
    }
  }

  /// False for a type such as `[String]`, which is no model.
  func mayDeclare(partOf type: SwiftType) -> Bool {
    type.name.map { $0.isSpelled("Self") || !words.files(declaring: $0).isEmpty } == true
      || type.parts.contains(where: mayDeclare)
  }

  /// Those of any type of that name.
  func extensions(named name: Name) -> [TypeDeclaration] {
    words.files(extending: name).flatMap { number in
      files[number].syntax.types.filter { $0.kind == .extension && $0.name == name }
    }
  }
}
