import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// Cuts a schema down to a lock's definitions, sorted and without descriptions.
struct LockBuilder {
  private let schema: Schema
  private let uses: Set<Use>
  /// The types that the app names, sends, receives or selects from.
  private var usedTypes: Set<Name> = []
  private var narrowings: [Name: [Name]] = [:]
  private var merges: [Coordinate: [Coordinate]] = [:]

  init(schema: Schema, uses: Set<Use>) {
    self.schema = schema
    self.uses = uses
    for use in uses {
      switch use {
      case .root(let kind): if let name = schema.rootName(kind) { usedTypes.insert(name) }
      case .named(let name), .received(let name), .sent(let name): usedTypes.insert(name)
      case .member(let coordinate): if let name = coordinate.type { usedTypes.insert(name) }
      case .narrowed(let abstract, let object): narrowings[abstract, default: []].append(object)
      case .merged(let first, let second): merges[first, default: []].append(second)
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
    let applied = document.types.flatMap(\.directives) + (members + inputs).flatMap(\.directives)
    document.directives += LockMarker.definitions(used: Set(applied.map(\.name)))
    return document
  }

  /// A type with no members.
  private func outline(_ type: NamedType) -> TypeDefinition {
    var definition = TypeDefinition(kind: type.kind, name: NameUse(type.name, at: type.location))
    definition.interfaces = type.definition.interfaces.filter { usedTypes.contains($0.name) }.sortedAndDistinct
    if !usedTypes.contains(type.name) { definition.directives = [mark(LockMarker.unused)] }
    return definition
  }

  private func trimmed(_ type: NamedType) -> TypeDefinition {
    var definition = outline(type)
    definition.unionMembers = type.definition.unionMembers.filter { type.includes($0.name) }.sortedAndDistinct
    if type.isOneOf { definition.directives.append(mark(.oneOf)) }
    if let objects = narrowings[type.name]?.sorted() {
      let argument = Value.Member(LockMarker.to, Value(objects.map { Value($0.description) }))
      definition.directives.append(mark(LockMarker.narrowed, [argument]))
    }
    let isFree = uses.contains(.sentFreely(type.name))
    if type.kind == .input, !uses.contains(.sentAsSeveral(type.name)) {
      let oneField = Value.Member(LockMarker.oneField, Value(.boolean(true)))
      if !isFree, !type.isOneOf { definition.directives.append(mark(LockMarker.sent, [oneField])) }
      if isFree, schema.omissions.oneOf { definition.directives.append(mark(LockMarker.maybeOneOf)) }
    }
    definition.members = type.members.sorted { $0.name < $1.name }.compactMap { member in
      let coordinate = Coordinate(type.name, member.name)
      let isUsed = isFree || uses.contains(.member(coordinate))
      guard type.kind.isInput else {
        return isUsed ? trimmed(member, coordinate, marks: marks(ofField: member, in: type)) : nil
      }
      let marks =
        !isUsed ? [mark(LockMarker.unused)] : type.kind == .input && !isFree ? marks(ofInput: member, coordinate) : []
      return trimmed(member, coordinate, marks: marks)
    }
    return definition
  }

  private func trimmed(_ member: MemberDefinition, _ coordinate: Coordinate, marks: [Directive]) -> MemberDefinition {
    MemberDefinition(
      name: NameUse(member.name, at: member.location), arguments: trimmed(member.arguments, of: coordinate),
      type: member.type, defaultValue: member.defaultValue,
      directives: (member.isDeprecated ? [mark(.deprecated)] : []) + marks)
  }

  private func mark(_ name: Name, _ arguments: [Value.Member] = []) -> Directive {
    Directive(name: name, location: schema.definition.location, arguments: arguments)
  }

  private func marks(ofField field: MemberDefinition, in type: NamedType) -> [Directive] {
    func listing(_ name: Name, _ key: Name, _ items: [Value]) -> [Directive] {
      items.isEmpty ? [] : [mark(name, [Value.Member(key, Value(items))])]
    }
    let partners = merges[Coordinate(type.name, field.name)] ?? []
    return listing(.semanticNonNull, .levels, type.semanticLevels(of: field).sorted().map(Value.init))
      + listing(LockMarker.merged, LockMarker.with, partners.map(\.description).sorted().map(Value.init))
  }

  /// How the app's values are stricter than the input's type asks.
  private func marks(ofInput input: MemberDefinition, _ coordinate: Coordinate) -> [Directive] {
    let levels = input.nullableLevels.filter { !uses.contains(.null(coordinate, level: $0)) }
    var arguments: [Value.Member] = []
    if !input.isRequired, !uses.contains(.omitted(coordinate)) {
      arguments.append(Value.Member(LockMarker.always, Value(.boolean(true))))
    }
    if !levels.isEmpty { arguments.append(Value.Member(LockMarker.nonNull, Value(levels.map(Value.init)))) }
    return arguments.isEmpty ? [] : [mark(LockMarker.sent, arguments)]
  }

  private func trimmed(_ arguments: [MemberDefinition], of owner: Coordinate) -> [MemberDefinition] {
    arguments.sorted { $0.name < $1.name }.compactMap { argument in
      let coordinate = owner[argument: argument.name]
      let isUsed = uses.contains(.member(coordinate))
      // A selector may leave out a required argument, which must then not look new.
      guard isUsed || argument.isRequired || argument.defaultValue != nil else { return nil }
      return trimmed(
        argument, coordinate, marks: isUsed ? marks(ofInput: argument, coordinate) : [mark(LockMarker.unused)])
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
