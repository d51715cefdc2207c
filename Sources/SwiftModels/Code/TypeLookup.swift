import ContractBase
import ContractFiles

/// Says which of the app's declarations a type's name means, where it is written.
final class TypeLookup: Sendable {
  enum Meaning {
    case declaration(TypeDeclaration)
    case genericParameter(Name, isOfFunction: Bool)
    /// The sources don't declare it.
    case external
    /// Several declarations may be meant.
    case ambiguous

    var declaration: TypeDeclaration? { if case .declaration(let declaration) = self { declaration } else { nil } }
  }

  /// What extensions add to a type.
  private struct Additions: Sendable {
    var extensions: [TypeDeclaration] = []
    var types: [Name: [TypeDeclaration]] = [:]
  }

  /// How many aliases are followed on the way to one name.
  private static var aliasLimit: Int { 8 }

  let code: AppCode
  private let additions = Memo<TypeDeclaration, Additions>()
  private let extensionsByPath = Memo<[Name], [TypeDeclaration]>()
  private let extendedTypes = Memo<TypeDeclaration, TypeDeclaration?>()

  init(_ code: AppCode) { self.code = code }

  func meaning(of path: [Name], at site: Site) -> Meaning {
    var aliases = Self.aliasLimit
    return meaning(of: path, at: site, aliases: &aliases)
  }

  private func meaning(of path: [Name], at site: Site, aliases: inout Int) -> Meaning {
    var rest = path.dropFirst()
    var meaning = meaning(of: path[0], at: site)
    if case .external = meaning, let name = rest.popFirst() {
      meaning = self.meaning(of: name, inModule: path[0], at: site)
    }
    for name in rest {
      while let alias = meaning.declaration, alias.kind == .typealias {
        aliases -= 1
        guard aliases >= 0, case .named(let target, _) = alias.inherited.first else { return .ambiguous }
        meaning = self.meaning(of: target, at: alias.site, aliases: &aliases)
      }
      guard let outer = meaning.declaration else { return .ambiguous }
      meaning = member(name, of: outer, seenFrom: site) ?? .ambiguous
    }
    return meaning
  }

  private func meaning(of name: Name, at site: Site) -> Meaning {
    let syntax = code.syntax(at: site)
    if let statement = syntax.statement(at: site.position), statement.keyword == "typealias",
      syntax.tokens.genericParameters(at: statement.head + 2, limit: statement.range.upperBound).names.contains(name)
    {
      return .genericParameter(name, isOfFunction: false)
    }
    for block in syntax.blocks(around: site.position) {
      if let own = syntax.types(in: block)[name] { return choice(among: own, at: site) }
      if let owner = syntax.owner(of: block) {
        for type in owner.kind == .extension ? scopes(ofExtension: owner) : [owner] {
          if name.isSpelled("Self") { return .declaration(type) }
          if type.genericParameters.contains(name) { return .genericParameter(name, isOfFunction: false) }
          if let member = member(name, of: type, seenFrom: site) { return member }
        }
      } else if let function = syntax.statement(at: block), function.keyword == "func",
        syntax.tokens.genericParameters(at: function.head + 2, limit: block).names.contains(name)
      {
        return .genericParameter(name, isOfFunction: true)
      }
    }
    return choice(among: code.sharedTypes(named: name), at: site)
  }

  /// A file doesn't say which module it is in, so a module is taken to be a folder. Generated code names its own.
  private func meaning(of name: Name, inModule module: Name, at site: Site) -> Meaning {
    let isGenerated = code.files[site.file].kind.isGenerated
    guard !module.isSpelled("Swift"), !module.isSpelled("Foundation") else { return .external }
    let types = code.sharedTypes(named: name).filter { type in
      isGenerated
        ? code.files[type.file].kind.isGenerated : type.location.path.split(separator: "/").contains("\(module)")
    }
    return types.isEmpty ? .ambiguous : choice(among: types, at: site)
  }

  /// A type that is declared in another, or in an extension of it.
  func member(_ name: Name, of type: TypeDeclaration, seenFrom site: Site) -> Meaning? {
    let found = code.syntax(at: type.site).types(in: type.body)[name] ?? additions(to: type).types[name]
    return found.map { choice(among: $0, at: site) }
  }

  func extensions(of type: TypeDeclaration) -> [TypeDeclaration] { additions(to: type).extensions }

  /// The names of the types around it, and its own.
  func path(of type: TypeDeclaration) -> [Name] {
    let syntax = code.syntax(at: type.site)
    return syntax.blocks(around: type.site.position).compactMap(syntax.owner).reversed().flatMap(\.path) + type.path
  }

  /// Of several modules' types, the one that is nearest in the tree is taken. The app can't see those of its tests.
  private func choice(among types: [TypeDeclaration], at site: Site) -> Meaning {
    let file = code.files[site.file]
    let visible = types.filter { $0.file == site.file || !code.files[$0.file].kind.isTest || file.kind.isTest }
    let nearest = visible.best { FilePath.nearness(of: code.files[$0.file].source.path, to: file.source.path) }
    return nearest.isEmpty ? .external : nearest.count == 1 ? .declaration(nearest[0]) : .ambiguous
  }

  // MARK: Extensions

  private func additions(to type: TypeDeclaration) -> Additions {
    additions.value(for: type) {
      var additions = Additions()
      let isTest = code.files[type.file].kind.isTest
      for candidate in extensions(at: path(of: type)) where isTest || !code.files[candidate.file].kind.isTest {
        // An extension that may be of another type of the same name still counts, since it may be of this one.
        guard type.kind == .extension || extendedType(of: candidate) ?? type === type else { continue }
        additions.extensions.append(candidate)
        additions.types.merge(code.syntax(at: candidate.site).types(in: candidate.body), uniquingKeysWith: +)
      }
      return additions
    }
  }

  private func extensions(at path: [Name]) -> [TypeDeclaration] {
    extensionsByPath.value(for: path) { code.extensions(named: path[path.count - 1]).filter { $0.path == path } }
  }

  /// Each name of its path is looked for in a type whose own path is shorter, so this ends.
  private func extendedType(of extension: TypeDeclaration) -> TypeDeclaration? {
    extendedTypes.value(for: `extension`) { scopes(of: `extension`.path, in: `extension`.file)?.last }
  }

  /// The extended type and those around it, from the innermost. For a type of another module, it is the extension.
  private func scopes(ofExtension extension: TypeDeclaration) -> [TypeDeclaration] {
    scopes(of: `extension`.path, in: `extension`.file)?.reversed() ?? [`extension`]
  }

  private func scopes(of path: [Name], in file: Int) -> [TypeDeclaration]? {
    let site = Site(file: file, position: FileSyntax.top)
    guard path.count <= Limits.nesting, var scopes = meaning(of: path[0], at: site).declaration.map({ [$0] }) else {
      return nil
    }
    for name in path.dropFirst() {
      guard let inner = member(name, of: scopes[scopes.count - 1], seenFrom: site)?.declaration else { return nil }
      scopes.append(inner)
    }
    return scopes
  }
}
