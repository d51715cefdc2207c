import ContractBase

extension DataChecker {
  /// Reports the keys that no one choice of the variables explains. `hasNext` is the reply's own, if it has one.
  func checkConditions(of objects: [ConditionChecker.Object], hasNext: Bool?) {
    let checker = ConditionChecker(objects, plan: plan, allowsDeferring: hasNext != false)
    var reported = Set(findings.compactMap(\.path))
    for conflict in checker.conflicts where reported.insert(conflict.fact.path).inserted {
      report(conflict.fact, because: reason(for: conflict, in: checker))
    }
    if checker.gaveUp, let root = objects.first {
      let message =
        "this body's keys depend on too many conditions to tell whether a server could send them together; "
        + "pin some of the variables"
      findings.append(Finding(.uncheckedBody, message, at: source[root.value.span]).awaitingRequest)
    }
    guard hasNext == nil, checker.hasDeferrals, checker.conflicts.isEmpty else { return }
    for conflict in ConditionChecker(objects, plan: plan, allowsDeferring: false).conflicts
    where conflict.fact.member == nil && reported.insert(conflict.fact.path).inserted {
      report(
        conflict.fact, because: "it is deferred, and the reply has no `hasNext: true` to say that more follows")
    }
  }

  private func reason(for conflict: ConditionChecker.Conflict, in checker: ConditionChecker) -> String {
    let variables = checker.variables
    let names = listed(variables.map { "$\($0)" }, "and", limit: 4)
    let choice = variables.isEmpty ? "" : ", whatever \(names) \(variables.count == 1 ? "is" : "are")"
    let verb = conflict.fact.member == nil ? "is selected" : "isn't selected"
    guard let witness = conflict.witness else {
      guard variables.isEmpty else { return "beside the body's other keys it \(verb)\(choice)" }
      return "it \(verb)"
        + (checker.hasDeferrals && conflict.fact.member == nil ? ", and no later part is to bring it" : "")
    }
    return "where \(witness.path.dotted) is \(witness.member == nil ? "absent" : "there") it \(verb)\(choice)"
  }

  private func report(_ fact: ConditionChecker.Fact, because reason: String) {
    let field = fact.key.field
    guard let type = fact.object.types.first(where: { schema.field(field.name, of: $0) != nil }) else { return }
    let coordinate = Coordinate(type.name, field.name)
    var finding: Finding
    if let member = fact.member {
      // An operation may select more than its selector does.
      guard !isOpen else { return }
      let message = "\(fact.path.dotted) is in the reply, but \(reason)"
      finding = Finding(.unselectedField, message, at: source[member.keySpan], about: coordinate)
    } else {
      let message = "\(fact.path.dotted) is missing, but \(reason)"
      finding = Finding(.missingField, message, at: start(of: fact.object.value), about: coordinate)
    }
    finding.path = fact.path
    finding.cause = coordinate.description
    finding = finding.with(.error).noting("\(field.key) is selected here", at: field.location)
    findings.append(finding)
    guard fact.member == nil, let slot = plan.slot(selecting: field, on: type) else { return }
    observer?.find(.missing(slot, in: fact.object.value, type: type), finding, plan: plan)
  }
}
