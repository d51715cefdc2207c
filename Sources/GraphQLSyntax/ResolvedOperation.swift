import ContractBase

/// Fragments by name.
package struct FragmentSet: Sendable {
  package private(set) var definitions: [FragmentDefinition] = []
  private var index = NameIndex()

  /// The first fragment of each name.
  package init(_ fragments: [FragmentDefinition] = []) {
    for fragment in fragments { add(fragment) }
  }

  /// The fragments that `spreads` lead to, directly or through each other.
  package init(reachedFrom spreads: [FragmentSpread], resolve: (FragmentSpread) -> FragmentDefinition?) {
    var (pending, next) = (spreads, 0)
    while true {
      for spread in pending where !index.contains(spread.name) {
        if let fragment = resolve(spread) { add(fragment) }
      }
      guard next < definitions.count else { return }
      pending = definitions[next].spreads
      next += 1
    }
  }

  package mutating func add(_ fragment: FragmentDefinition) {
    if index.add(fragment.name) == nil { definitions.append(fragment) }
  }

  package subscript(name: Name) -> FragmentDefinition? { index[name].map { definitions[$0] } }
  package func position(of name: Name) -> Int? { index[name] }
  package var names: [Name] { index.names }

  /// Visits the fields of `set` in order, through its fragments and whatever their types, but not into sub-selections.
  ///
  /// A fragment whose name is in `visited` is passed over.
  package func forEachField(in set: SelectionSet, visited: inout NameIndex, _ body: (Field) -> Void) {
    set.selections.walk { selection in
      switch selection {
      case .field(let field):
        body(field)
        return nil
      case .inline(let inline): return inline.selectionSet
      case .spread(let spread): return visited.add(spread.name) == nil ? self[spread.name]?.selectionSet : nil
      }
    }
  }

  package func fields(in sets: [SelectionSet]) -> [Field] {
    var (visited, fields) = (NameIndex(), [Field]())
    for set in sets { forEachField(in: set, visited: &visited) { fields.append($0) } }
    return fields
  }
}

/// An operation with the fragments that it reaches.
package final class ResolvedOperation: Sendable {
  package let definition: OperationDefinition
  package let fragments: FragmentSet
  /// Nil unless a fragment has variables of its own. It fails past a limit.
  package let expansion: Result<ResolvedOperation, Finding>?

  package init(_ definition: OperationDefinition, resolve: (FragmentSpread) -> FragmentDefinition?) {
    self.definition = definition
    fragments = FragmentSet(reachedFrom: definition.spreads, resolve: resolve)
    let hasParameters = fragments.definitions.contains { !$0.variables.isEmpty }
    expansion = hasParameters ? FragmentExpander.expand(definition, with: fragments) : nil
  }

  /// What a server runs: the operation with each spread's arguments put into a copy of its fragment.
  package var expanded: ResolvedOperation { if case .success(let expanded) = expansion { expanded } else { self } }

  package var name: Name? { definition.name }

  /// The operation's name, or else its root fields.
  package var title: String {
    if let name { return name.description }
    var keys = NameIndex()
    for field in fragments.fields(in: [definition.selectionSet]) where field.name != .typename && !field.key.isHole {
      keys.add(field.key)
    }
    return keys.count == 0 ? definition.kind.rawValue : keys.names.prefix(8).map(\.description).joined(separator: ", ")
  }
}

extension Document {
  /// The document's operations, each with its fragments. Those that it doesn't define come from `shared`.
  package func resolvedOperations(sharing shared: (FragmentSpread) -> FragmentDefinition? = { _ in nil })
    -> [ResolvedOperation]
  {
    let own = FragmentSet(fragments)
    return operations.map { operation in
      ResolvedOperation(operation) { ($0.location.source === source ? own[$0.name] : nil) ?? shared($0) }
    }
  }
}
