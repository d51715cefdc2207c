import ContractBase
import GraphQLSyntax

/// An immutable type system, with the built-in types and directives included.
package final class Schema: Sendable {
  /// The definition and its extensions, merged; the roots are those in force, declared or not.
  package let definition: SchemaDefinition
  package let types: [NamedType]
  package let directives: [DirectiveDefinition]
  /// What the source was unable to say.
  package let omissions: Omissions
  private let typeIndex: NameIndex
  private let directiveIndex: NameIndex
  private let typeSpellings = Once<SuggestionIndex>()

  /// Facts that an introspection reply leaves out, so that their absence means nothing.
  package struct Omissions: Sendable {
    package var oneOf = false
    package var repeatable = false
    /// No introspection says which directives stand on a field.
    package var appliedDirectives = false

    package init() {}
  }

  init(
    definition: SchemaDefinition, types: [NamedType], typeIndex: NameIndex, directives: [DirectiveDefinition],
    directiveIndex: NameIndex, omissions: Omissions
  ) {
    self.definition = definition
    self.types = types
    self.typeIndex = typeIndex
    self.directives = directives
    self.directiveIndex = directiveIndex
    self.omissions = omissions
  }

  package subscript(name: Name) -> NamedType? { typeIndex[name].map { types[$0] } }

  package var typeNames: [Name] { typeIndex.names }

  /// "; did you mean Book?", or nothing.
  package func hint(forType name: Name) -> String { typeSpellings.get { SuggestionIndex(typeNames) }.hint(for: name) }

  package func directive(_ name: Name) -> DirectiveDefinition? { directiveIndex[name].map { directives[$0] } }

  package func rootName(_ kind: OperationKind) -> Name? { definition.roots.first { $0.kind == kind }?.type.name }

  package func root(_ kind: OperationKind) -> NamedType? { rootName(kind).flatMap { self[$0] } }

  /// The named type, if it can have a selection of fields.
  package func composite(_ name: Name?) -> NamedType? {
    guard let name, let type = self[name], type.kind.isComposite else { return nil }
    return type
  }

  /// A field of a composite type, introspection's meta-fields included.
  package func field(_ name: Name, of parent: NamedType) -> MemberDefinition? {
    if let field = parent[name] { return field }
    return name == .typename || parent.name == rootName(.query) ? BuiltIns.metaFields[name] : nil
  }

  /// The field, the argument, the input field or the enum value.
  package func member(at coordinate: Coordinate) -> MemberDefinition? {
    guard let name = coordinate.member else { return nil }
    let field = coordinate.type.flatMap { self[$0]?[name] }
    guard let argument = coordinate.argument else { return field }
    return (coordinate.type == nil ? directive(name)?.arguments : field?.arguments)?[argument]
  }

  /// The schema as a document to print: built-ins are left out, and so is a `schema` block that says nothing new.
  package var document: Document {
    var document = Document(source: definition.location.source)
    let isImplied = OperationKind.allCases.allSatisfy { rootName($0) == self[$0.defaultRootName]?.name }
    if !isImplied || definition.description != nil || !definition.directives.isEmpty { document.schemas = [definition] }
    document.directives = directives.filter { !BuiltIns.isDirective($0.name) }
    document.types = types.filter { !$0.isBuiltIn }.map(\.definition)
    return document
  }
}

extension OperationKind {
  /// The root type's name in a schema that declares none.
  package var defaultRootName: Name {
    Name(self == .query ? "Query" : self == .mutation ? "Mutation" : "Subscription")
  }
}
