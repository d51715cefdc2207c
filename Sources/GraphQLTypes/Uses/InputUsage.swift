import ContractBase
import GraphQLSyntax

/// What the values of arguments and input fields depend on.
extension UsageCollector {
  /// What is known of a variable.
  struct Variable {
    /// Nil for one that a selector uses and doesn't define.
    let definition: VariableDefinition?
    /// Its value, if a contract pins it, and the source that it is written in.
    let pin: (value: Value, source: Source)?

    var mayBeAbsent: Bool { pin == nil && definition.map { !$0.type.isNonNull && $0.defaultValue == nil } ?? true }

    /// The levels at which it may be null, as far as a place that is `depth` lists deep goes.
    func nullLevels(depth: Int) -> [Int] {
      let pinned = pin.map { $0.value.nullLevels } ?? []
      guard let definition else { return pin == nil ? Array(0...depth) : pinned }
      if definition.type.isNonNull, !definition.type.isList { return pinned }
      var strictness = definition.type.strictness
      // A default lets a nullable variable stand in a non-null place (specification, section 5.8.5).
      if definition.defaultValue?.isNull == false { strictness[0] = true }
      return strictness.indices.filter { !strictness[$0] } + pinned
    }
  }

  func add(_ definition: VariableDefinition, pin: (value: Value, source: Source)?) {
    let source = definition.location.source
    record(.named(definition.type.name), at: source[definition.type.span])
    if let literal = definition.defaultValue { send(literal, as: definition.type.name, in: source) }
    if let pin {
      send(pin.value, as: definition.type.name, in: pin.source)
    } else {
      sendFreely(definition.type.name, at: definition.location)
    }
  }

  /// Adds arguments or input fields. Where `definitions` repeats a name, the first one counts.
  func send(
    _ members: [Value.Member], as definitions: [MemberDefinition], at location: Location,
    _ coordinate: (Name) -> Coordinate
  ) {
    for member in members {
      guard let definition = definitions[member.key] else { continue }
      let key = location.source[member.keySpan]
      record(.member(coordinate(member.key)), at: key)
      for level in nullLevels(of: member.value, as: definition.type) {
        record(.null(coordinate(member.key), level: level), at: key)
      }
      send(member.value, as: definition.type.name, in: location.source)
    }
    for definition in definitions {
      let value = members[definition.name]
      if value?.variable.map({ variable($0).mayBeAbsent }) ?? (value == nil) {
        record(.omitted(coordinate(definition.name)), at: location)
      }
    }
  }

  private func variable(_ name: Name) -> Variable { variables[name] ?? Variable(definition: nil, pin: nil) }

  private func nullLevels(of value: Value, as type: TypeReference) -> [Int] {
    if let name = value.variable { return variable(name).nullLevels(depth: Int(type.listDepth)) }
    guard let items = value.items, let item = type.item else { return value.isNull ? [0] : [] }
    return Set(items.flatMap { nullLevels(of: $0, as: item) }).map { $0 + 1 }
  }

  func send(_ value: Value, as name: Name, in source: Source) {
    let location = source[value.span]
    record(.sent(name), at: location)
    switch value.kind {
    // One with no definition takes the type of its place.
    case .variable(let variable) where variables[variable]?.definition == nil:
      if let pin = variables[variable]?.pin, pin.value.variable == nil {
        send(pin.value, as: name, in: pin.source)
      } else {
        sendFreely(name, at: location)
      }
    case .list(let items):
      for item in items { send(item, as: name, in: source) }
    case .object(let members):
      // graphql-js lets no default make up for a nullable variable in a @oneOf field.
      let isSingle =
        members.count == 1 && !nullLevels(of: members[0].value, as: TypeReference(name)).contains(0)
        && members[0].value.variable.flatMap { variable($0).definition }?.type.isNonNull != false
      if !isSingle, type(name)?.kind == .input { record(.sentAsSeveral(name), at: location) }
      let fields = (schema[name]?.members ?? []) + (fallback?[name]?.members ?? [])
      send(members, as: fields, at: location) { Coordinate(name, $0) }
    case .enumValue(let member):
      if type(name)?.kind == .enumeration { record(.member(Coordinate(name, member)), at: location) }
    case .string(let text):
      guard type(name)?.kind == .enumeration, case let member = Name(text), member.isGraphQLName else { return }
      record(.member(Coordinate(name, member)), at: location)
    default:
      break
    }
  }

  private func sendFreely(_ name: Name, at location: Location) {
    var pending = [name]
    while let name = pending.popLast() {
      guard freelySent.add(name) == nil else { continue }
      record(.sentFreely(name), at: location)
      record(.sent(name), at: location)
      if let type = type(name), type.kind == .input { pending += type.members.map(\.type.name) }
    }
  }
}

extension Value {
  fileprivate var nullLevels: [Int] {
    guard let items else { return isNull ? [0] : [] }
    return Set(items.flatMap(\.nullLevels)).map { $0 + 1 }
  }
}
