import ContractBase
import GraphQLSyntax

/// Checks the `data` of a reply against what was selected.
///
/// Here and in the plan, the hottest properties skip the run-time check for overlapping access: none is ever lent out.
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
  private var trialCost: Int?
  private var choices: [Choice: (type: NamedType, cost: Int)] = [:]
  private var typesByKey: [Choice: TypesByKey] = [:]
  private var trials = 0
  private var key = Span.none

  /// Checks what lies under a key that isn't selected, where the schema is all that is known, and any key may be absent.
  private lazy var checkerOfUnselected = DataChecker(
    plan: plan, conventions: conventions, source: source, level: level, isOfGiven: true,
    observer: observer.map(FaultObserver.init))

  private struct Choice: Hashable {
    /// The address of the object's members, which stay put while the body is being checked.
    let object: Int
    let shape: ObjectIdentifier
    let declared: Name
  }

  /// Past this much work, the first type whose keys fit is taken without trying its rivals.
  private static var searchLimit: Int { 3_000_000 }

  // What one key adds to a type's mismatch.
  private static var absenceCost: Int { 2 }
  private static var unselectedCost: Int { 3 }
  private static var unknownCost: Int { 4 }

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

  private func check(_ value: Value, as type: TypeReference, in slot: Slot) {
    if let observer, trialCost == nil { observer.visit(value, as: type, in: slot, key: source[key], path: path) }
    switch value.kind {
    case .null:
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

  private func checkObject(_ object: Value, _ members: [Value.Member], declared: NamedType, in slot: Slot) {
    let shape = plan.shape(inside: slot, sharing: trialCost != nil)
    if let type = declared.kind == .object ? declared : namedType(of: members, declared: declared, shape) {
      if trialCost == nil { objects?.append(ConditionChecker.Object(value: object, path: path, types: [type])) }
      return check(object, members, as: type, declared: declared, shape, in: slot)
    }
    if trialCost == nil, declared.possibleTypes.count == 0, members[.typename] == nil {
      findings.append(unimplemented(declared, object))
    }
    let choice = Choice(
      object: members.withUnsafeBufferPointer { Int(bitPattern: $0.baseAddress) }, shape: ObjectIdentifier(shape),
      declared: declared.name)
    let best =
      choices[choice]
      ?? bestFit(
        object, members, among: candidates(for: members, declared: declared, shape), shape, in: slot, declared: declared
      )
    guard let cost = trialCost else {
      if objects != nil {
        let types = [best.type] + rivals(of: best.type, for: members, declared: declared, shape)
        objects?.append(ConditionChecker.Object(value: object, path: path, types: types))
      }
      return check(object, members, as: best.type, declared: declared, shape, in: slot)
    }
    choices[choice] = best
    trialCost = cost + best.cost
  }

  /// The possible type that the object's `__typename` names, under that key or an alias.
  private func namedType(of members: [Value.Member], declared: NamedType, _ shape: Shape) -> NamedType? {
    let typename =
      members[.typename]
      ?? plan.layout(of: shape, on: declared).slots.first(where: \.isTypename).flatMap { members[$0.key] }
    guard let name = typename?.string.flatMap(Name.init(known:)), declared.possibleTypes.contains(name) else {
      return nil
    }
    return schema[name]
  }

  /// The other possible types that the keys fit as well.
  private func rivals(of best: NamedType, for members: [Value.Member], declared: NamedType, _ shape: Shape)
    -> [NamedType]
  {
    let mismatch = keyMismatch(members, plan.layout(of: shape, on: best))
    return candidates(for: members, declared: declared, shape).filter {
      $0 !== best && keyMismatch(members, plan.layout(of: shape, on: $0)) <= mismatch
    }
  }

  private func candidates(for declared: NamedType) -> [NamedType] {
    declared.possibleTypes.count == 0 ? [declared] : declared.possibleTypes.names.compactMap { schema[$0] }
  }

  /// Of many possible types, just those that the keys fit best, if those can be found without trying all.
  private func candidates(for members: [Value.Member], declared: NamedType, _ shape: Shape) -> [NamedType] {
    // Only a long body repays the sorting.
    guard declared.possibleTypes.count > 16, trials > 256 else { return candidates(for: declared) }
    // Each repeat of a key lowers a mismatch, past any bound.
    guard !members.hasRepeatedKey else { return candidates(for: declared) }
    let place = Choice(object: 0, shape: ObjectIdentifier(shape), declared: declared.name)
    let types =
      typesByKey[place] ?? TypesByKey(candidates(for: declared).map { plan.layout(of: shape, on: $0) }, isOpen: isOpen)
    typesByKey[place] = types
    let (shortlist, strayCount) = types.shortlist(for: members)
    let listed = shortlist.map { (type: $0, keys: keyMismatch(members, plan.layout(of: shape, on: $0))) }
    // A type that isn't listed selects neither the rarest key nor the strays. At best, it requires all the other keys.
    let unselected = strayCount + 1
    let absent = max(0, types.fewestRequired - (members.count - unselected))
    let leastOfOthers = unselected * Self.unselectedCost + absent * Self.absenceCost
    guard let least = listed.map(\.keys).min(), least < leastOfOthers else { return types.all }
    return listed.filter { $0.keys == least }.map(\.type)
  }

  /// The type whose keys are nearest the object's and, among those, whose values have the fewest faults.
  ///
  /// Keys come first so that a wrong type with one stray key can't hide the right type's many faults.
  private func bestFit(
    _ object: Value, _ members: [Value.Member], among candidates: [NamedType], _ shape: Shape, in slot: Slot?,
    declared: NamedType? = nil
  ) -> (type: NamedType, cost: Int) {
    var best = (type: candidates[0], keys: Int.max, cost: Int.max)
    let outerCost = trialCost
    defer { trialCost = outerCost }
    for candidate in candidates {
      let keys = keyMismatch(members, plan.layout(of: shape, on: candidate))
      guard keys <= best.keys else { continue }
      trialCost = 0
      trials += 1
      check(object, members, as: candidate, declared: declared ?? candidate, shape, in: slot)
      let cost = trialCost ?? 0
      if keys < best.keys || cost < best.cost { best = (candidate, keys, cost) }
      if keys == 0, cost == 0 || trials + plan.steps > Self.searchLimit { break }
    }
    return (best.type, best.cost)
  }

  private func keyMismatch(_ members: [Value.Member], _ layout: Layout) -> Int {
    var mismatch = layout.requiredCount * Self.absenceCost
    for member in members {
      if let position = layout.keys[member.key] {
        if !layout.slots[position].isOptional { mismatch -= Self.absenceCost }
      } else if member.key != .typename, !member.key.isHole {
        mismatch += layout.type[member.key] == nil ? Self.unknownCost : isOpen ? 0 : Self.unselectedCost
      }
    }
    return max(mismatch, 0)
  }

  private func check(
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
        slot = layout.keys[member.key].map { layout.slots[$0] } ?? unselectedSlot(for: member, in: object, layout)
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

  private func unselectedSlot(for member: Value.Member, in object: Value, _ layout: Layout) -> Slot? {
    if member.key.isHole { return slotsOfHoles(in: object, layout)[member.key] }
    let definition = schema.field(member.key, of: layout.type)
    let slot = definition.map { Slot(unselected: $0, of: layout.type) }
    if slot != nil, isOpen || member.key == .typename || layout.isIncomplete { return slot }
    guard !layout.clientKeys.contains(member.key) else { return nil }
    if layout.isIncomplete, !isOpen {
      // It may be an alias.
      let aliased = layout.slots.filter(\.key.isHole)
      return aliased.count == 1 ? aliased[0] : nil
    }
    let meant = trialCost == nil && findings.count < 1000 ? meantKey(by: member, in: object, layout) : nil
    report(.unexpected(member, in: object, type: layout.type, meant: meant))
    if let slot { check(unselected: member, in: slot) }
    return nil
  }

  private func check(unselected member: Value.Member, in slot: Slot) {
    guard let type = slot.definition?.type else { return }
    let checker = checkerOfUnselected
    let known = checker.findings.count
    (checker.path, checker.key, checker.errorPaths, checker.trialCost) = (path, member.keySpan, errorPaths, trialCost)
    checker.check(member.value, as: type, in: slot)
    trialCost = checker.trialCost
    findings += checker.findings[known...]
  }

  /// The one absent key that a stray key resembles; or, where it is no field at all, the only absent key.
  private func meantKey(by member: Value.Member, in object: Value, _ layout: Layout) -> Name? {
    guard let members = object.members, members.count < 500 else { return nil }
    let isField = layout.type[member.key] != nil
    let absent = layout.slots.filter { members[$0.key] == nil && !$0.isTypename && $0.definition != nil }
    if let aliased = absent.first(where: { $0.field?.name == member.key }) { return aliased.key }
    guard !isField else { return nil }
    let candidates =
      absent.map(\.key)
      + (isOpen ? layout.type.memberNames.filter { members[$0] == nil && !layout.keys.contains($0) } : [])
    let nearest = Suggestions.nearest(to: member.key.description, among: candidates)
    if nearest.count == 1 { return Name(nearest[0]) }
    let strays = members.filter { !layout.keys.contains($0.key) && schema.field($0.key, of: layout.type) == nil }
    guard strays.count == 1, absent.count == 1, !absent[0].isOptional else { return nil }
    return fits(member.value, absent[0]) ? absent[0].key : nil
  }

  private func fits(_ value: Value, _ slot: Slot) -> Bool {
    guard trialCost == nil, let type = slot.definition?.type else { return false }
    trialCost = 0
    defer { trialCost = nil }
    check(value, as: type, in: slot)
    return trialCost == 0
  }

  /// The absent key that each hole among an object's keys is taken for.
  private func slotsOfHoles(in object: Value, _ layout: Layout) -> [Name: Slot] {
    guard let members = object.members, members.count < 100, members.contains(where: \.key.isHole) else { return [:] }
    var absent = layout.slots.filter { members[$0.key] == nil && !$0.isOptional }
    var slots: [Name: Slot] = [:]
    for member in members where member.key.isHole && !member.key.isHoleForSeveral && !absent.isEmpty {
      slots[member.key] = absent.remove(at: absent.firstIndex { fits(member.value, $0) } ?? 0)
    }
    return slots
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
    guard members[.typename] == nil, layout.keys[.typename].map({ layout.slots[$0].isOptional }) != false,
      !members.contains(where: \.key.isHole)
    else {
      return
    }
    guard let definition = schema.field(.typename, of: layout.type) else { return }
    reportAbsent(Slot(unselected: definition, of: layout.type), of: object, as: layout.type)
  }

  private func reportAbsent(_ slot: Slot, of object: Value, as type: NamedType) {
    path.append(.key(slot.key))
    report(.missing(slot, in: object, type: type))
    path.removeLast()
  }

  private func report(_ fault: BodyFault) {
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
