import ContractBase
import GraphQLSyntax

/// A schema, built as far as its documents allow, and what was wrong with them.
package struct BuiltSchema: Sendable {
  /// The operations that its files hold besides, which are no part of it.
  package var operations: [OperationDefinition] = []
  package let schema: Schema
  /// Faults that leave no usable schema: unknown types, and no query root.
  package let fatalFaults: [Finding]
  /// Faults found while merging the definitions, such as repeats.
  let mergeFaults: [Finding]
  /// Warnings for types that have two versions.
  package let conflicts: [Finding]

  /// Every breach of the specification that still leaves a usable schema.
  package func tolerableFaults() -> [Finding] {
    (mergeFaults + TypeSystemValidator.validate(schema)).map { $0.about(.schema) }
  }
}

/// Merges definitions and extensions into a schema. Where they repeat or contradict each other, the first one wins.
package struct SchemaBuilder {
  private var types: [TypeDefinition] = []
  private var typeIndex = NameIndex()
  private var directives: [DirectiveDefinition] = []
  private var directiveIndex = NameIndex()
  private var faults: [Finding] = []
  private var fatalFaults: [Finding] = []
  private var conflicts: [Finding] = []
  /// The latest extensions of each type, as they were written.
  private var extensions: [Name: [TypeDefinition]] = [:]
  /// The definitions of each type that has several, as they were written.
  private var versions: [Name: [TypeDefinition]] = [:]

  package static func build(_ documents: [Document], omissions: Schema.Omissions = .init()) -> BuiltSchema {
    var builder = SchemaBuilder()
    builder.faults = documents.flatMap(\.toleratedFaults)
    for location in documents.flatMap(\.executableLocations) {
      builder.report(.executableDefinitionInSchema, "a schema can't hold operations or fragments", at: location)
    }
    for type in BuiltIns.document.types where !BuiltIns.optionalScalars.contains(type.name) { builder.insert(type) }
    for document in documents { for type in document.types where !type.isExtension { builder.define(type) } }
    for document in documents { for type in document.types where type.isExtension { builder.extend(type) } }
    let directives = documents.flatMap(\.directives)
    for directive in directives where !directive.isExtension { builder.define(directive) }
    for directive in BuiltIns.document.directives where !builder.directiveIndex.contains(directive.name) {
      builder.define(directive)
    }
    for directive in directives where directive.isExtension { builder.extend(directive) }
    let start = documents.first?.source.start ?? BuiltIns.source.start
    let definition = builder.schemaDefinition(documents.flatMap(\.schemas), at: start)
    builder.resolveReferences(of: definition)
    let schema = Schema(
      definition: definition, types: builder.namedTypes(), typeIndex: builder.typeIndex,
      directives: builder.directives, directiveIndex: builder.directiveIndex, omissions: omissions)
    return BuiltSchema(
      schema: schema, fatalFaults: builder.fatalFaults, mergeFaults: builder.faults, conflicts: builder.conflicts)
  }

  private mutating func report(_ code: FindingCode, _ message: String, at location: Location, first: Location? = nil) {
    let finding = Finding(code, message, at: location)
    faults.append(first.map { finding.noting("the first is here", at: $0) } ?? finding)
  }

  // MARK: Definitions

  private mutating func insert(_ type: TypeDefinition) {
    if typeIndex.add(type.name) == nil { types.append(type) }
  }

  private mutating func define(_ type: TypeDefinition) {
    if type.kind == .scalar || type.name.isReserved, BuiltIns.isType(type.name) {
      return report(.duplicateType, "\(type.name) is built in, and can't be defined again", at: type.location)
    }
    guard let position = typeIndex[type.name] else { return insert(type) }
    report(.duplicateType, "\(type.name) is defined twice", at: type.location, first: types[position].location)
    let earlier = versions[type.name] ?? [types[position]]
    if let conflict = earlier.suffix(64).lazy.compactMap({ $0.conflict(with: type) }).first {
      conflicts.append(conflict)
    }
    versions[type.name] = earlier.suffix(64) + [type]
    if types[position].kind == type.kind { merge(type, into: position) }
  }

  private mutating func extend(_ type: TypeDefinition) {
    supplyIfBuiltIn(type.name)
    guard let position = typeIndex[type.name] else {
      report(.invalidExtension, "\(type.name) is extended, but never defined\(hint(for: type.name))", at: type.location)
      var definition = type
      definition.isExtension = false
      return insert(definition)
    }
    guard types[position].kind == type.kind else {
      let message = "\(type.name) is \(types[position].kind.phrase), but is extended as \(type.kind.phrase)"
      return report(.invalidExtension, message, at: type.location)
    }
    let earlier = extensions[type.name]?.suffix(16) ?? []
    if let conflict = earlier.lazy.compactMap({ $0.conflict(with: type) }).first
      ?? types[position].conflict(withExtension: type)
    {
      conflicts.append(conflict)
    }
    extensions[type.name] = earlier + [type]
    if let oneOf = type.directives[.oneOf], type.kind == .input {
      report(.invalidOneOf, "@oneOf belongs on the definition of \(type.name), not on an extension", at: oneOf.location)
    }
    merge(type, into: position)
  }

  private mutating func merge(_ type: TypeDefinition, into position: Int) {
    types[position].directives += type.directives
    types[position].interfaces += type.interfaces
    types[position].unionMembers += type.unionMembers
    types[position].members += type.members
  }

  private mutating func define(_ directive: DirectiveDefinition) {
    guard let position = directiveIndex.add(directive.name) else { return directives.append(directive) }
    report(
      .duplicateDirectiveDefinition, "@\(directive.name) is defined twice", at: directive.location,
      first: directives[position].location)
  }

  private mutating func extend(_ directive: DirectiveDefinition) {
    guard let position = directiveIndex[directive.name] else {
      let hint = faults.count < 50 ? Suggestions.hint(for: directive.name, among: directiveIndex.names) : ""
      let message = "@\(directive.name) is extended, but never defined\(hint)"
      return report(.invalidExtension, message, at: directive.location)
    }
    directives[position].directives += directive.directives
  }

  private mutating func schemaDefinition(_ parts: [SchemaDefinition], at start: Location) -> SchemaDefinition {
    let definitions = parts.filter { !$0.isExtension }
    var merged = SchemaDefinition(location: definitions.first?.location ?? start)
    merged.description = definitions.first?.description
    for extra in definitions.dropFirst() {
      report(.duplicateSchemaDefinition, "there are two schema definitions", at: extra.location, first: merged.location)
    }
    for part in definitions + parts.filter(\.isExtension) {
      merged.directives += part.directives
      for root in part.roots {
        if let first = merged.roots.first(where: { $0.kind == root.kind }) {
          let message = "the \(root.kind.rawValue) root is given twice"
          report(.duplicateRootOperation, message, at: root.type.location, first: first.type.location)
        } else {
          merged.roots.append(root)
        }
      }
    }
    for kind in OperationKind.allCases where definitions.isEmpty && !merged.roots.contains(where: { $0.kind == kind }) {
      guard let position = typeIndex[kind.defaultRootName] else { continue }
      merged.roots.append((kind, NameUse(kind.defaultRootName, at: types[position].location)))
    }
    return merged
  }

  // MARK: References

  private mutating func resolveReferences(of schema: SchemaDefinition) {
    for type in types {
      for use in type.interfaces { resolve(use.name, at: use.location) }
      for use in type.unionMembers { resolve(use.name, at: use.location) }
      if type.kind != .enumeration { resolve(type.members) }
    }
    for directive in directives { resolve(directive.arguments) }
    for root in schema.roots { resolve(root.type.name, at: root.type.location) }
    guard let query = schema.roots.first(where: { $0.kind == .query })?.type else {
      let message = "the schema has no query root: define a type named Query, or name one in `schema { query: ... }`"
      return fatalFaults.append(Finding(.missingQueryRoot, message, at: schema.location))
    }
    if let kind = typeIndex[query.name].map({ types[$0].kind }), kind != .object {
      let message = "the query root \(query.name) is \(kind.phrase), but must be an object type"
      fatalFaults.append(Finding(.invalidRootType, message, at: query.location))
    }
  }

  private mutating func resolve(_ members: [MemberDefinition]) {
    for member in members {
      if !typeIndex.contains(member.type.name) {
        resolve(member.type.name, at: member.location.source[member.type.span])
      }
      if !member.arguments.isEmpty { resolve(member.arguments) }
    }
  }

  private mutating func resolve(_ name: Name, at location: Location) {
    supplyIfBuiltIn(name)
    guard !typeIndex.contains(name) else { return }
    if BuiltIns.vendorScalars.contains(name) {
      report(.unknownType, "the scalar \(name) is used, but never defined", at: location)
      insert(TypeDefinition(kind: .scalar, name: NameUse(name, at: location)))
    } else {
      let message = "the schema has no type \(name)\(hint(for: name))"
      fatalFaults.append(Finding(.unknownType, message, at: location, about: Coordinate(name)).about(.schema))
    }
  }

  private mutating func supplyIfBuiltIn(_ name: Name) {
    guard !typeIndex.contains(name), let type = BuiltIns.document.types.first(where: { $0.name == name }) else {
      return
    }
    insert(type)
  }

  private func hint(for name: Name) -> String {
    faults.count + fatalFaults.count < 50 ? Suggestions.hint(for: name, among: typeIndex.names) : ""
  }

  // MARK: The model

  private mutating func namedTypes() -> [NamedType] {
    var possibleTypes = [[Name]](repeating: [], count: types.count)
    for (position, type) in types.enumerated() {
      for member in type.unionMembers where typeIndex[member.name].map({ types[$0].kind }) == .object {
        possibleTypes[position].append(member.name)
      }
      for interface in type.interfaces where type.kind == .object {
        if let index = typeIndex[interface.name], types[index].kind == .interface {
          possibleTypes[index].append(type.name)
        }
      }
    }
    return types.indices.map { position in
      let index = indexMembers(at: position)
      return NamedType(
        types[position], memberIndex: index, possibleTypes: possibleTypes[position],
        isBuiltIn: types[position].location.source === BuiltIns.source)
    }
  }

  private mutating func indexMembers(at position: Int) -> NameIndex {
    let type = types[position]
    var index = NameIndex(capacity: type.members.count)
    guard type.members.contains(where: { index.add($0.name) != nil }) else { return index }
    index = NameIndex()
    var kept: [MemberDefinition] = []
    for member in type.members {
      guard let first = index.add(member.name) else {
        kept.append(member)
        continue
      }
      report(
        type.kind == .enumeration ? .duplicateEnumValue : .duplicateField,
        "\(type.name).\(member.name) is defined twice", at: member.location, first: kept[first].location)
    }
    types[position].members = kept
    return index
  }
}
