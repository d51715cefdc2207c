import ContractBase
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
  /// How many keys the least demanding of them requires.
  let fewestRequired: Int
  private var holders: [Name: [NamedType]] = [:]

  /// With `isOpen`, a type may also have any of its fields as a key.
  init(_ layouts: [Layout], isOpen: Bool) {
    all = layouts.map(\.type)
    fewestRequired = layouts.map(\.requiredCount).min() ?? 0
    for layout in layouts {
      let type = layout.type
      for key in layout.keys.names + (isOpen ? type.memberNames : []) where holders[key]?.last !== type {
        holders[key, default: []].append(type)
      }
    }
  }

  /// In order, the types that may have the rarest key that any may have; and how many keys none may have.
  func shortlist(for members: [Value.Member]) -> (types: [NamedType], strayCount: Int) {
    let lists = members.filter { $0.key != .typename && !$0.key.isHole }.map { holders[$0.key] ?? [] }
    return (lists.filter { !$0.isEmpty }.min { $0.count < $1.count } ?? all, lists.count(where: \.isEmpty))
  }
}
