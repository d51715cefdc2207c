import GraphQLSyntax

/// Makes up the part of a reply that a selection asks for.
package struct SampleBody {
  private let plan: SelectionPlan
  private let samples: SampleValues
  /// Whether nullable fields are null and lists empty, so that as little as possible is invented.
  private let isMinimal: Bool
  /// Counts objects, so that each has its own ID.
  private var serial: Int
  package private(set) var values = 0
  /// Whether a limit was reached, so that what was made doesn't fit.
  package private(set) var isCutShort = false

  /// The most values that a minimal sample has.
  package static var minimalLimit: Int { 1_000 }

  /// Past these, only what must be there is added: fragments can make a selection exponential, or endless.
  private static var valueLimit: Int { 20_000 }
  private static var depthLimit: Int { Limits.nesting - 8 }

  package init(plan: SelectionPlan, samples: SampleValues, isMinimal: Bool, serial: Int = 0) {
    self.serial = serial
    self.plan = plan
    self.samples = samples
    self.isMinimal = isMinimal
  }

  /// With no `choice`, it has every conditional key. With one, each Boolean variable is taken to be that.
  package static func data(for operation: ResolvedOperation, samples: SampleValues, choice: Bool? = nil) -> Value {
    guard let root = samples.schema.root(operation.definition.kind) else { return Value(.null) }
    let names = operation.definition.variables.map(\.name) + operation.fragments.definitions.flatMap(\.parameters)
    let variables = choice.map { choice in names.map { Value.Member($0, Value(.boolean(choice))) } } ?? []
    let plan = SelectionPlan(schema: samples.schema, operation: operation, variables: variables)
    var sample = SampleBody(plan: plan, samples: samples, isMinimal: false)
    return sample.object(plan.layout(of: plan.rootShape(on: root), on: root), depth: 0)
  }

  /// A value for a key of an object of the type `owner`.
  package mutating func value(for slot: Slot, of owner: NamedType, depth: Int = 0) -> Value {
    guard !slot.isTypename else { return Value(owner.name.description) }
    return slot.definition.map { value($0.type, in: slot, depth: depth) } ?? Value(.null)
  }

  package mutating func value(_ type: TypeReference, in slot: Slot, depth: Int = 0) -> Value {
    values += 1
    let isSparing = isMinimal || values > Self.valueLimit || depth > Self.depthLimit / 2
    guard let named = samples.schema[type.name],
      type.isNonNull || !isSparing || samples.schema.isSemanticallyNonNull(type, in: slot)
    else { return Value(.null) }
    guard depth < Self.depthLimit, values <= (isMinimal ? Self.minimalLimit : Self.valueLimit * 10) else {
      isCutShort = true
      return Value(.null)
    }
    let candidates = named.objectTypes.compactMap { samples.schema[$0] }
    if let item = type.item {
      return Value(
        isSparing || (named.kind.isComposite && candidates.isEmpty) ? [] : [value(item, in: slot, depth: depth + 1)])
    }
    guard named.kind.isComposite else {
      return samples.leaf(named, named: slot.coordinate.member ?? slot.key, serial: max(serial, 1))
    }
    // The possible type of which the most is selected shows the most.
    let shape = plan.shape(inside: slot)
    return candidates.map { plan.layout(of: shape, on: $0) }.max { $0.slots.count < $1.slots.count }
      .map { object($0, depth: depth + 1) } ?? Value(.null)
  }

  private mutating func object(_ layout: Layout, depth: Int) -> Value {
    if depth > 0 { serial += 1 }
    var members = layout.slots.filter { !isMinimal || !$0.isOptional }.map {
      Value.Member($0.key, value(for: $0, of: layout.type, depth: depth))
    }
    if depth > 0, samples.dialect.client == .apolloIOS, members[.typename] == nil {
      members.insert(Value.Member(.typename, Value(layout.type.name.description)), at: 0)
    }
    return Value(.object(members))
  }
}
