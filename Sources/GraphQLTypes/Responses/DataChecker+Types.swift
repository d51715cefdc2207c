import ContractBase

/// Which type an object is of. Where it doesn't say, each possible type is tried.
extension DataChecker {
  /// Past this much work, the first type whose keys fit is taken without trying its rivals.
  private static var searchLimit: Int { 3_000_000 }

  // What one key adds to a type's mismatch.
  private static var absenceCost: Int { 2 }
  private static var unselectedCost: Int { 3 }
  private static var unknownCost: Int { 4 }

  func checkObject(_ object: Value, _ members: [Value.Member], declared: NamedType, in slot: Slot) {
    let shape = plan.shape(inside: slot, sharing: trialCost != nil)
    if let type = declared.kind == .object ? declared : namedType(of: members, declared: declared, shape) {
      if trialCost == nil { objects?.append(ConditionChecker.Object(value: object, path: path, types: [type])) }
      return check(object, members, as: type, declared: declared, shape, in: slot)
    }
    if trialCost == nil, declared.possibleTypes.count == 0, members[.typename] == nil {
      findings.append(unimplemented(declared, object))
    }
    let choice = SelectedObject(members: members, shape: shape, declared: declared.name)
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

  /// The possible type that the object's `__typename` names.
  private func namedType(of members: [Value.Member], declared: NamedType, _ shape: Shape) -> NamedType? {
    let typename = plan.typename(among: members, shape, declared: declared)
    guard let name = typename.flatMap(Name.init(known:)), declared.possibleTypes.contains(name) else { return nil }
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
    let place = SelectedObject(members: [], shape: shape, declared: declared.name)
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
  func bestFit(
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
}
