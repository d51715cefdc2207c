import ContractBase

/// The members of the sources' types, and which types inherit from which. A type goes by its last name.
final class SwiftTypes: Sendable {
  private typealias Body = (scope: SwiftOutline.Scope, file: SwiftFile)

  private let sources: SwiftSources
  private let bodies = Memo<Name, [Body]>()
  private let wholeEnums = Memo<Set<String>, Bool>()
  private let aliasTargets = Memo<Name, [Name]>()
  private let heirs = Memo<Name, [Name]>()

  init(in sources: SwiftSources) { self.sources = sources }

  /// The type's own of that name, or else those of the nearest type that it inherits from.
  func members(named name: Name, of type: Name, seenFrom file: SwiftFile) -> [SwiftBinding] {
    lineage(of: type, seenFrom: file).lazy.map { type in
      self.bodies(of: type, seenFrom: file).flatMap { SwiftBinding.all(named: name, in: $0.scope, of: $0.file) }
    }.first { $0.contains { $0.file === file || !$0.declaration.isPrivate } } ?? []
  }

  /// The app's types that inherit from this one, or conform to it, at any remove.
  func descendants(of type: Name) -> [Name] {
    Self.closure(of: type, by: directHeirs).dropFirst().filter { !allBodies(of: $0).isEmpty }
  }

  /// Whether a value can have just this type. A protocol's values all have some other.
  func isConcrete(_ type: Name) -> Bool {
    !allBodies(of: type).contains { $0.scope.keyword?.isSpelled("protocol") == true }
  }

  /// Those of an enum; none for any other type.
  func cases(of type: Name) -> Set<String> { Set(allBodies(of: type).flatMap(Self.cases)) }

  /// Whether every enum that has these cases has no others, so that a value must be one of them.
  func areAllCases(_ names: Set<String>) -> Bool {
    wholeEnums.value(for: names) {
      let enums = sources.files(having: names.sorted() + ["enum"]).flatMap { file in
        file.syntax.outline.scopes.map { Set(Self.cases(in: ($0, file))) }
      }.filter(names.isSubset)
      return !enums.isEmpty && enums.allSatisfy { $0 == names }
    }
  }

  private static func cases(in body: Body) -> [String] {
    guard body.scope.keyword?.isSpelled("enum") == true, let brace = body.scope.brace,
      case let tokens = body.file.tokens
    else { return [] }
    return body.file.syntax.statements(in: brace).filter { $0.keyword == "case" }.flatMap {
      tokens.split($0.rest, at: ",")
    }.map {
      tokens.text(at: $0.lowerBound)
    }
  }

  /// The type, and then all that it inherits from.
  func lineage(of type: Name, seenFrom file: SwiftFile) -> [Name] {
    Self.closure(of: type) { name in
      let bodies = bodies(of: name, seenFrom: file)
      return bodies.isEmpty
        ? aliasTargets.value(for: name) { targets(ofAlias: name) } : bodies.flatMap(\.scope.supertypes)
    }
  }

  /// The `B` and `C` of `typealias A = B & C`.
  private func targets(ofAlias name: Name) -> [Name] {
    sources.words.files(declaring: name).flatMap { number in
      Self.aliases(in: sources.files[number]).filter { $0.name == name }.flatMap(\.targets)
    }
  }

  private static func aliases(in file: SwiftFile) -> [(name: Name, targets: [Name])] {
    let tokens = file.tokens
    return tokens.positions(of: Name("typealias")).compactMap { keyword in
      let targets = stride(from: keyword + 3, to: tokens.count, by: 2).prefix { tokens.has(anyOf: "=&", at: $0 - 1) }
      return tokens.name(at: keyword + 1).map { ($0, targets.compactMap(tokens.name)) }
    }
  }

  private static func closure(of first: Name, by next: (Name) -> [Name]) -> [Name] {
    var names = [first]
    var seen: Set<Name> = [first]
    var index = 0
    while index < names.count {
      names += next(names[index]).filter { seen.insert($0).inserted }
      index += 1
    }
    return names
  }

  private func directHeirs(of type: Name) -> [Name] {
    heirs.value(for: type) {
      guard
        allBodies(of: type).contains(where: { ["class", "protocol"].contains($0.scope.keyword?.description) })
          || !targets(ofAlias: type).isEmpty
      else { return [] }
      var found: [Name] = []
      for file in sources.files(having: [type.description]) where !sources.isTest(file) {
        found += file.syntax.outline.scopes.filter { $0.supertypes.contains(type) }.compactMap(\.type)
        found += Self.aliases(in: file).filter { $0.targets.contains(type) }.map(\.name)
      }
      return found
    }
  }

  /// Where a file declares a type of that name, a declaration in any other is another type.
  private func bodies(of type: Name, seenFrom file: SwiftFile) -> [Body] {
    func isExtension(_ body: Body) -> Bool { body.scope.keyword?.isSpelled("extension") == true }
    let all = allBodies(of: type)
    return all.contains { $0.file === file && !isExtension($0) }
      ? all.filter { $0.file === file || isExtension($0) } : all
  }

  private func allBodies(of type: Name) -> [Body] {
    bodies.value(for: type) {
      Set(sources.words.files(declaring: type) + sources.words.files(extending: type)).sorted().flatMap { number in
        let file = sources.files[number]
        return (file.syntax.outline.typeScopes[type] ?? []).map { (file.syntax.outline.scopes[$0], file) }
      }
    }
  }
}
