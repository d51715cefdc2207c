import ContractBase

/// Keys that aren't selected: whether they may stand, and which absent key each is taken for.
extension DataChecker {
  func unselectedSlot(for member: Value.Member, in object: Value, _ layout: Layout) -> Slot? {
    metUnselectedKey = true
    if member.key.isHole { return slotsOfHoles(in: object, layout)[member.key] }
    let slot = plan.slot(unselected: member.key, on: layout.type)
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
  func slotsOfHoles(in object: Value, _ layout: Layout) -> [Name: Slot] {
    guard let members = object.members, members.count < 100, members.contains(where: \.key.isHole) else { return [:] }
    var absent = layout.slots.filter { members[$0.key] == nil && !$0.isOptional }
    var slots: [Name: Slot] = [:]
    for member in members where member.key.isHole && !member.key.isHoleForSeveral && !absent.isEmpty {
      slots[member.key] = absent.remove(at: absent.firstIndex { fits(member.value, $0) } ?? 0)
    }
    return slots
  }
}
