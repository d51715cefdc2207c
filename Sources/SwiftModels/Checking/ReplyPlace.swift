import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// A place in the replies to an operation, with all the values that the schema allows there.
struct ReplyPlace {
  /// A key, on the type of object that has it.
  typealias Step = (key: Name, owner: NamedType)

  /// Nil for the reply's `data`.
  private(set) var slot: Slot?
  private(set) var type: TypeReference
  /// How many lists deep it lies in its field.
  private(set) var level = 0
  private(set) var named: NamedType
  private(set) var shape: Shape
  private(set) var path: [Step] = []
  /// For a `__typename`: the type that its object is declared as, and the names that it can have.
  private(set) var holder: (type: NamedType, objects: [Name])?
  /// The types that an object here can have, where a model has asked which it is.
  var narrowed: [NamedType]?

  init(rootOf plan: SelectionPlan, on root: NamedType) {
    type = TypeReference(root.name, isNonNull: true)
    named = root
    shape = plan.rootShape(on: root)
  }

  /// Nil where the operation is invalid.
  func entering(_ slot: Slot, in plan: SelectionPlan) -> ReplyPlace? {
    guard let type = slot.definition?.type, let named = plan.schema[type.name],
      named.kind.isLeaf == (slot.field?.selectionSet == nil)
    else { return nil }
    var inner = self
    inner.slot = slot
    inner.type = type
    inner.level = 0
    inner.named = named
    inner.shape = plan.shape(inside: slot, sharing: true)
    inner.path.append((slot.key, slot.owner))
    inner.narrowed = nil
    inner.holder = slot.isTypename ? (self.named, typenames(in: plan, under: slot.key)) : nil
    return inner
  }

  private func typenames(in plan: SelectionPlan, under key: Name) -> [Name] {
    objectTypes(in: plan.schema).filter { $0.kind == .object && plan.layout(of: shape, on: $0)[key] != nil }.map(\.name)
  }

  var item: ReplyPlace? {
    guard let item = type.item else { return nil }
    var inner = self
    inner.type = item
    inner.level += 1
    return inner
  }

  var isObject: Bool { !type.isList && named.kind.isComposite }

  /// An interface that nothing implements stands for itself.
  func objectTypes(in schema: Schema) -> [NamedType] {
    narrowed ?? (named.objectTypes.isEmpty ? [named] : named.objectTypes.compactMap { schema[$0] })
  }

  /// "Book.pages is Int"
  var declaration: String {
    slot.map { "\($0.coordinate) is \($0.definition?.type ?? type)" } ?? "the reply's data is an object"
  }

  /// Whether, by convention, a null comes here only beside an error.
  func isNullOnlyOnError(in operation: ResolvedOperation) -> Bool {
    guard let slot, let field = slot.definition else { return true }
    return NullConvention.holds(
      for: field, of: slot.owner, atLevel: level, root: path.count == 1 ? operation.definition.kind : nil)
  }
}

extension SelectionPlan {
  /// Calls `visit` with each key at and below a place, once for each set of selections. It says whether to go inside.
  func forEachSlot(below start: ReplyPlace, _ visit: (Slot, ReplyPlace) -> Bool) {
    var seen: Set<ObjectIdentifier> = []
    var pending = [start]
    while let place = pending.popLast() {
      guard place.named.kind.isComposite, seen.insert(ObjectIdentifier(place.shape)).inserted else { continue }
      let slots = place.objectTypes(in: schema).flatMap { layout(of: place.shape, on: $0).slots }
      pending += slots.filter { visit($0, place) && !$0.isTypename }.reversed().compactMap {
        place.entering($0, in: self)
      }
    }
  }

  /// Whether some request gets the objects along `path` without the last key. Its conditions may cover each other.
  func mayOmit(_ path: [ReplyPlace.Step]) -> Bool {
    let names = Array(openVariables)
    guard names.count <= 8 else { return true }
    return (0..<1 << names.count).contains { bits in
      let values = names.enumerated().map { Value.Member($1, Value(.boolean(bits >> $0 & 1 == 1))) }
      let plan = SelectionPlan(schema: schema, operation: operation, variables: values)
      var shape = plan.rootShape(on: path[0].owner)
      for step in path.dropLast() {
        guard let slot = plan.layout(of: shape, on: step.owner)[step.key] else { return false }
        shape = plan.shape(inside: slot)
      }
      let last = path[path.count - 1]
      return plan.layout(of: shape, on: last.owner)[last.key]?.isOptional ?? true
    }
  }
}
