import GraphQLSyntax

/// What a case depends on, with the first place where it does.
package typealias Usage = [Use: Location]

/// Works out what operations select, send and can receive.
///
/// Names are looked up in `schema` and then in `fallback`. For drift those are the older schema and the newer, so that
/// both what was removed and what a lock doesn't hold yet have types.
package final class UsageCollector: BodyObserver {
  package private(set) var usage: Usage = [:]
  private let schema: Schema
  private let fallback: Schema?
  private var variables: [Name: Bool] = [:]

  package init(schema: Schema, fallback: Schema? = nil) {
    self.schema = schema
    self.fallback = fallback
  }

  /// Adds an operation or a selector. Variables that aren't pinned, in `pinSource`, may hold anything.
  package func add(_ operation: ResolvedOperation, pinned: [Value.Member] = [], in pinSource: Source? = nil) {
    let definition = operation.definition
    record(.root(definition.kind), at: definition.location)
    variables = [:]
    for variable in definition.variables {
      let (source, value) = (variable.location.source, pinned[variable.name])
      variables[variable.name] = value != nil || variable.type.isNonNull || variable.defaultValue != nil
      record(.named(variable.type.name), at: source[variable.type.span])
      if let literal = variable.defaultValue { send(literal, as: variable.type.name, in: source) }
      if let value, let pinSource {
        send(value, as: variable.type.name, in: pinSource)
      } else {
        sendFreely(variable.type.name, at: variable.location)
      }
      add(variable.directives, at: .variableDefinition)
    }
    undeclaredPins = pinSource.map { (pinned.filter { variables[$0.key] == nil }, $0) }
    add(definition.directives, at: DirectiveLocation(definition.kind))
    if let root = schema.rootName(definition.kind) ?? fallback?.rootName(definition.kind) {
      add(definition.selectionSet, on: root, fragments: operation.fragments)
    }
    for fragment in operation.fragments.definitions {
      record(.named(fragment.typeCondition.name), at: fragment.typeCondition.location)
      add(fragment.directives, at: .fragmentDefinition)
      add(fragment.selectionSet, on: fragment.typeCondition.name, fragments: operation.fragments)
    }
  }

  /// Pinned values of a selector's variables that have no definition, and so take the type of their place.
  private var undeclaredPins: (values: [Value.Member], source: Source)?

  /// Where no operation is known, the keys of a body are the best evidence of what is selected.
  package func visit(_ value: Value, as type: TypeReference, in slot: Slot, key: Location, path: [PathStep]) {
    guard slot.field == nil, !slot.isTypename, let definition = slot.definition, let owner = slot.coordinate.type else {
      return
    }
    for kind in OperationKind.allCases where schema.rootName(kind) == owner { record(.root(kind), at: key) }
    record(.member(slot.coordinate), at: key)
    record(.received(definition.type.name), at: key)
  }

  private func record(_ use: Use, at location: Location) {
    if usage[use] == nil { usage[use] = location }
  }

  private func type(_ name: Name) -> NamedType? { schema[name] ?? fallback?[name] }

  private func member(_ name: Name, of type: Name) -> MemberDefinition? {
    schema[type]?[name] ?? fallback?[type]?[name]
  }

  // MARK: Selections

  private func add(_ set: SelectionSet, on parent: Name, fragments: FragmentSet) {
    for selection in set.selections {
      switch selection {
      case .field(let field):
        guard let type = add(field, on: parent), let children = field.selectionSet else { continue }
        add(children, on: type, fragments: fragments)
      case .inline(let inline):
        guard !Dialect.isClientOnly(inline.directives) else { continue }
        add(inline.directives, at: .inlineFragment)
        if let condition = inline.typeCondition {
          record(.named(condition.name), at: condition.location)
          narrow(parent, to: condition.name, at: condition.location)
        }
        add(inline.selectionSet, on: inline.typeCondition?.name ?? parent, fragments: fragments)
      case .spread(let spread):
        add(spread.directives, at: .fragmentSpread)
        if let fragment = fragments[spread.name] {
          narrow(parent, to: fragment.typeCondition.name, at: spread.location)
        }
      }
    }
  }

  private func add(_ field: Field, on parent: Name) -> Name? {
    guard !Dialect.isClientOnly(field.directives) else { return nil }
    add(field.directives, at: .field)
    guard let definition = member(field.name, of: parent) else { return nil }
    let coordinate = Coordinate(parent, field.name)
    record(.member(coordinate), at: field.location)
    record(.received(definition.type.name), at: field.location)
    let definitions = definition.arguments + (fallback?[parent]?[field.name]?.arguments ?? [])
    send(field.arguments, as: definitions, at: field.location) { coordinate[argument: $0] }
    return definition.type.name
  }

  private func narrow(_ parent: Name, to condition: Name, at location: Location) {
    guard parent != condition, let parent = type(parent), let condition = type(condition) else { return }
    if condition.kind == .object {
      return record(.narrowed(abstract: parent.name, object: condition.name), at: location)
    }
    for object in parent.objectTypes where condition.includes(object) {
      record(.narrowed(abstract: condition.name, object: object), at: location)
    }
  }

  private func add(_ directives: [Directive], at place: DirectiveLocation) {
    var seen = NameIndex()
    for directive in directives where !BuiltIns.isDirective(directive.name) {
      guard let definition = schema.directive(directive.name) ?? fallback?.directive(directive.name),
        definition.locations.contains(place)
      else { continue }
      let coordinate = Coordinate(directive: directive.name)
      record(.member(coordinate), at: directive.location)
      record(.directiveLocation(directive.name, place), at: directive.location)
      if seen.add(directive.name) != nil { record(.directiveRepeated(directive.name), at: directive.location) }
      send(directive.arguments, as: definition.arguments, at: directive.location) { coordinate[argument: $0] }
    }
  }

  // MARK: Inputs

  /// Adds arguments or input fields. Where `definitions` repeats a name, the first one counts.
  private func send(
    _ members: [Value.Member], as definitions: [MemberDefinition], at location: Location,
    _ coordinate: (Name) -> Coordinate
  ) {
    for member in members {
      guard let definition = definitions[member.key] else { continue }
      record(.member(coordinate(member.key)), at: location.source[member.keySpan])
      send(member.value, as: definition.type.name, in: location.source)
    }
    for definition in definitions {
      let value = members[definition.name]
      let mayBeAbsent = value?.variable.map { !(variables[$0] ?? (undeclaredPins?.values[$0] != nil)) }
      if mayBeAbsent ?? (value == nil) { record(.omitted(coordinate(definition.name)), at: location) }
    }
  }

  private func send(_ value: Value, as name: Name, in source: Source) {
    let location = source[value.span]
    record(.sent(name), at: location)
    switch value.kind {
    case .variable(let variable) where variables[variable] == nil:
      if let (values, source) = undeclaredPins, let pinned = values[variable], pinned.variable == nil {
        send(pinned, as: name, in: source)
      } else {
        sendFreely(name, at: location)
      }
    case .list(let items):
      for item in items { send(item, as: name, in: source) }
    case .object(let members):
      let fields = (schema[name]?.members ?? []) + (fallback?[name]?.members ?? [])
      send(members, as: fields, at: location) { Coordinate(name, $0) }
    case .enumValue(let member):
      if type(name)?.kind == .enumeration { record(.member(Coordinate(name, member)), at: location) }
    case .string(let text):
      if type(name)?.kind == .enumeration { record(.member(Coordinate(name, Name(text))), at: location) }
    default:
      break
    }
  }

  private func sendFreely(_ name: Name, at location: Location) {
    var pending = [name]
    while let name = pending.popLast() {
      guard usage[.sentFreely(name)] == nil else { continue }
      record(.sentFreely(name), at: location)
      record(.sent(name), at: location)
      if let type = type(name), type.kind == .input { pending += type.members.map(\.type.name) }
    }
  }
}
