import ContractBase
import GraphQLSyntax

/// Turns an introspection reply, of any age and with or without `data`, into the definitions that SDL would give.
package final class IntrospectionReader {
  private let source: Source
  private var badNames = NameIndex()
  private var toleratedFaults: [Finding] = []
  private var lackingLists: [String] = []

  private init(source: Source) { self.source = source }

  package static func read(_ reply: ValueDocument) throws -> (document: Document, omissions: Schema.Omissions) {
    let reader = IntrospectionReader(source: reply.source)
    let root = try reader.schemaValue(in: reply.root)
    var document = Document(source: reply.source)
    document.schemas = [try reader.schemaDefinition(root)]
    let (types, directives) = (try reader.list("types", in: root), try reader.list("directives", in: root))
    reader.lackingLists = Self.lackingLists(in: types)
    document.types = try types.map(reader.type).filter { !BuiltIns.isType($0.name) && !$0.name.isReserved }
    document.directives = try directives.map(reader.directive).filter { !BuiltIns.isDirective($0.name) }
    document.toleratedFaults = reader.toleratedFaults
    var omissions = Schema.Omissions()
    omissions.appliedDirectives = true
    omissions.oneOf = !types.contains { $0["isOneOf"] != nil }
    omissions.repeatable = !directives.contains { $0["isRepeatable"] != nil }
    return (document, omissions)
  }

  private func schemaValue(in root: Value) throws -> Value {
    if let schema = (root[.data] ?? root)["__schema"], schema.members != nil { return schema }
    if root["types"] != nil, root["queryType"] != nil { return root }
    if let error = root[.errors]?.items?.first?[.message] ?? root[.message], let message = error.string {
      throw fault(
        "this is an error reply to an introspection query, not a schema; the server said: "
          + message.shortened(to: 300), at: error)
    }
    throw fault("this JSON isn't an introspection reply: it has no __schema", at: root)
  }

  /// A query that was written by hand may leave out whole lists.
  private static func lackingLists(in types: [Value]) -> [String] {
    let lists: KeyValuePairs = ["ENUM": "enumValues", "INPUT_OBJECT": "inputFields", "UNION": "possibleTypes"]
    return lists.filter { kind, key in types.contains { $0["kind"]?.string == kind && $0[key] == nil } }.map(\.value)
  }

  private func schemaDefinition(_ root: Value) throws -> SchemaDefinition {
    var definition = SchemaDefinition(location: source[root.span])
    definition.description = description(root)
    for kind in OperationKind.allCases {
      if let type = root["\(kind.rawValue)Type"], !type.isNull { definition.roots.append((kind, try name(type))) }
    }
    return definition
  }

  private static let kinds = Dictionary(uniqueKeysWithValues: TypeKind.allCases.map { ($0.introspectedName, $0) })

  private func type(_ value: Value) throws -> TypeDefinition {
    guard let kind = value["kind"]?.string.flatMap({ Self.kinds[$0] }) else {
      throw fault("this type's \"kind\" must be \(listed(Self.kinds.keys.sorted()))", at: value["kind"] ?? value)
    }
    var type = TypeDefinition(kind: kind, name: try name(value))
    type.description = description(value)
    switch kind {
    case .object, .interface:
      type.interfaces = try list("interfaces", in: value).map(name)
      type.members = try list("fields", in: value).map { try member($0) }
    case .union:
      type.unionMembers = try list("possibleTypes", in: value).map(name)
    case .enumeration:
      type.members = try list("enumValues", in: value).map { try member($0, ofEnum: type.name) }
    case .input:
      type.members = try list("inputFields", in: value).map { try member($0) }
      if value["isOneOf"]?.boolean == true { type.directives = [Directive(name: .oneOf, location: type.location)] }
    case .scalar:
      if let url = value["specifiedByURL"] ?? value["specifiedByUrl"], url.string != nil {
        let arguments = [Value.Member(.url, url)]
        type.directives = [Directive(name: .specifiedBy, location: type.location, arguments: arguments)]
      }
    }
    return type
  }

  private func member(_ value: Value, ofEnum: Name? = nil) throws -> MemberDefinition {
    let name = try ofEnum == nil ? name(value) : writtenName(value)
    return MemberDefinition(
      description: description(value), name: name, arguments: try list("args", in: value).map { try member($0) },
      type: try ofEnum.map { TypeReference($0) } ?? reference(value["type"], in: value),
      defaultValue: value["defaultValue"].flatMap(defaultValue), directives: deprecation(value, at: name.location))
  }

  private func deprecation(_ value: Value, at location: Location) -> [Directive] {
    guard value["isDeprecated"]?.boolean == true else { return [] }
    let reason = value["deprecationReason"].flatMap { $0.string == nil ? nil : [Value.Member(.reason, $0)] }
    return [Directive(name: .deprecated, location: location, arguments: reason ?? [])]
  }

  /// A default is a literal inside a string. Some servers print one that isn't GraphQL, which is kept as a string.
  private func defaultValue(_ value: Value) -> Value? {
    guard let text = value.string else { return value.isNull ? nil : value }
    func placed(_ literal: Value) -> Value {
      if let items = literal.items { return Value(.list(items.map(placed)), value.span) }
      let members = literal.members?.map { Value.Member($0.key, placed($0.value), keySpan: value.span) }
      return Value(members.map(Value.Kind.object) ?? literal.kind, value.span)
    }
    let literal = Source(path: source.path, text: text)
    return ((try? Parser.parseConstant(literal)) ?? (try? JSONParser.parse(literal).root)).map(placed) ?? value
  }

  private func reference(_ value: Value?, in parent: Value) throws -> TypeReference {
    guard let value, value.members != nil else {
      let others = lackingLists.isEmpty ? "" : ", and it didn't ask for \(listed(lackingLists))"
      throw fault(
        "a type is missing here; the introspection query may not have nested ofType deeply enough\(others); "
          + "save the whole schema with `contracts schema URL`", at: parent)
    }
    switch value["kind"]?.string {
    case "LIST":
      return try reference(value["ofType"], in: value).list
    case "NON_NULL":
      var type = try reference(value["ofType"], in: value)
      type.isNonNull = true
      return type
    default:
      let name = try name(value)
      return TypeReference(name.name, span: name.location.span)
    }
  }

  private func directive(_ value: Value) throws -> DirectiveDefinition {
    var directive = DirectiveDefinition(name: try name(value))
    directive.description = description(value)
    directive.arguments = try list("args", in: value).map { try member($0) }
    directive.directives = deprecation(value, at: directive.location)
    directive.isRepeatable = value["isRepeatable"]?.boolean == true
    directive.locations = try list("locations", in: value).compactMap { $0.string.flatMap(DirectiveLocation.init) }
    guard directive.locations.isEmpty else { return directive }
    // Before 2016, three flags stood in place of the locations.
    let flags: KeyValuePairs<String, [DirectiveLocation]> = [
      "onOperation": [.query, .mutation, .subscription], "onField": [.field],
      "onFragment": [.fragmentDefinition, .fragmentSpread, .inlineFragment],
    ]
    directive.locations = flags.flatMap { value[$0.key]?.boolean == true ? $0.value : [] }
    if directive.locations.isEmpty { directive.locations = [.schema] }
    return directive
  }

  /// A name that GraphQL can't spell is one that no operation uses, so it is read as the nearest that it can.
  private func name(_ value: Value) throws -> NameUse {
    let written = try writtenName(value)
    guard !written.name.isGraphQLName else { return written }
    let letters = written.name.utf8.map { $0.continuesName ? $0 : UInt8(ascii: "_") }
    return NameUse(Name((letters.first?.startsName == true ? "" : "_") + letters.text), at: written.location)
  }

  private func writtenName(_ value: Value) throws -> NameUse {
    guard let text = value["name"], let name = text.string.map(Name.init) else {
      throw fault("this entry needs a \"name\", as a string", at: value["name"] ?? value)
    }
    if !name.isGraphQLName, badNames.add(name) == nil {
      let message = "\(Value(name.description.shortened()).json) isn't a GraphQL name"
      toleratedFaults.append(Finding(.syntaxError, message, at: source[text.span]).about(.schema))
    }
    return NameUse(name, at: source[text.span])
  }

  private func description(_ value: Value) -> Description? {
    value["description"]?.string.flatMap { $0.isEmpty ? nil : .text($0) }
  }

  private func list(_ key: String, in value: Value) throws -> [Value] {
    guard let list = value[key], !list.isNull else { return [] }
    guard let items = list.items else { throw fault("\"\(key)\" must be a list, but is \(list.summary)", at: list) }
    return items
  }

  private func fault(_ message: String, at value: Value) -> Finding {
    Finding(.unusableSchema, message, at: source[value.span])
  }
}

extension TypeKind {
  /// Its value of `__TypeKind`.
  var introspectedName: String {
    switch self {
    case .object: "OBJECT"
    case .input: "INPUT_OBJECT"
    case .scalar, .interface, .union, .enumeration: keyword.uppercased()
    }
  }
}
