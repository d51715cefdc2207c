import ContractBase
import GraphQLSyntax

/// What a case depends on, with the first place where it does.
package typealias Usage = [Use: Location]

/// Works out what operations select, send and can receive.
///
/// Names are looked up in `schema` and then in `fallback`. For drift those are the older schema and the newer, so that
/// both what was removed and what a lock doesn't hold yet have types.
package final class UsageCollector: BodyObserver {
  /// It starts with room for a usual operation, since to grow is to hash every use again.
  package private(set) var usage: Usage
  let schema: Schema
  let fallback: Schema?
  private(set) var variables: [Name: Variable] = [:]
  private let interests: NameIndex?
  /// With one, `usage` has only what it doesn't pass. `schema` must then be the older one.
  let screen: UsageScreen?
  /// The input types that `sendFreely` has been through.
  var freelySent = NameIndex()
  /// Whether a fragment narrows a type, without which no fields of two types meet.
  package private(set) var hasNarrowing = false

  /// With `interests`, the uses of a field may be left out unless its name or its type's is among those.
  package init(schema: Schema, fallback: Schema? = nil, interests: NameIndex? = nil, screen: UsageScreen? = nil) {
    usage = screen == nil ? Usage(minimumCapacity: interests == nil ? 96 : 24) : [:]
    self.screen = screen
    self.interests = interests
    self.schema = schema
    self.fallback = fallback
  }

  /// Adds what a server sees of an operation or a selector. Variables that aren't pinned, in `pinSource`, may hold
  /// anything.
  package func add(_ operation: ResolvedOperation, pinned: [Value.Member] = [], in pinSource: Source? = nil) {
    guard operation.isCacheMutation || !operation.isLocal else { return }
    let definition = operation.definition
    // To leave out what is under `@client` takes a walk, and a screen may take in too much.
    let sent = screen == nil ? ServerPart(of: operation) : nil
    record(.root(definition.kind), at: definition.location)
    func pin(_ name: Name) -> (value: Value, source: Source)? {
      pinned[name].flatMap { value in pinSource.map { (value, $0) } }
    }
    variables = [:]
    for member in pinned { variables[member.key] = Variable(definition: nil, pin: pin(member.key)) }
    for variable in definition.variables {
      variables[variable.name] = Variable(definition: variable, pin: pin(variable.name))
    }
    for variable in definition.variables
    where sent?.variables.contains(variable.name) != false || type(variable.type.name) != nil {
      add(variable, pin: pin(variable.name))
      add(variable.directives, at: .variableDefinition)
    }
    add(definition.directives, at: DirectiveLocation(definition.kind))
    if let root = schema.rootName(definition.kind) ?? fallback?.rootName(definition.kind) {
      add(definition.selectionSet, on: root, fragments: operation.fragments)
    }
    for fragment in operation.fragments.definitions where sent?.fragments.contains(fragment.name) != false {
      record(.named(fragment.typeCondition.name), at: fragment.typeCondition.location)
      add(fragment.directives, at: .fragmentDefinition)
      let outer = variables
      defer { variables = outer }
      for parameter in fragment.parameterDefinitions {
        variables[parameter.name] = Variable(definition: parameter, pin: nil)
        add(parameter, pin: nil)
      }
      add(fragment.selectionSet, on: fragment.typeCondition.name, fragments: operation.fragments)
    }
  }

  /// Adds what pins bring to an operation's own uses, if they are valid and none is null.
  package func add(pins: [Value.Member], of operation: ResolvedOperation, in source: Source) {
    for variable in operation.definition.variables {
      if let pin = pins[variable.name] { send(pin, as: variable.type.name, in: source) }
    }
  }

  /// Adds the fields that share a response key.
  package func addMergedFields(of operation: ResolvedOperation) {
    guard operation.isCacheMutation || !operation.isLocal else { return }
    var merging = FieldSelectionMerging(schema: schema, fragments: operation.fragments)
    merging.observer = { [self] in record(.merged($0, $1), at: operation.definition.location) }
    var context = RuleContext(schema: schema)
    merging.check(operation.definition.selectionSet, on: schema.root(operation.definition.kind), in: &context)
  }

  /// Where no operation is known, the keys of a body are the best evidence of what is selected.
  package func visit(_ value: Value, as type: TypeReference, in slot: Slot, key: Location, path: [PathStep]) {
    if slot.field == nil, !slot.isTypename { add(selected: slot.coordinate, at: key) }
  }

  /// Adds a field of whose arguments nothing is known.
  package func add(selected field: Coordinate, at location: Location) {
    guard let owner = field.type, let definition = schema.member(at: field) else { return }
    for kind in OperationKind.allCases where schema.rootName(kind) == owner { record(.root(kind), at: location) }
    record(.member(field), at: location)
    record(.unknownArguments(field), at: location)
    record(.received(definition.type.name), at: location)
  }

  func record(_ use: Use, at location: Location) {
    guard screen?.passes(use) != true else { return }
    // With one look-up, where to ask and then set would take two.
    usage.merge(CollectionOfOne((use, location))) { first, _ in first }
  }

  func type(_ name: Name) -> NamedType? { schema[name] ?? fallback?[name] }

  private func member(_ name: Name, of type: Name) -> MemberDefinition? {
    schema[type]?[name] ?? fallback?[type]?[name]
  }

  // MARK: Selections

  private func add(_ set: SelectionSet, on parent: Name, fragments: FragmentSet) {
    let screened = screen == nil ? nil : schema[parent]
    for selection in set.selections {
      switch selection {
      case .field(let field):
        guard let type = addIfScreened(field, of: screened) ?? add(field, on: parent), let children = field.selectionSet
        else { continue }
        add(children, on: type, fragments: fragments)
      case .inline(let inline):
        guard !Conventions.isClientOnly(inline.directives) else { continue }
        add(inline.directives, at: .inlineFragment)
        if let condition = inline.typeCondition {
          record(.named(condition.name), at: condition.location)
          narrow(parent, to: condition.name, at: condition.location)
        }
        add(inline.selectionSet, on: inline.typeCondition?.name ?? parent, fragments: fragments)
      case .spread(let spread):
        guard let fragment = fragments.serverFragment(for: spread) else { continue }
        add(spread.directives, at: .fragmentSpread)
        narrow(parent, to: fragment.typeCondition.name, at: spread.location)
      }
    }
  }

  /// The field's type, if the screen passes the field itself, so that only its arguments are left to look at.
  private func addIfScreened(_ field: Field, of parent: NamedType?) -> Name? {
    guard field.directives.isEmpty, let parent, let own = parent[field.name], screen?.passes(own) == true,
      field.arguments.allSatisfy({ own.arguments[$0.key] != nil })
    else { return nil }
    guard !own.arguments.isEmpty else { return own.type.name }
    // To leave out an argument matters only where a lock says that it is always given.
    let notable = own.arguments.filter { $0.isRequired || !$0.directives.isEmpty || field.arguments[$0.name] != nil }
    send(field.arguments, as: notable, at: field.location) { Coordinate(parent.name, field.name, argument: $0) }
    return own.type.name
  }

  private func add(_ field: Field, on parent: Name) -> Name? {
    guard !Conventions.isClientOnly(field.directives) else { return nil }
    if !field.directives.isEmpty { add(field.directives, at: .field) }
    guard let definition = member(field.name, of: parent) else { return nil }
    if let interests, !concerns(interests, field, definition) { return definition.type.name }
    let coordinate = Coordinate(parent, field.name)
    record(.member(coordinate), at: field.location)
    record(.received(definition.type.name), at: field.location)
    let definitions = definition.arguments + (fallback?[parent]?[field.name]?.arguments ?? [])
    send(field.arguments, as: definitions, at: field.location) { coordinate[argument: $0] }
    return definition.type.name
  }

  private func concerns(_ interests: NameIndex, _ field: Field, _ definition: MemberDefinition) -> Bool {
    interests.contains(field.name) || interests.contains(definition.type.name)
      || field.arguments.contains { argument in
        // What a variable may hold is recorded where it is defined.
        if let variable = argument.value.variable { return variables[variable]?.definition == nil }
        return argument.value.number == nil || definition.arguments[argument.key]?.type.name != .int
      }
  }

  private func narrow(_ parent: Name, to condition: Name, at location: Location) {
    guard parent != condition, let parent = type(parent), let condition = type(condition) else { return }
    hasNarrowing = true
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
      let arguments = definition.arguments + (fallback?.directive(directive.name)?.arguments ?? [])
      send(directive.arguments, as: arguments, at: directive.location) { coordinate[argument: $0] }
    }
  }
}
