import GraphQLSyntax

/// How the values that a test gives of a reply meet what is selected.
extension SelectionPlan {
  /// The given `__typename`; else the type that the given keys fit; else the first that a fragment selects from.
  /// A name that is no possible type gives `declared` itself, and so only what is selected of every type.
  func objectType(of declared: NamedType, _ shape: Shape, given: [Value.Member]) -> NamedType {
    guard declared.kind.isAbstract else { return declared }
    let shared = layout(of: shape, on: declared)
    if let name = (given[.typename] ?? shared.slots.first(where: \.isTypename).flatMap { given[$0.key] })?.string.map(
      Name.init)
    {
      return declared.possibleTypes.contains(name) ? schema[name] ?? declared : declared
    }
    var candidates = declared.possibleTypes.names.compactMap { schema[$0] }
    if case let telling = given.filter({ !shared.keys.contains($0.key) }), !telling.isEmpty {
      candidates = candidates.best { type -> Rank in
        let layout = layout(of: shape, on: type)
        let selected = telling.filter { layout.slot(forGiven: $0.key) != nil }
        return [
          selected.count + telling.count { type[$0.key] != nil && layout.slot(forGiven: $0.key) == nil },
          selected.count,
        ]
      }
    }
    for condition in typeConditions(in: shape) where !candidates.allSatisfy({ applies(condition, to: $0) }) {
      if let first = candidates.first(where: { applies(condition, to: $0) }) { return first }
    }
    return candidates.first ?? declared
  }

  /// Those that apply to the object itself, in the order written.
  private func typeConditions(in shape: Shape) -> [Name] {
    var names: [Name] = []
    var visited = NameIndex()
    var pending = Array(shape.parts.flatMap(\.set.selections).reversed())
    while let selection = pending.popLast() {
      if case .inline(let inline) = selection {
        names += inline.typeCondition.map { [$0.name] } ?? []
        pending += inline.selectionSet.selections.reversed()
      } else if case .spread(let spread) = selection, visited.add(spread.name) == nil,
        let fragment = operation?.fragments[spread.name]
      {
        names.append(fragment.typeCondition.name)
        pending += fragment.selectionSet.selections.reversed()
      }
    }
    return names
  }

  /// What is given of `data`, as a checker needs it: with the keys that it is sent under, and each abstract object's type.
  func keyed(_ data: Value) -> Value {
    guard let kind = operation?.definition.kind, let root = schema.root(kind) else { return data }
    return keyed(data, as: root, rootShape(on: root))
  }

  private func keyed(_ given: Value, as declared: NamedType, _ shape: Shape) -> Value {
    if let items = given.items { return Value(.list(items.map { keyed($0, as: declared, shape) }), given.span) }
    guard var members = given.members, declared.kind.isComposite else { return given }
    let layout = layout(of: shape, on: objectType(of: declared, shape, given: members))
    for index in members.indices {
      guard let slot = layout.slot(forGiven: members[index].key),
        let named = slot.definition.flatMap({ schema[$0.type.name] })
      else { continue }
      if given[slot.key] == nil { members[index].key = slot.key }
      members[index].value = keyed(members[index].value, as: named, self.shape(inside: slot))
    }
    if declared.kind.isAbstract, layout.type !== declared, members[.typename] == nil {
      members.append(Value.Member(.typename, Value(.string(layout.type.name.description), given.span)))
    }
    return Value(.object(members), given.span)
  }
}

extension Layout {
  /// A given key is a response key, or else a field's name.
  func slot(forGiven key: Name) -> Slot? {
    keys[key].map { slots[$0] } ?? slots.first { $0.coordinate.member == key }
  }

  func value(for slot: Slot, among given: [Value.Member]) -> Value? {
    if let value = given[slot.key] { return value }
    guard let name = slot.coordinate.member, name != slot.key,
      keys[name].map({ slots[$0].coordinate.member == name }) != false
    else { return nil }
    return given[name]
  }
}
