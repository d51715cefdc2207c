import ContractBase
import ContractFiles
import SwiftSource

extension AppCode {
  /// Where the app may use a member of the type `owner`, or else a name of the top level. With `file`, it is private.
  ///
  /// A use on a value or after a bare dot isn't certain, since its type isn't known.
  func references(to name: Name, of owner: Name?, in file: Int?) -> [(site: Site, isCertain: Bool)] {
    let word = name.description
    let numbers =
      file.map { [$0] }
      ?? owner.map { Set(files(having: [word, $0.description]) + fewFiles(using: word)).sorted() }
      ?? files(having: [word])
    return numbers.flatMap { number in
      let syntax = files[number].syntax
      return syntax.positions(of: name).compactMap { position in
        syntax.isUse(at: position, of: owner).map { (Site(file: number, position: position), $0) }
      }
    }
  }

  /// The string literals that are a file's name, with or without its suffix, as when the app loads it from its bundle.
  func strings(namingFile path: String) -> [Site] {
    let name = FilePath.name(of: path)
    let stem = FilePath.removingSuffix(name)
    let words = stem.utf8.split { !$0.continuesSwiftName }.compactMap(String.init)
    guard !words.isEmpty else { return [] }
    return files(having: words).filter { files[$0].source.bytes.contains("\"" + stem) }.flatMap { number in
      let tokens = files[number].syntax.tokens
      return (0..<tokens.count).filter { [name, stem].contains(tokens.plainString(at: $0)) }.map {
        Site(file: number, position: $0)
      }
    }
  }
}

extension FileSyntax {
  /// Whether it certainly is; nil if it is no use of that member.
  fileprivate func isUse(at position: Int, of owner: Name?) -> Bool? {
    let before = tokens.text(at: position - 1)
    guard !["let", "var", "func", "case", "struct", "class", "enum", "extension"].contains(before),
      !tokens.isLabel(at: position)
    else { return nil }
    let around = blocks(around: position).compactMap(self.owner)
    guard before == "." else {
      guard !isShadowed(at: position) else { return nil }
      return owner.map { owner in around.contains { $0.path.contains(owner) } } == false ? nil : true
    }
    guard tokens.isAttached(position - 1), let qualifier = tokens.name(at: position - 2) else {
      return owner == nil ? nil : false
    }
    if qualifier.isSpelled("Self") || qualifier.isSpelled("self") { return around.first?.name == owner ? true : nil }
    guard let owner else { return tokens.name(at: position)?.startsWithCapital == true ? true : nil }
    return qualifier == owner ? true : qualifier.startsWithCapital ? nil : false
  }

  /// Whether the function around it has a variable or a parameter of that name.
  private func isShadowed(at position: Int) -> Bool {
    guard let name = tokens.name(at: position),
      let body = Array(blocks(around: position).prefix(while: { $0 != Self.top && owner(of: $0) == nil })).last,
      let function = statement(at: body)
    else { return false }
    let uses = positions(of: name)
    return uses[uses.partitionPoint { $0 > function.head + 1 }...].prefix { $0 < position }.contains {
      ["let", "var"].contains(tokens.text(at: $0 - 1)) || ($0 < body && tokens.has(":", at: $0 + 1))
    }
  }
}
