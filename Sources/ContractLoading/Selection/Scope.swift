import ContractFiles

/// How much of a project is wanted.
package enum Scope: Sendable {
  /// The whole project, and whatever these paths add to it.
  case whole(adding: [String])
  /// The cases that these paths hold. If one leads into the project, the rest of it is read too, so that no verdict
  /// depends on what was left out. Otherwise they are a suite of their own.
  case cases(in: [String])
  /// The project's operations, with the contracts of these paths alone.
  case contracts(in: [String])

  package static var whole: Scope { .whole(adding: []) }

  var isOfStub: Bool { if case .contracts = self { true } else { false } }

  var paths: [String] {
    switch self {
    case .whole(let paths), .cases(let paths), .contracts(let paths): paths
    }
  }
}

/// The files that give a run its cases.
package enum Choice: Sendable {
  case all
  case files(Set<Files.Identity>)

  package var isAll: Bool { if case .all = self { true } else { false } }

  package func includes(_ file: Files.Identity?) -> Bool {
    if case .files(let chosen) = self { file.map(chosen.contains) ?? false } else { true }
  }
}
