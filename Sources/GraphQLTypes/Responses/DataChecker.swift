import ContractBase
import GraphQLSyntax

/// Checks the `data` of a reply against what was selected.
final class DataChecker {
  let plan: SelectionPlan
  let conventions: Conventions
  let source: Source
  /// Whether keys that aren't selected are checked as fields of the schema, since the selection is only partly known.
  let isOpen: Bool
  let level: CheckLevel
  /// Whether any key may be absent, since it is filled in.
  private let isOfGiven: Bool
  let observer: (any BodyObserver)?
  var path: [PathStep] = []
  var findings: [Finding] = []
  /// The paths of the reply's errors, which excuse a null under `@semanticNonNull`.
  var errorPaths = ErrorPaths()
  /// Set to empty, it gathers each object that is met.
  var objects: [ConditionChecker.Object]?
  /// While a type is being tried, faults only add to this.
  var trialCost: Int?
  var choices: [SelectedObject: (type: NamedType, cost: Int)] = [:]
  /// For each place of many possible types, under an object with no members.
  var typesByKey: [SelectedObject: TypesByKey] = [:]
  var trials = 0
  var metUnselectedKey = false
  var key = Span.none

  /// Checks what lies under a key that isn't selected, where the schema is all that is known, and any key may be absent.
  lazy var checkerOfUnselected = DataChecker(
    plan: plan, conventions: conventions, source: source, level: level, isOfGiven: true,
    observer: observer.map(FaultObserver.init))

  var schema: Schema { plan.schema }

  init(
    plan: SelectionPlan, conventions: Conventions, source: Source, level: CheckLevel, isOfGiven: Bool,
    observer: (any BodyObserver)?
  ) {
    self.plan = plan
    self.conventions = conventions
    self.source = source
    self.level = level
    self.isOfGiven = isOfGiven
    isOpen = level != .operation || isOfGiven
    self.observer = observer
  }

  /// Checks the root object against the root type that fits best.
  func check(root: Value, members: [Value.Member], among roots: [NamedType]) {
    guard let first = roots.first else { return }
    let shape = plan.rootShape(on: first)
    let type = roots.count == 1 ? first : bestFit(root, members, among: roots, shape, in: nil).type
    objects?.append(ConditionChecker.Object(value: root, path: path, types: [type]))
    check(root, members, as: type, declared: type, shape, in: nil)
  }

  // MARK: Values

  func check(_ value: Value, as type: TypeReference, in slot: Slot) {
    if let observer, trialCost == nil { observer.visit(value, as: type, in: slot, key: source[key], path: path) }
    switch value.kind {
    case .null:
      if errorPaths.end(at: path), conventions.onError.leavesNulls(in: plan.operation) { return }
      if type.isNonNull || (schema.isSemanticallyNonNull(type, in: slot) && !errorPaths.explain(nullAt: path)) {
        report(.misfit(value, type, slot))
      }
    case .variable:
      break
    case .list(let items) where type.isList:
      guard let itemType = type.item else { return }
      let listKey = key
      for index in items.indices {
        path.append(.index(index))
        key = listKey
        check(items[index], as: itemType, in: slot)
        path.removeLast()
      }
    default:
      guard !type.isList else { return report(.misfit(value, type, slot)) }
      guard let named = schema[type.name] else { return }
      if named.kind.isComposite, let members = value.members {
        checkObject(value, members, declared: named, in: slot)
      } else if !conventions.accepts(value, asLeaf: named), !conventions.mayAccept(openText: value, as: named) {
        report(.misfit(value, type, slot))
      }
    }
  }

  // MARK: Objects

  func check(
    _ object: Value, _ members: [Value.Member], as type: NamedType, declared: NamedType, _ shape: Shape,
    in parent: Slot?
  ) {
    if trialCost == nil { observer?.resolve(source[object.span], as: type, path: path) }
    let layout = plan.layout(of: shape, on: type)
    var isInOrder = members.count == layout.slots.count
    for index in members.indices {
      let member = members[index]
      path.append(.key(member.key))
      defer { path.removeLast() }
      var slot = isInOrder && layout.slots[index].key == member.key ? layout.slots[index] : nil
      if slot == nil {
        isInOrder = false
        slot = layout[member.key] ?? unselectedSlot(for: member, in: object, layout)
      }
      guard let slot, let definition = slot.definition else { continue }
      if slot.isTypename, !member.value.isNull {
        if trialCost == nil {
          observer?.visit(member.value, as: definition.type, in: slot, key: source[member.keySpan], path: path)
        }
        checkTypename(member.value, is: type, declared: declared)
      } else {
        key = member.keySpan
        check(member.value, as: definition.type, in: slot)
      }
    }
    guard !isOfGiven else { return }
    if !isInOrder { reportAbsentKeys(of: object, members, layout, isRoot: parent == nil) }
    if conventions.client == .apolloIOS, parent != nil { requireTypename(of: object, members, layout) }
  }

  private func checkTypename(_ value: Value, is type: NamedType, declared: NamedType) {
    if value.variable != nil || (type.kind == .object && value.string.map(type.name.isSpelled) == true) {
      return
    }
    guard !value.isOpenText else { return }
    report(.typename(value, declared: declared, resolved: type))
  }

  private func reportAbsentKeys(of object: Value, _ members: [Value.Member], _ layout: Layout, isRoot: Bool) {
    var isPresent = [Bool](repeating: false, count: layout.slots.count)
    for member in members {
      if let position = layout.keys[member.key] { isPresent[position] = true }
      if member.key.isHoleForSeveral { return }
    }
    for slot in slotsOfHoles(in: object, layout).values {
      if let position = layout.keys[slot.key] { isPresent[position] = true }
    }
    for (slot, isPresent) in zip(layout.slots, isPresent) where !isPresent && !slot.isOptional {
      if isRoot, slot.key == .typename, plan.excusesRootTypename { continue }
      reportAbsent(slot, of: object, as: layout.type)
    }
  }

  private func requireTypename(of object: Value, _ members: [Value.Member], _ layout: Layout) {
    guard members[.typename] == nil, layout[.typename]?.isOptional != false, !members.contains(where: \.key.isHole),
      let slot = plan.slot(unselected: .typename, on: layout.type)
    else { return }
    reportAbsent(slot, of: object, as: layout.type)
  }

  private func reportAbsent(_ slot: Slot, of object: Value, as type: NamedType) {
    path.append(.key(slot.key))
    report(.missing(slot, in: object, type: type))
    path.removeLast()
  }

  func report(_ fault: BodyFault) {
    if let cost = trialCost {
      // A __typename that names no type is as bad for every type, and mustn't keep the search from stopping early.
      if case .typename(let value, _, _) = fault, schema.composite(value.string.flatMap(Name.init(known:))) == nil {
        return
      }
      trialCost = cost + 1
    } else {
      var finding = finding(for: fault)
      finding.path = path
      findings.append(finding)
      observer?.find(fault, finding, plan: plan)
    }
  }
}
