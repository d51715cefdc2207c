import ContractBase

/// A parsed GraphQL document. It may mix executable and type system definitions.
package struct Document: Sendable {
  package let source: Source
  package var operations: [OperationDefinition] = []
  package var fragments: [FragmentDefinition] = []
  package var schemas: [SchemaDefinition] = []
  package var types: [TypeDefinition] = []
  package var directives: [DirectiveDefinition] = []
  /// What breaks the grammar, and was read all the same.
  package var toleratedFaults: [Finding] = []

  package init(source: Source) { self.source = source }

  package var definesTypeSystem: Bool { !types.isEmpty || !schemas.isEmpty || !directives.isEmpty }

  package var executableLocations: [Location] { operations.map(\.location) + fragments.map(\.location) }

  package var typeSystemLocations: [Location] {
    schemas.map(\.location) + types.map(\.location) + directives.map(\.location)
  }
}

package enum OperationKind: String, CaseIterable, Sendable {
  case query, mutation, subscription
}

/// A name where it is written.
package struct NameUse: Sendable {
  package let name: Name
  package let location: Location

  package init(_ name: Name, at location: Location) {
    self.name = name
    self.location = location
  }
}

package struct Directive: Sendable {
  package let name: Name
  package let location: Location
  package let arguments: [Value.Member]

  package init(name: Name, location: Location, arguments: [Value.Member] = []) {
    self.name = name
    self.location = location
    self.arguments = arguments
  }
}

extension [Directive] {
  package subscript(name: Name) -> Directive? { isEmpty ? nil : first { $0.name == name } }
  package var deprecationReason: String? { self[.deprecated]?.arguments[.reason]?.string }
}

package struct VariableDefinition: Sendable {
  package let description: Description?
  package let name: Name
  package let location: Location
  package let type: TypeReference
  package let defaultValue: Value?
  package let directives: [Directive]

  package var isRequired: Bool { type.isNonNull && defaultValue == nil }
}

extension VariableDefinition {
  package init(name: Name, location: Location, type: TypeReference, defaultValue: Value?) {
    self.init(description: nil, name: name, location: location, type: type, defaultValue: defaultValue, directives: [])
  }
}

package struct OperationDefinition: Sendable {
  package let description: Description?
  package let kind: OperationKind
  package let name: Name?
  /// The name, or else the first token.
  package let location: Location
  /// The whole definition, less its description.
  package let extent: Location
  package let variables: [VariableDefinition]
  package let directives: [Directive]
  package let selectionSet: SelectionSet
  /// Every named spread inside, at any depth.
  package let spreads: [FragmentSpread]
}

package final class FragmentDefinition: Sendable {
  package let description: Description?
  package let name: Name
  package let location: Location
  /// The whole definition, less its description.
  package let extent: Location
  /// Its own, to which each spread gives arguments.
  package let variables: [VariableDefinition]
  package let typeCondition: NameUse
  package let directives: [Directive]
  package let selectionSet: SelectionSet
  /// Every named spread inside, at any depth.
  package let spreads: [FragmentSpread]

  init(
    description: Description?, name: NameUse, extent: Location, variables: [VariableDefinition], typeCondition: NameUse,
    directives: [Directive], selectionSet: SelectionSet, spreads: [FragmentSpread]
  ) {
    self.description = description
    self.name = name.name
    self.location = name.location
    self.extent = extent
    self.variables = variables
    self.typeCondition = typeCondition
    self.directives = directives
    self.selectionSet = selectionSet
    self.spreads = spreads
  }
}

package final class SelectionSet: Sendable {
  package let selections: [Selection]
  package let span: Span
  /// False only if no depth of it has a fragment, or a response key twice.
  package let mayMergeFields: Bool

  init(_ selections: [Selection], span: Span) {
    self.selections = selections
    self.span = span
    // One bit for each key, so that two keys are seldom taken for one, and that only costs a closer look.
    var keys: (UInt64, UInt64) = (0, 0)
    mayMergeFields = selections.contains { selection in
      guard let field = selection.field, field.selectionSet?.mayMergeFields != true else { return true }
      let bits = (
        1 &<< UInt64(field.key.fingerprint & 63) as UInt64, 1 &<< UInt64((field.key.fingerprint >> 6) & 63) as UInt64
      )
      defer { keys = (keys.0 | bits.0, keys.1 | bits.1) }
      return keys.0 & bits.0 != 0 && keys.1 & bits.1 != 0
    }
  }
}

package enum Selection: Sendable {
  case field(Field)
  case spread(FragmentSpread)
  case inline(InlineFragment)

  package var directives: [Directive] {
    switch self {
    case .field(let field): field.directives
    case .spread(let spread): spread.directives
    case .inline(let inline): inline.directives
    }
  }

  fileprivate var field: Field? { if case .field(let field) = self { field } else { nil } }
}

extension [Selection] {
  /// Visits each in the order written, and goes into the set that `visit` returns. Long chains cost no stack.
  package func walk(_ visit: (Selection) -> SelectionSet?) {
    var pending = Array(reversed())
    while let selection = pending.popLast() {
      if let inner = visit(selection) { pending += inner.selections.reversed() }
    }
  }
}

package final class Field: Sendable {
  /// The response key: the alias, or else the name.
  package let key: Name
  package let name: Name
  package let location: Location
  package let arguments: [Value.Member]
  package let directives: [Directive]
  package let selectionSet: SelectionSet?

  init(
    key: Name, name: Name, location: Location, arguments: [Value.Member], directives: [Directive],
    selectionSet: SelectionSet?
  ) {
    self.key = key
    self.name = name
    self.location = location
    self.arguments = arguments
    self.directives = directives
    self.selectionSet = selectionSet
  }
}

package final class FragmentSpread: Sendable {
  package let name: Name
  package let location: Location
  package let arguments: [Value.Member]
  package let directives: [Directive]

  init(name: NameUse, arguments: [Value.Member], directives: [Directive]) {
    self.name = name.name
    self.location = name.location
    self.arguments = arguments
    self.directives = directives
  }
}

package final class InlineFragment: Sendable {
  package let typeCondition: NameUse?
  package let directives: [Directive]
  package let selectionSet: SelectionSet

  init(typeCondition: NameUse?, directives: [Directive], selectionSet: SelectionSet) {
    self.typeCondition = typeCondition
    self.directives = directives
    self.selectionSet = selectionSet
  }
}
