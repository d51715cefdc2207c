import GraphQLContracts
import GraphQLSyntax
import GraphQLTypes

/// Makes up the part of a reply that a selection asks for.
struct SampleBody {
  private let plan: SelectionPlan
  private let project: Project
  /// Whether nullable fields are null and lists empty, so that as little as possible is invented.
  private let isMinimal: Bool
  /// Counts objects, so that each has its own ID.
  private var serial: Int
  private var values = 0

  /// Past these, only what must be there is added: fragments can make a selection exponential, or endless.
  private static var valueLimit: Int { 20_000 }
  private static var depthLimit: Int { Limits.nesting - 8 }

  init(plan: SelectionPlan, project: Project, isMinimal: Bool, serial: Int = 0) {
    self.serial = serial
    self.plan = plan
    self.project = project
    self.isMinimal = isMinimal
  }

  static func data(for operation: ResolvedOperation, in project: Project) -> Value {
    guard let root = project.schema.root(operation.definition.kind) else { return Value(.null) }
    let plan = SelectionPlan(schema: project.schema, operation: operation)
    var sample = SampleBody(plan: plan, project: project, isMinimal: false)
    return sample.object(plan.layout(of: plan.rootShape(on: root), on: root), depth: 0)
  }

  /// A value for a key of an object of the type `owner`.
  mutating func value(for slot: Slot, of owner: NamedType, depth: Int = 0) -> Value {
    guard !slot.isTypename else { return Value(owner.name.description) }
    return slot.definition.map { value($0.type, in: slot, depth: depth) } ?? Value(.null)
  }

  mutating func value(_ type: TypeReference, in slot: Slot, depth: Int = 0) -> Value {
    values += 1
    let isSparing = isMinimal || values > Self.valueLimit || depth > Self.depthLimit / 2
    guard let named = project.schema[type.name], type.isNonNull || !isSparing, depth < Self.depthLimit,
      values < Self.valueLimit * 10
    else { return Value(.null) }
    let candidates = named.objectTypes.compactMap { project.schema[$0] }
    if let item = type.item {
      return Value(
        isSparing || (named.kind.isComposite && candidates.isEmpty) ? [] : [value(item, in: slot, depth: depth + 1)])
    }
    guard named.kind.isComposite else {
      return project.samples.leaf(named, named: slot.coordinate.member ?? slot.key, serial: max(serial, 1))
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
    if depth > 0, project.configuration.dialect.client == .apolloIOS, members[.typename] == nil {
      members.insert(Value.Member(.typename, Value(layout.type.name.description)), at: 0)
    }
    return Value(.object(members))
  }
}
