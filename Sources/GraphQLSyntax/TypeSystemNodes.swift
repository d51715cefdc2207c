import ContractBase

/// `schema { ... }`, or an extension of it.
package struct SchemaDefinition: Sendable {
  package var description: Description?
  package var location: Location
  package var isExtension = false
  package var directives: [Directive] = []
  package var roots: [(kind: OperationKind, type: NameUse)] = []

  package init(location: Location) { self.location = location }
}

/// It has no raw values, since other modules would compare those strings in place of the cases.
package enum TypeKind: CaseIterable, Sendable {
  case scalar, interface, union, object, enumeration, input

  /// The word that starts its definition.
  package var keyword: String {
    switch self {
    case .scalar: "scalar"
    case .interface: "interface"
    case .union: "union"
    case .object: "type"
    case .enumeration: "enum"
    case .input: "input"
    }
  }

  /// "an object type"
  package var phrase: String {
    switch self {
    case .scalar: "a scalar"
    case .object: "an object type"
    case .interface: "an interface"
    case .union: "a union"
    case .enumeration: "an enum"
    case .input: "an input object"
    }
  }

  package var isLeaf: Bool { self == .scalar || self == .enumeration }
  package var isAbstract: Bool { self == .interface || self == .union }
  package var isComposite: Bool { self == .object || isAbstract }
  package var isInput: Bool { isLeaf || self == .input }
}

/// A type's definition, or an extension of it.
package struct TypeDefinition: Sendable {
  package var description: Description?
  package var kind: TypeKind
  package var name: Name
  package var location: Location
  package var isExtension = false
  package var directives: [Directive] = []
  package var interfaces: [NameUse] = []
  package var unionMembers: [NameUse] = []
  /// Fields, input fields or enum values.
  package var members: [MemberDefinition] = []

  package init(kind: TypeKind, name: NameUse) {
    self.kind = kind
    self.name = name.name
    self.location = name.location
  }
}

/// A field, an argument, an input field or an enum value. An enum value's type is its enum.
package final class MemberDefinition: Sendable {
  // What every selection of it reads comes first, so that it lies together in the processor's cache.
  package let name: Name
  package let type: TypeReference
  package let isDeprecated: Bool
  /// For an argument or an input field: whether it must be given.
  package let isRequired: Bool
  package let hasRequiredArguments: Bool
  package let arguments: [MemberDefinition]
  package let description: Description?
  package let location: Location
  package let defaultValue: Value?
  package let directives: [Directive]

  package init(
    description: Description? = nil, name: NameUse, arguments: [MemberDefinition] = [], type: TypeReference,
    defaultValue: Value? = nil, directives: [Directive] = []
  ) {
    self.description = description
    self.name = name.name
    self.location = name.location
    self.arguments = arguments
    self.type = type
    self.defaultValue = defaultValue
    self.directives = directives
    isDeprecated = directives[.deprecated] != nil
    isRequired = type.isNonNull && defaultValue == nil
    hasRequiredArguments = arguments.contains(where: \.isRequired)
  }

  package func with(arguments: [MemberDefinition]) -> MemberDefinition {
    MemberDefinition(
      description: description, name: NameUse(name, at: location), arguments: arguments, type: type,
      defaultValue: defaultValue, directives: directives)
  }

  /// Whether SDL can spell it as an enum value. Introspection has others, such as `2XL`, which replies may hold.
  package var isSpellable: Bool { name.isGraphQLName && name != .true && name != .false && name != .null }
  package var deprecationReason: String? { directives.deprecationReason }
}

extension [MemberDefinition] {
  package subscript(name: Name) -> MemberDefinition? { first { $0.name == name } }
}

/// A directive's definition, or an extension of it, which has only directives.
package struct DirectiveDefinition: Sendable {
  package var description: Description?
  package var name: Name
  package var location: Location
  package var isExtension = false
  package var arguments: [MemberDefinition] = []
  package var directives: [Directive] = []
  package var isRepeatable = false
  package var locations: [DirectiveLocation] = []

  package init(name: NameUse) {
    self.name = name.name
    self.location = name.location
  }
}

package enum DirectiveLocation: String, CaseIterable, Sendable {
  case query = "QUERY"
  case mutation = "MUTATION"
  case subscription = "SUBSCRIPTION"
  case field = "FIELD"
  case fragmentDefinition = "FRAGMENT_DEFINITION"
  case fragmentSpread = "FRAGMENT_SPREAD"
  case inlineFragment = "INLINE_FRAGMENT"
  case variableDefinition = "VARIABLE_DEFINITION"
  case fragmentVariableDefinition = "FRAGMENT_VARIABLE_DEFINITION"
  case schema = "SCHEMA"
  case scalar = "SCALAR"
  case object = "OBJECT"
  case fieldDefinition = "FIELD_DEFINITION"
  case argumentDefinition = "ARGUMENT_DEFINITION"
  case interface = "INTERFACE"
  case union = "UNION"
  case enumeration = "ENUM"
  case enumValue = "ENUM_VALUE"
  case inputObject = "INPUT_OBJECT"
  case inputFieldDefinition = "INPUT_FIELD_DEFINITION"
  case directiveDefinition = "DIRECTIVE_DEFINITION"

  package init(_ kind: OperationKind) {
    self = kind == .query ? .query : kind == .mutation ? .mutation : .subscription
  }

  package var isExecutable: Bool {
    switch self {
    case .query, .mutation, .subscription, .field, .fragmentDefinition, .fragmentSpread, .inlineFragment,
      .variableDefinition, .fragmentVariableDefinition:
      true
    case .schema, .scalar, .object, .fieldDefinition, .argumentDefinition, .interface, .union, .enumeration, .enumValue,
      .inputObject, .inputFieldDefinition, .directiveDefinition:
      false
    }
  }
}
