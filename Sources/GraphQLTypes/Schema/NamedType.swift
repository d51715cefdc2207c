import ContractBase
import GraphQLSyntax

/// A type of a schema, with its extensions merged in.
package final class NamedType: Sendable {
  // What nearly every look-up reads comes first, so that it lies in one line of the processor's cache.
  package let kind: TypeKind
  package let name: Name
  private let memberIndex: NameIndex
  /// Fields, input fields or enum values.
  package let members: [MemberDefinition]
  package let definition: TypeDefinition
  package let isBuiltIn: Bool
  package let isOneOf: Bool
  /// The object types that a value of an interface or a union can have, sorted by name.
  package let possibleTypes: NameIndex
  /// For a custom scalar: what its `@specifiedBy` settles.
  let specification: ScalarSpecification?
  private let spellings = Once<SuggestionIndex>()

  /// `memberIndex` must give the position of each of the definition's members.
  init(_ definition: TypeDefinition, memberIndex: NameIndex, possibleTypes: [Name], isBuiltIn: Bool) {
    kind = definition.kind
    name = definition.name
    isOneOf = definition.kind == .input && definition.directives[.oneOf] != nil
    members = definition.members
    self.definition = definition
    self.memberIndex = memberIndex
    self.isBuiltIn = isBuiltIn
    specification = definition.kind == .scalar && !isBuiltIn ? ScalarSpecification(of: definition) : nil
    var index = NameIndex()
    for name in possibleTypes.sorted() { index.add(name) }
    self.possibleTypes = index
  }

  package var isCustomScalar: Bool { kind == .scalar && !isBuiltIn }
  package var location: Location { definition.location }

  package var memberNames: [Name] { memberIndex.names }

  package subscript(member: Name) -> MemberDefinition? { memberIndex[member].map { members[$0] } }

  /// For finding the members that a wrong name may mean.
  package var memberSpellings: SuggestionIndex { spellings.get { SuggestionIndex(ofMembers: memberNames) } }

  package func implements(_ interface: Name) -> Bool { definition.interfaces.contains { $0.name == interface } }

  /// Whether a value of the object type `object` is also one of this type.
  package func includes(_ object: Name) -> Bool { object == name || possibleTypes.contains(object) }

  /// The object types that a value of this composite type can have.
  package var objectTypes: [Name] { kind == .object ? [name] : possibleTypes.names }
}
