import ContractBase

/// The members of the sources' types, and which types inherit from which. A type goes by its last name.
final class SwiftTypes: Sendable {
  private typealias Body = (scope: SwiftOutline.Scope, file: SwiftFile)

  private let sources: SwiftSources
  private let bodies = Memo<Name, [Body]>()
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
    Array(Self.closure(of: type, by: directHeirs).dropFirst())
  }

  /// Whether a value can have just this type. A protocol's values all have some other.
  func isConcrete(_ type: Name) -> Bool {
    !allBodies(of: type).contains { $0.scope.keyword?.isSpelled("protocol") == true }
  }

  private func lineage(of type: Name, seenFrom file: SwiftFile) -> [Name] {
    Self.closure(of: type) { bodies(of: $0, seenFrom: file).flatMap(\.scope.supertypes) }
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
      guard allBodies(of: type).contains(where: { ["class", "protocol"].contains($0.scope.keyword?.description) })
      else { return [] }
      return sources.files(having: [type.description]).filter { !sources.isTest($0) }.flatMap { file in
        file.syntax.outline.scopes.filter { $0.supertypes.contains(type) }.compactMap(\.type)
      }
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
