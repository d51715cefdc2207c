import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// The part of a schema that a release uses, as lines of SDL that each state one fact.
///
/// A fact reads the same whatever else a release uses, so that the facts of many releases can be read as one schema. A
/// list whose additions matter, such as an enum's values or a field's arguments, is therefore always one whole fact.
package struct SchemaFacts {
  private let schema: Schema
  private var lines: Set<String> = []
  /// The types that have a line, and those of them whose values, input fields or possible types have one too.
  private var outlined: Set<Name> = []
  private var completed: Set<Name> = []

  /// Sorted by what each is about. Models read the fields of an interface from each of its types, so `forModels` adds those.
  package static func lines(for uses: Set<Use>, of schema: Schema, forModels: Bool) -> [String] {
    var facts = SchemaFacts(schema: schema)
    for use in uses {
      switch use {
      case .root(let kind): facts.add(root: kind)
      case .named(let name), .received(let name), .sent(let name), .narrowed(let name, _): facts.complete(name)
      case .member(let coordinate): facts.add(coordinate, inEachType: forModels)
      default: break
      }
    }
    func order(_ line: String) -> String {
      line.split(separator: " ").dropFirst(line.hasPrefix("extend") ? 2 : 1).joined(separator: " ")
    }
    return facts.lines.map { (order($0), $0) }.sorted(by: <).map(\.1)
  }

  /// What a fact is about. Two facts that differ and have one topic can't be of the same schema.
  package static func topic(of fact: Document) -> String {
    if let root = fact.schemas.first?.roots.first { return "root \(root.kind.rawValue)" }
    guard let type = fact.types.first else { return "@" + (fact.directives.first?.name.description ?? "") }
    guard type.isExtension else { return type.name.description }
    return "\(type.name)." + (type.kind.isComposite ? type.members.first?.name.description ?? "" : "")
  }

  /// The schema that some facts state, each of another topic.
  package static func schema(of facts: [Document]) -> Schema {
    guard let source = facts.first?.source else { return SchemaBuilder.build([]).schema }
    // The builder would look for conflicts between each two extensions of a type.
    var whole = Document(source: source)
    var names = NameIndex()
    let parts = facts.flatMap(\.types)
    whole.types = parts.filter { !$0.isExtension && names.add($0.name) == nil }
    for part in parts where part.isExtension {
      guard let position = names[part.name] else { continue }
      whole.types[position].members += part.members
      whole.types[position].interfaces += part.interfaces
      whole.types[position].directives += part.directives
    }
    whole.schemas = facts.flatMap(\.schemas)
    whole.directives = facts.flatMap(\.directives)
    return SchemaBuilder.build([whole]).schema
  }

  private init(schema: Schema) { self.schema = schema }

  private mutating func add(_ fill: (inout Document) -> Void) {
    var document = Document(source: schema.definition.location.source)
    fill(&document)
    lines.insert(Printer.line(document))
  }

  private mutating func add(root kind: OperationKind) {
    guard let name = schema.rootName(kind) else { return }
    lines.insert("extend schema { \(kind.rawValue): \(name) }")
    complete(name)
  }

  private mutating func add(_ coordinate: Coordinate, inEachType: Bool) {
    guard let name = coordinate.member, coordinate.argument == nil else { return }
    guard let owner = coordinate.type else { return add(directive: name) }
    guard let type = schema.composite(owner), !type.isBuiltIn else { return }
    complete(owner)
    for holder in [type] + (inEachType ? type.possibleTypes.names.compactMap { schema[$0] } : []) {
      guard let field = holder[name] else { continue }
      let levels = holder.semanticLevels(of: field).sorted().map(Value.init)
      let marks = levels.isEmpty ? [] : [mark(.semanticNonNull, [Value.Member(.levels, Value(levels))])]
      var definition = Self.head(of: holder, isExtension: true)
      definition.members = [bare(field, marks: marks)]
      add { $0.types = [definition] }
      complete(field.type.name)
    }
  }

  private mutating func add(directive name: Name) {
    guard var definition = schema.directive(name) else { return }
    definition.description = nil
    definition.directives = []
    definition.arguments = bare(definition.arguments)
    definition.locations = DirectiveLocation.allCases.filter(definition.locations.contains)
    add { $0.directives = [definition] }
  }

  private mutating func outline(_ name: Name) {
    guard let type = schema[name], !type.isBuiltIn, outlined.insert(name).inserted else { return }
    let objects = type.possibleTypes.names.compactMap { schema[$0] }
    var definitions = [Self.head(of: type, isExtension: false)]
    definitions[0].directives = type.definition.directives.filter { $0.name.isSpelled("specifiedBy") }
    for object in objects {
      outline(object.name)
      guard type.kind == .interface else {
        definitions[0].unionMembers.append(NameUse(object.name, at: type.location))
        continue
      }
      definitions.append(Self.head(of: object, isExtension: true))
      definitions[definitions.count - 1].interfaces = [NameUse(name, at: type.location)]
    }
    add { $0.types = definitions }
  }

  private mutating func complete(_ name: Name) {
    outline(name)
    guard let type = schema[name], !type.isBuiltIn, type.kind.isInput, completed.insert(name).inserted else { return }
    var definition = Self.head(of: type, isExtension: true)
    definition.members = bare(type.kind == .input ? type.members : type.members.filter(\.isSpellable))
    if type.kind == .input, type.isOneOf || schema.omissions.oneOf {
      definition.directives = [mark(type.isOneOf ? .oneOf : LockMarker.maybeOneOf)]
    }
    if !definition.members.isEmpty { add { $0.types = [definition] } }
  }

  private static func head(of type: NamedType, isExtension: Bool) -> TypeDefinition {
    var definition = TypeDefinition(kind: type.kind, name: NameUse(type.name, at: type.location))
    definition.isExtension = isExtension
    return definition
  }

  private func mark(_ name: Name, _ arguments: [Value.Member] = []) -> Directive {
    Directive(name: name, location: schema.definition.location, arguments: arguments)
  }

  private mutating func bare(_ members: [MemberDefinition]) -> [MemberDefinition] {
    members.sorted { $0.name < $1.name }.map { bare($0) }
  }

  /// Without what can't break an app: descriptions, deprecations and other directives.
  private mutating func bare(_ member: MemberDefinition, marks: [Directive] = []) -> MemberDefinition {
    outline(member.type.name)
    return MemberDefinition(
      name: NameUse(member.name, at: member.location), arguments: bare(member.arguments), type: member.type,
      defaultValue: member.defaultValue, directives: marks)
  }
}
