import ContractBase
import ContractFiles

/// A declaration, and where it stands.
struct SwiftBinding {
  struct ID: Hashable {
    let file: ObjectIdentifier
    let start: Int
  }

  let name: Name
  let declaration: SwiftOutline.Declaration
  let scope: SwiftOutline.Scope
  let file: SwiftFile

  var id: ID { ID(file: ObjectIdentifier(file), start: declaration.keyword ?? declaration.start) }
  /// The type that it is a member of.
  var owner: Name? { scope.type }
  /// Whether it is inside a function or a closure, where every use of it can be seen.
  var isLocal: Bool { !scope.holdsMembers }
  var isRequirement: Bool { scope.keyword?.isSpelled("protocol") == true }

  /// Those of a name that a scope of members has.
  static func all(named name: Name, in scope: SwiftOutline.Scope, of file: SwiftFile) -> [SwiftBinding] {
    (scope.declarations[name] ?? []).map { SwiftBinding(name: name, declaration: $0, scope: scope, file: file) }
  }
}

extension [SwiftBinding] {
  /// Modules have no mark in a file, so of those that a file can see, the nearest in the tree are taken.
  func nearest(to file: SwiftFile) -> [SwiftBinding] {
    filter { $0.file === file || !$0.declaration.isPrivate }.best { FilePath.nearness(of: $0.file.path, to: file.path) }
  }

  var only: SwiftBinding? { count == 1 ? first : nil }
}
