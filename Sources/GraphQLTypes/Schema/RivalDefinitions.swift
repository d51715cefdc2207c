import ContractBase
import GraphQLSyntax

extension TypeDefinition {
  /// A warning, if `other` is another version of this definition.
  ///
  /// Some projects spread a type over files, each with fields of its own, and those parts just add up. Two that overlap
  /// and differ are an older and a newer copy, and merging them would keep whatever the newer one dropped.
  func conflict(with other: TypeDefinition) -> Finding? {
    let mine = signatures
    let theirs = other.signatures
    let shared = federatedNames.union(other.federatedNames)
    let overlaps = mine.keys.contains { theirs[$0] != nil && (!shared.contains($0) || theirs[$0] != mine[$0]) }
    guard kind != other.kind || (mine != theirs && overlaps) else { return nil }
    let differing = Set(mine.keys).union(theirs.keys).filter { mine[$0] != theirs[$0] }.sorted()
    let paths =
      location.path == other.location.path ? "\(location.path) twice" : "\(location.path) and in \(other.location.path)"
    let message =
      "\(name) is defined in \(paths), and the two differ in \(kind == other.kind ? listed(differing, "and", limit: 3) : "kind"); "
      + "they were merged, so if one is an old copy, what it has still passes"
    var finding = Finding(.conflictingSchemas, message, at: other.location, about: Coordinate(name))
    finding.cause = paths
    return finding.noting("the other is here", at: location)
  }

  /// A warning, if an extension gives a member that there is already another type. The first one is kept.
  func conflict(withExtension other: TypeDefinition) -> Finding? {
    // A type that is extended very often would make this quadratic.
    guard members.count * other.members.count < 2_000 else { return nil }
    for member in other.members {
      guard let first = members[member.name], first.type != member.type else { continue }
      let coordinate = Coordinate(name, member.name)
      let message = "\(coordinate) is defined as \(first.type) and again as \(member.type); the first was used"
      return Finding(.conflictingSchemas, message, at: member.location, about: coordinate).noting(
        "the first is here", at: first.location)
    }
    return nil
  }

  /// What a subgraph's entity has in common with its parts in other subgraphs, by design.
  private var federatedNames: Set<Name> {
    let keys = directives.filter { $0.name == Name("key") }.compactMap { $0.arguments[Name("fields")]?.string }
    guard !keys.isEmpty else { return [] }
    let borrowed = members.filter { $0.directives[Name("external")] != nil || $0.directives[Name("shareable")] != nil }
    let words = keys.flatMap { $0.utf8.split { !$0.continuesName } }.map { Name($0.text) }
    return Set(words + borrowed.map(\.name) + interfaces.map(\.name))
  }

  /// Each member by its name, with all that a client can rely on as text.
  private var signatures: [Name: String] {
    var signatures: [Name: String] = [:]
    for use in unionMembers + interfaces { signatures[use.name] = "" }
    for member in members {
      signatures[member.name] = "\(member.signature) \(member.arguments.map(\.signature).sorted())"
    }
    return signatures
  }
}

extension MemberDefinition {
  fileprivate var signature: String {
    let promise = directives[.semanticNonNull].map { $0.arguments[.levels]?.literal ?? "[0]" }
    return "\(name): \(type) = \(defaultValue?.literal ?? "") \(promise ?? "")"
  }
}
