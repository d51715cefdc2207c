import ContractBase
import GraphQLSyntax

/// How the values that a test gives of a reply meet what is selected.
final class GivenValues {
  /// How far what is given is from fitting a type, at every depth.
  private struct Misfit: Comparable {
    var faults = 0
    /// Keys that are fields, but that aren't selected, and so wouldn't be sent.
    var unsent = 0

    static func < (left: Misfit, right: Misfit) -> Bool { (left.faults, left.unsent) < (right.faults, right.unsent) }

    static func + (left: Misfit, right: Misfit) -> Misfit {
      Misfit(faults: left.faults + right.faults, unsent: left.unsent + right.unsent)
    }
  }

  /// Past this much work, an object's own keys alone decide its type.
  private static var searchLimit: Int { 3_000_000 }

  private let plan: SelectionPlan
  private let conventions: Conventions
  /// Each is worked out once, or nested abstract types would cost the product of their sizes.
  private var choices: [SelectedObject: (type: NamedType, misfit: Misfit)] = [:]
  private var trials = 0

  private var schema: Schema { plan.schema }

  init(plan: SelectionPlan, conventions: Conventions) {
    self.plan = plan
    self.conventions = conventions
  }

  /// The given `__typename`; else the type that the given keys fit, and then what lies under them; else the first that
  /// a fragment selects from. A name that is no possible type gives `declared`, and so what is selected of every type.
  func objectType(of declared: NamedType, _ shape: Shape, given: [Value.Member]) -> NamedType {
    guard declared.kind.isAbstract else { return declared }
    let candidates = candidates(for: declared, shape, given: given)
    guard candidates.count > 1, !given.isEmpty else { return preferred(among: candidates, shape) ?? declared }
    var type = declared
    let choose = { type = self.choice(of: declared, shape, given: given).type }
    if Value(.object(given)).isDeeper(than: 40) { onLargeStack(choose) } else { choose() }
    return type
  }

  /// The types that the object's own keys fit best.
  private func candidates(for declared: NamedType, _ shape: Shape, given: [Value.Member]) -> [NamedType] {
    let shared = plan.layout(of: shape, on: declared)
    if let name = plan.typename(among: given, shape, declared: declared).map(Name.init) {
      return declared.possibleTypes.contains(name) ? schema[name].map { [$0] } ?? [] : []
    }
    let all = declared.possibleTypes.names.compactMap { schema[$0] }
    guard case let telling = given.filter({ !shared.keys.contains($0.key) }), !telling.isEmpty else { return all }
    return all.best { type -> Rank in
      let layout = plan.layout(of: shape, on: type)
      let selected = telling.count { layout.slot(forGiven: $0.key) != nil }
      return [selected + telling.count { type[$0.key] != nil && layout.slot(forGiven: $0.key) == nil }, selected]
    }
  }

  private func preferred(among candidates: [NamedType], _ shape: Shape) -> NamedType? {
    guard candidates.count > 1 else { return candidates.first }
    for condition in typeConditions(in: shape) where !candidates.allSatisfy({ plan.applies(condition, to: $0) }) {
      if let first = candidates.first(where: { plan.applies(condition, to: $0) }) { return first }
    }
    return candidates.first
  }

  private func choice(of declared: NamedType, _ shape: Shape, given: [Value.Member]) -> (
    type: NamedType, misfit: Misfit
  ) {
    let place = SelectedObject(members: given, shape: shape, declared: declared.name)
    if let known = choices[place] { return known }
    let candidates = candidates(for: declared, shape, given: given)
    let first = preferred(among: candidates, shape) ?? declared
    guard trials + plan.steps < Self.searchLimit else { return (first, Misfit()) }
    var best = (type: first, misfit: misfit(of: given, as: first, shape))
    if best.misfit != Misfit() {
      let misfits = candidates.map { $0 === first ? best.misfit : misfit(of: given, as: $0, shape) }
      if let least = misfits.min(), least < best.misfit {
        best = (preferred(among: zip(candidates, misfits).filter { $1 == least }.map(\.0), shape) ?? first, least)
      }
    }
    choices[place] = best
    return best
  }

  private func misfit(of given: [Value.Member], as type: NamedType, _ shape: Shape) -> Misfit {
    trials += 1
    let layout = plan.layout(of: shape, on: type)
    return given.reduce(Misfit()) { sum, member in
      let selected = layout.slot(forGiven: member.key)
      guard let slot = selected ?? plan.slot(unselected: member.key, on: type), let definition = slot.definition
      else { return sum + Misfit(faults: 1) }
      if slot.isTypename { return sum + Misfit(faults: (member.value.string.map(type.name.isSpelled) == false).score) }
      return sum + Misfit(unsent: (selected == nil).score) + misfit(of: member.value, as: definition.type, in: slot)
    }
  }

  private func misfit(of value: Value, as type: TypeReference, in slot: Slot) -> Misfit {
    guard value.variable == nil, let named = schema[type.name] else { return Misfit() }
    if value.isNull { return Misfit(faults: type.isNonNull.score) }
    if let item = type.item {
      return value.items?.reduce(Misfit()) { $0 + misfit(of: $1, as: item, in: slot) } ?? Misfit(faults: 1)
    }
    guard named.kind.isComposite, let members = value.members else {
      return Misfit(faults: (!conventions.accepts(value, asLeaf: named)).score)
    }
    let shape = plan.shape(inside: slot, sharing: true)
    return named.kind.isAbstract
      ? choice(of: named, shape, given: members).misfit : misfit(of: members, as: named, shape)
  }

  /// Those that apply to the object itself, in the order written.
  private func typeConditions(in shape: Shape) -> [Name] {
    var names: [Name] = []
    var visited = NameIndex()
    shape.parts.flatMap(\.set.selections).walk { selection in
      guard let fragment = plan.operation?.fragment(appliedBy: selection) else { return nil }
      if let name = fragment.name, visited.add(name) != nil { return nil }
      if let condition = fragment.condition { names.append(condition) }
      return fragment.set
    }
    return names
  }

  /// What is given of `data`, as a checker needs it: with the keys that it is sent under, and each abstract object's type.
  func keyed(_ data: Value) -> Value {
    guard let kind = plan.operation?.definition.kind, let root = schema.root(kind) else { return data }
    return keyed(data, as: root, plan.rootShape(on: root))
  }

  private func keyed(_ given: Value, as declared: NamedType, _ shape: Shape) -> Value {
    if let items = given.items { return Value(.list(items.map { keyed($0, as: declared, shape) }), given.span) }
    guard var members = given.members, declared.kind.isComposite else { return given }
    let layout = plan.layout(of: shape, on: objectType(of: declared, shape, given: members))
    for index in members.indices {
      guard let slot = layout.slot(forGiven: members[index].key),
        let named = slot.definition.flatMap({ schema[$0.type.name] })
      else { continue }
      if given[slot.key] == nil { members[index].key = slot.key }
      members[index].value = keyed(members[index].value, as: named, plan.shape(inside: slot))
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
    self[key] ?? slots.first { $0.coordinate.member == key }
  }

  func value(for slot: Slot, among given: [Value.Member]) -> Value? {
    if let value = given[slot.key] { return value }
    guard let name = slot.coordinate.member, name != slot.key,
      self[name].map({ $0.coordinate.member == name }) != false
    else { return nil }
    return given[name]
  }
}
