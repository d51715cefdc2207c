import ContractBase
import GraphQLSyntax

/// The part of an operation that reaches the server: all that isn't under `@client`.
package struct ServerPart {
  /// The fragments that it spreads, in the order met.
  package private(set) var fragments = NameIndex()
  /// The variables that it uses.
  package private(set) var variables: Set<Name> = []
  /// Whether it selects anything but `__typename` at the root.
  private(set) var hasRootField = false
  private(set) var directives: Set<Name> = []
  private let stripped: Set<Name>

  /// The client takes the `stripped` directives out, and their arguments with them.
  package init(of operation: ResolvedOperation, stripping stripped: Set<Name> = []) {
    self.stripped = stripped
    _ = enter(operation.definition.directives)
    // Sets at the root come first, so that a fragment which is spread there is met there.
    var root = [operation.definition.selectionSet]
    var nested: [SelectionSet] = []
    var isAtRoot = true
    while true {
      if root.isEmpty { isAtRoot = false }
      guard let set = root.popLast() ?? nested.popLast() else { return }
      for selection in set.selections {
        if case .field(let field) = selection {
          guard enter(field.directives) else { continue }
          if isAtRoot, field.name != .typename { hasRootField = true }
          for argument in field.arguments { addVariables(in: argument.value) }
          if let children = field.selectionSet { nested.append(children) }
        } else if let inner = enter(selection, among: operation.fragments) {
          if isAtRoot { root.append(inner) } else { nested.append(inner) }
        }
      }
    }
  }

  private mutating func enter(_ selection: Selection, among all: FragmentSet) -> SelectionSet? {
    switch selection {
    case .inline(let inline):
      return enter(inline.directives) ? inline.selectionSet : nil
    case .spread(let spread):
      guard let fragment = all.serverFragment(for: spread), enter(spread.directives) else { return nil }
      for argument in spread.arguments { addVariables(in: argument.value) }
      return fragments.add(spread.name) == nil && enter(fragment.directives) ? fragment.selectionSet : nil
    case .field:
      return nil
    }
  }

  /// Whether the server sees what has these directives.
  private mutating func enter(_ applied: [Directive]) -> Bool {
    guard !Conventions.isClientOnly(applied) else { return false }
    for directive in applied {
      directives.insert(directive.name)
      guard !stripped.contains(directive.name) else { continue }
      for argument in directive.arguments { addVariables(in: argument.value) }
    }
    return true
  }

  private mutating func addVariables(in value: Value) {
    if let name = value.variable { variables.insert(name) }
    for inner in value.items ?? value.members?.map(\.value) ?? [] { addVariables(in: inner) }
  }
}

extension Name {
  fileprivate static let localCacheMutation = Name("apollo_client_ios_localCacheMutation")
}

extension ResolvedOperation {
  /// Whether it never leaves the app: one of Apollo iOS's cache mutations, or an operation of `@client` fields alone.
  package var isLocal: Bool {
    if isCacheMutation { return true }
    let selections = definition.selectionSet.selections
    if case .field(let first) = selections.first, first.directives.isEmpty, first.name != .typename { return false }
    return !ServerPart(of: self).hasRootField
      && fragments.fields(in: [definition.selectionSet]).contains { $0.name != .typename }
  }

  /// No server sees one, but the app's generated code for it follows the schema like any other's.
  var isCacheMutation: Bool { definition.directives[.localCacheMutation] != nil }

  /// Whether only Relay's compiler can turn it into an operation that a server takes.
  package var hasRelayArguments: Bool { expanded.fragments.definitions.contains { !$0.parameters.isEmpty } }
}

extension FragmentDefinition {
  /// Whether it is one of Apollo iOS's cache mutations, which need no operation to use them.
  package var isCacheMutation: Bool { directives[.localCacheMutation] != nil }
}

extension FragmentSet {
  /// The selections inside this one that a server gets, and their type condition. Nil for a fragment that was `visited`.
  func enter(_ selection: Selection, visited: inout NameIndex) -> (set: SelectionSet, condition: Name?)? {
    switch selection {
    case .field(let field): return field.selectionSet.map { ($0, nil) }
    case .inline(let inline): return (inline.selectionSet, inline.typeCondition?.name)
    case .spread(let spread):
      guard let fragment = serverFragment(for: spread), visited.add(spread.name) == nil else { return nil }
      return (fragment.selectionSet, fragment.typeCondition.name)
    }
  }

  /// The fragment of a spread, unless the spread or the fragment is `@client`.
  func serverFragment(for spread: FragmentSpread) -> FragmentDefinition? {
    guard !Conventions.isClientOnly(spread.directives), let fragment = self[spread.name] else { return nil }
    return Conventions.isClientOnly(fragment.directives) ? nil : fragment
  }
}
