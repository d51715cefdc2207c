import GraphQLSyntax

/// A long selection set, sorted by the object types that its fragments are on, so that no type need pass over the others'.
struct TypeBranches {
  private let selections: [Selection]
  private var common: [Int] = []
  private var byType: [Name: [Int]] = [:]

  /// `condition` gives the one type that a selection is for, if it has no bearing on any other.
  init(_ set: SelectionSet, condition: (Selection) -> Name?) {
    selections = set.selections
    for (position, selection) in selections.enumerated() {
      if let type = condition(selection) { byType[type, default: []].append(position) } else { common.append(position) }
    }
  }

  subscript(type: Name) -> [Selection] { (common + (byType[type] ?? [])).sorted().map { selections[$0] } }
}

/// The many possible types at one place, by the keys that an object of each may have.
struct TypesByKey {
  let all: [NamedType]
  private var holders: [Name: [NamedType]] = [:]

  init(_ types: [NamedType], keys: (NamedType) -> [Name]) {
    all = types
    for type in types {
      for key in keys(type) where holders[key]?.last !== type { holders[key, default: []].append(type) }
    }
  }

  /// In order, some types among which are all that may have every key.
  func shortlist(for members: [Value.Member]) -> [NamedType] {
    members.lazy.filter { $0.key != .typename && !$0.key.isHole }.map { holders[$0.key] ?? [] }.min {
      $0.count < $1.count
    } ?? all
  }
}
