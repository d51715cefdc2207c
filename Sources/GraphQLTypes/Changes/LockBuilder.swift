import GraphQLSyntax

/// Cuts a schema down to a lock's definitions, sorted and without descriptions.
struct LockBuilder {
  private let schema: Schema
  private let uses: Set<Use>
  /// The types that the app names, sends, receives or selects from.
  private var usedTypes: Set<Name> = []
  private var narrowings: [Name: [Name]] = [:]

  init(schema: Schema, uses: Set<Use>) {
    self.schema = schema
    self.uses = uses
    for use in uses {
      switch use {
      case .root(let kind): if let name = schema.rootName(kind) { usedTypes.insert(name) }
      case .named(let name), .received(let name), .sent(let name): usedTypes.insert(name)
      case .member(let coordinate): if let name = coordinate.type { usedTypes.insert(name) }
      case .narrowed(let abstract, let object): narrowings[abstract, default: []].append(object)
      default: break
      }
    }
  }

  var document: Document {
    var document = Document(source: schema.definition.location.source)
    var roots = SchemaDefinition(location: schema.definition.location)
    roots.roots = OperationKind.allCases.compactMap { kind in
      schema.definition.roots.first { $0.kind == kind && uses.contains(.root(kind)) }
    }
    document.schemas = roots.roots.isEmpty ? [] : [roots]
    document.directives = schema.directives.compactMap(trimmed).sorted { $0.name < $1.name }
    let used = usedTypes.compactMap { schema[$0] }.filter { !$0.isBuiltIn }
    document.types = used.map(trimmed)
    let members = document.types.flatMap(\.members)
    let inputs = members.flatMap(\.arguments) + document.directives.flatMap(\.arguments)
    let mentioned = Set((members + inputs).map(\.type.name) + used.flatMap(\.possibleTypes.names))
    document.types += mentioned.subtracting(usedTypes).compactMap { schema[$0] }.filter { !$0.isBuiltIn }.map(outline)
    document.types.sort { $0.name < $1.name }
    let markers = """
      directive @\(SchemaLock.narrowed)(\(SchemaLock.narrowedArgument): [String!]!) on INTERFACE | UNION
      directive @\(SchemaLock.unused)
        on SCALAR | OBJECT | ARGUMENT_DEFINITION | ENUM | ENUM_VALUE | INPUT_OBJECT | INPUT_FIELD_DEFINITION
      """
    document.directives += (try? Parser.parse(Source(path: "", text: markers)))?.directives ?? []
    return document
  }

  /// A type with no members.
  private func outline(_ type: NamedType) -> TypeDefinition {
    var definition = TypeDefinition(kind: type.kind, name: NameUse(type.name, at: type.location))
    definition.interfaces = type.definition.interfaces.filter { usedTypes.contains($0.name) }.sortedAndDistinct
    if !usedTypes.contains(type.name) {
      definition.directives = [Directive(name: SchemaLock.unused, location: type.location)]
    }
    return definition
  }

  private func trimmed(_ type: NamedType) -> TypeDefinition {
    var definition = outline(type)
    definition.unionMembers = type.definition.unionMembers.filter { type.includes($0.name) }.sortedAndDistinct
    if type.isOneOf { definition.directives.append(Directive(name: .oneOf, location: type.location)) }
    if let objects = narrowings[type.name]?.sorted() {
      let argument = Value.Member(SchemaLock.narrowedArgument, Value(objects.map { Value($0.description) }))
      definition.directives.append(Directive(name: SchemaLock.narrowed, location: type.location, arguments: [argument]))
    }
    let isFree = uses.contains(.sentFreely(type.name))
    definition.members = type.members.sorted { $0.name < $1.name }.compactMap { member in
      let coordinate = Coordinate(type.name, member.name)
      let isUsed = isFree || uses.contains(.member(coordinate))
      return isUsed || type.kind.isInput ? trimmed(member, coordinate, isUsed: isUsed) : nil
    }
    return definition
  }

  private func trimmed(_ member: MemberDefinition, _ coordinate: Coordinate, isUsed: Bool) -> MemberDefinition {
    let marks = (member.isDeprecated ? [Name.deprecated] : []) + (isUsed ? [] : [SchemaLock.unused])
    return MemberDefinition(
      name: NameUse(member.name, at: member.location), arguments: trimmed(member.arguments, of: coordinate),
      type: member.type, defaultValue: member.defaultValue,
      directives: marks.map { Directive(name: $0, location: member.location) })
  }

  private func trimmed(_ arguments: [MemberDefinition], of owner: Coordinate) -> [MemberDefinition] {
    arguments.sorted { $0.name < $1.name }.compactMap { argument in
      // A selector may leave out a required argument, which must then not look new.
      let isUsed = uses.contains(.member(owner[argument: argument.name]))
      guard isUsed || argument.isRequired || argument.defaultValue != nil else { return nil }
      return trimmed(argument, owner[argument: argument.name], isUsed: isUsed)
    }
  }

  private func trimmed(_ directive: DirectiveDefinition) -> DirectiveDefinition? {
    let coordinate = Coordinate(directive: directive.name)
    guard uses.contains(.member(coordinate)) else { return nil }
    var definition = DirectiveDefinition(name: NameUse(directive.name, at: directive.location))
    definition.arguments = trimmed(directive.arguments, of: coordinate)
    definition.isRepeatable = directive.isRepeatable && uses.contains(.directiveRepeated(directive.name))
    definition.locations = DirectiveLocation.allCases.filter { uses.contains(.directiveLocation(directive.name, $0)) }
    return definition
  }
}

extension [NameUse] {
  fileprivate var sortedAndDistinct: [NameUse] {
    var seen = NameIndex()
    return filter { seen.add($0.name) == nil }.sorted { $0.name < $1.name }
  }
}
