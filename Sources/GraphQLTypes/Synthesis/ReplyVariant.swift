import ContractBase
import GraphQLSyntax

/// A reply that differs from the full one in one thing.
package struct ReplyVariant: Sendable {
  enum Change: Sendable {
    case null
    /// `depth` is how many lists lie around it.
    case emptyList(depth: Int)
    case nullItem(depth: Int)
    case enumValue(Name)
    case largestInt
    /// It isn't told apart if the operation selects nothing of it that it doesn't of all.
    case type(Name, isToldApart: Bool)
    /// What a later schema may add.
    case futureEnumValue, futureType
  }

  /// A key on the way to the change.
  struct Step: Sendable {
    let key: Name
    let type: TypeReference
    let coordinate: Coordinate
    /// The type of the object that has it, if that could be another.
    let owner: Name?
    var isSemanticallyNonNull = false
    var isNullOnlyOnError = false
  }

  /// An object of a reply, and what is selected of it.
  private struct Place {
    let shape: Shape
    let declared: NamedType
    let route: [Step]
  }

  /// Fragments can make the number of places exponential, so those nearest the root stand for all.
  private static var placeLimit: Int { 10_000 }
  /// Of an interface with more implementers, one stands for those that the operation doesn't tell apart.
  private static var implementerLimit: Int { 32 }

  /// How many variants may repeat another's change on a further type.
  private static var repeatLimit: Int { 1_000 }
  /// The values of a larger enum, such as one of currencies, would use all those up.
  private static var repeatedEnumLimit: Int { 32 }

  let route: [Step]
  let change: Change

  private var last: Step { route[route.count - 1] }
  package var path: [PathStep] { route.map { .key($0.key) } }
  package var coordinate: Coordinate { last.coordinate }

  /// What `coverage` counts it as, if it does.
  var variation: Variation? {
    switch change {
    case .null: Variation(kind: .null, path: path.dotted)
    case .emptyList(depth: 0): Variation(kind: .emptyList, path: path.dotted)
    case .enumValue(let name): Variation(kind: .enumValue, path: path.dotted, value: name.description)
    case .type(let name, true): Variation(kind: .type, path: path.dotted, value: name.description)
    case .type, .emptyList, .nullItem, .largestInt, .futureEnumValue, .futureType: nil
    }
  }

  /// Whether a server sends it with no error beside it.
  package var isPossible: Bool { if case .null = change { !last.isSemanticallyNonNull } else { true } }

  /// Whether it is only wise to take it, as against a must.
  package var isAdvisory: Bool {
    switch change {
    case .nullItem, .futureEnumValue, .futureType: true
    case .null: last.isNullOnlyOnError
    case .emptyList, .enumValue, .largestInt, .type: false
    }
  }

  /// Why it may come: "Book.pages is Int, so it may be null".
  package var reason: String {
    let head = "\(coordinate) is \(last.type), "
    return switch change {
    case .null: head + "so it may be null" + (last.isNullOnlyOnError ? " beside an error" : "")
    case .largestInt: head + "so it may be \(Int32.max)"
    case .emptyList(let depth): head + (depth == 0 ? "so it may be empty" : "so a list in it may be empty")
    case .nullItem(let depth): head + (depth == 1 ? "so an item may be null" : "so an item of a list in it may be null")
    case .enumValue(let name): head + "so it may be \(name)"
    case .type(let name, _): head + "so it may be of type \(name)"
    case .futureEnumValue: head + "to which the server may add a value"
    case .futureType: head + "to which the server may add a type"
    }
  }

  /// The choices of type that it rests on, each as a path and a name. A variant that is such a choice ends with its own.
  package var choices: [String] {
    let outer = route.indices.compactMap { index in route[index].owner.map { "\(Array(path[..<index]).dotted) \($0)" } }
    if case .type(let name, _) = change { return outer + ["\(path.dotted) \(name)"] }
    return outer
  }

  /// What tells it from every other variant, of any operation.
  package var identity: [String] { choices + [path.dotted, reason] }

  package var isEnumValue: Bool { if case .enumValue = change { true } else { false } }

  package var isLargestInt: Bool { if case .largestInt = change { true } else { false } }

  /// Its `data`, made from that of a variant that differs only in an enum's value. That is quicker than filling it in.
  package func data(from data: Value, of other: ReplyVariant) -> Value? {
    guard case .enumValue(let name) = change, other.isEnumValue, path == other.path, choices == other.choices else {
      return nil
    }
    func changed(_ value: Value, _ route: ArraySlice<Step>) -> Value {
      if let items = value.items { return Value(items.map { changed($0, route) }) }
      guard let step = route.first else { return Value(name.description) }
      guard var members = value.members, let index = members.firstIndex(where: { $0.key == step.key }) else {
        return value
      }
      members[index].value = changed(members[index].value, route.dropFirst())
      return Value(.object(members))
    }
    return changed(data, route[...])
  }

  package var isChoiceOfType: Bool { if case .type = change { true } else { false } }

  /// What to give of `data`, so that filling in the rest makes this reply.
  package var given: Value {
    func listed(_ value: Value, as type: TypeReference) -> Value {
      type.item.map { Value([Value](repeating: listed(value, as: $0), count: 2)) } ?? value
    }
    var value =
      switch change {
      case .null: Value(.null)
      case .emptyList(let depth): (0..<depth).reduce(Value([])) { inner, _ in Value([inner]) }
      case .nullItem(let depth): (0..<depth).reduce(Value(.null)) { inner, _ in Value([inner]) }
      case .enumValue(let name): listed(Value(name.description), as: last.type)
      case .largestInt: listed(Value(Int(Int32.max)), as: last.type)
      case .futureEnumValue: listed(Value("FUTURE_VALUE"), as: last.type)
      case .type(let name, _): listed(Value(object: ["__typename": Value(name.description)]), as: last.type)
      case .futureType: listed(Value(object: ["__typename": Value("FutureType")]), as: last.type)
      }
    for index in route.indices.reversed() {
      let typename = route[index].owner.map { [Value.Member(.typename, Value($0.description))] } ?? []
      value = Value(.object(typename + [Value.Member(route[index].key, value)]))
      if index > 0 { value = listed(value, as: route[index - 1].type) }
    }
    return value
  }

  /// For each selected field, from the root outward: its path in a reply, and what to give so that it is there.
  package static func fields(in plan: SelectionPlan, limit: Int) -> [(
    coordinate: Coordinate, path: Value, given: Value
  )] {
    var routes: [[Step]] = []
    _ = walk(plan, onEachType: false, limit: .max) { if routes.count < limit { routes.append($0) } }
    return routes.map { route in
      var given = Value(.object([]))
      var path: [Value] = []
      for (index, step) in route.enumerated().reversed() {
        let depth = index == route.count - 1 ? 0 : sequence(first: step.type, next: \.item).count { $0.isList }
        let inner = (0..<depth).reduce(given) { inner, level in
          Value(level == 0 ? [inner, Value(.object([]))] : [inner])
        }
        let typename = step.owner.map { [Value.Member(.typename, Value($0.description))] } ?? []
        given = Value(.object(typename + (index == route.count - 1 ? [] : [Value.Member(step.key, inner)])))
        path = [Value(step.key.description)] + Array(repeating: Value(0), count: depth) + path
      }
      return (route[route.count - 1].coordinate, Value(path), given)
    }
  }

  /// From the root outward. A selection that several types share is varied on the first of them.
  static func all(of operation: ResolvedOperation, in schema: Schema) -> [ReplyVariant] {
    walk(SelectionPlan(schema: schema, operation: operation), onEachType: false, limit: .max)
  }

  /// Those, and then each change again on the other types, as an app may have a model for each.
  package static func onEachType(in plan: SelectionPlan) -> [ReplyVariant] {
    let first = walk(plan, onEachType: false, limit: .max)
    guard first.contains(where: \.isChoiceOfType) else { return first }
    let known = Set(first.map(\.identity))
    let wider = walk(plan, onEachType: true, limit: first.count + repeatLimit)
    return first + wider.filter { !known.contains($0.identity) }.prefix(repeatLimit)
  }

  private static func walk(
    _ plan: SelectionPlan, onEachType: Bool, limit: Int, visit: ([Step]) -> Void = { _ in }
  ) -> [ReplyVariant] {
    let schema = plan.schema
    guard let kind = plan.operation?.definition.kind, let root = schema.root(kind) else { return [] }
    var variants: [ReplyVariant] = []
    var places = [Place(shape: plan.rootShape(on: root), declared: root, route: [])]
    var next = 0
    while next < min(places.count, placeLimit), variants.count < limit {
      let place = places[next]
      next += 1
      let isAbstract = place.declared.kind.isAbstract
      let shared = place.declared.kind == .interface ? plan.layout(of: place.shape, on: place.declared).slots.count : -1
      let types = place.declared.objectTypes.compactMap { schema[$0] }
      var visited: Set<[ObjectIdentifier]> = []
      var hasPlainType = false
      for type in types {
        let slots = plan.layout(of: place.shape, on: type).slots
        if isAbstract, slots.count > shared || !hasPlainType || types.count <= implementerLimit {
          variants.append(ReplyVariant(route: place.route, change: .type(type.name, isToldApart: slots.count > shared)))
          hasPlainType = hasPlainType || slots.count <= shared
          if onEachType { visited = [] }
        }
        for slot in slots where visited.insert(slot.selections).inserted && place.route.count < Limits.nesting {
          guard let field = slot.definition, let named = schema[field.type.name] else { continue }
          let reference = field.type
          let step = Step(
            key: slot.key, type: reference, coordinate: slot.coordinate, owner: isAbstract ? type.name : nil,
            isSemanticallyNonNull: schema.isSemanticallyNonNull(reference, in: slot),
            isNullOnlyOnError: NullConvention.holds(
              for: field, of: type, atLevel: 0, root: place.route.isEmpty ? kind : nil))
          let route = place.route + [step]
          if !slot.isTypename { visit(route) }
          let own = changes(of: reference, named: named, in: slot, schema).map {
            ReplyVariant(route: route, change: $0)
          }
          variants += onEachType && named.members.count > repeatedEnumLimit ? own.filter { !$0.isEnumValue } : own
          if named.kind.isComposite {
            places.append(Place(shape: plan.shape(inside: slot), declared: named, route: route))
          }
        }
      }
    }
    return variants
  }

  private static func changes(of type: TypeReference, named: NamedType, in slot: Slot, _ schema: Schema) -> [Change] {
    var changes: [Change] = type.isNonNull ? [] : [.null]
    for (depth, item) in sequence(first: type, next: \.item).dropFirst().enumerated() {
      changes.append(.emptyList(depth: depth))
      if !item.isNonNull, !schema.isSemanticallyNonNull(item, in: slot) { changes.append(.nullItem(depth: depth + 1)) }
    }
    if named.name == .int { changes.append(.largestInt) }
    if named.kind == .enumeration { changes += named.memberNames.map(Change.enumValue) + [.futureEnumValue] }
    return changes + (named.kind.isAbstract ? [.futureType] : [])
  }
}
