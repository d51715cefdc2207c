import GraphQLSyntax
import GraphQLTypes

/// A contract, type-checked with no request at hand. `verify` and the library both use this.
package struct CheckedContract: Sendable {
  package let contract: Contract
  package private(set) var findings: [Finding] = []
  package private(set) var level = CheckLevel.nothing
  /// Why it wasn't type-checked, if that was by choice or for want of a feature.
  package private(set) var skipReason: String?
  /// The operations, or the selector, that it answers.
  package private(set) var targets: [ContractTargets.Target] = []
  /// Whether the first target can be sent to a server as it is.
  package private(set) var isWhole = false
  /// The pinned variables, and samples for the others that a request needs.
  package private(set) var variables: [Value.Member] = []

  package private(set) var rendered: RenderedReply?
  /// For a list of names: the other operations that a matching request's document has.
  package private(set) var companions: [ResolvedOperation] = []

  /// Checks the contract at `position`, taking into account those that the router puts ahead of it.
  package init(at position: Int, in router: Router, project: Project) {
    let contract = router.contracts[position]
    self.contract = contract
    skipReason = contract.uncheckedReason
    let resolved = contract.selector.map { selector in
      ContractTargets(contract, selector: selector, in: project) { router.contract(taking: $0, from: position) != nil }
    }
    let alternatives = resolved?.alternatives ?? []
    (targets, isWhole) = (alternatives.first ?? [], resolved?.isWhole == true && !alternatives.isEmpty)
    do {
      try render(in: project)
      if let resolved, !resolved.isUnknown, skipReason == nil { try checkBody(against: alternatives, in: project) }
      if skipReason == nil { findings = (rendered?.textFindings ?? []) + findings }
    } catch {
      findings = [Finding(error)]
      if findings[0].code == .unsupportedFeature { skipReason = findings[0].message }
    }
    if contract.uncheckedReason == nil {
      let inherited = targets.compactMap(\.app).flatMap { project.findings(of: $0).filter(\.isError) }
      findings = ((resolved?.findings ?? []) + inherited + findings).distinct
    }
    if case .operations(let names) = contract.selector, names.count > 1 {
      companions = names.filter { $0.name != targets.first?.operation.name }.compactMap {
        project.catalog.named($0.name).first?.operation
      }
    }
  }

  /// What the body was checked against.
  package var expectations: [Expectation] {
    level == .nothing ? [] : targets.isEmpty ? [.schema] : targets.map(\.expectation)
  }

  private mutating func render(in project: Project) throws {
    let target = targets.first
    variables = target?.pinned ?? contract.variables
    func sample(_ variable: VariableSignature) -> Value? {
      variable.type.map { project.samples.input($0, named: variable.name) }
    }
    for variable in target?.variables ?? [] where variable.isRequired && variables[variable.name] == nil {
      variables.append(Value.Member(variable.name, sample(variable) ?? Value(.null)))
    }
    if case .unsupported(let finding) = contract.answer { throw finding }
    guard let reply = contract.reply else { return }
    let (known, added) = (variables, Locked<[Value.Member]>([]))
    rendered = try ReplyRenderer.render(reply, of: contract, configuration: project.configuration) { name in
      if let value = known[name] ?? added.withLock({ $0[name] }) { return value }
      let declared = target?.variables.first { $0.name == name }
      // Where the operation isn't known, neither is the variable's type, so its place in the body takes anything.
      guard let value = declared.flatMap(sample) else { return target?.app == nil ? Value(.variable(name)) : nil }
      added.withLock { $0.append(Value.Member(name, value)) }
      return value
    }
    variables += added.withLock { $0 }
  }

  private mutating func checkBody(against alternatives: [[ContractTargets.Target]], in project: Project) throws {
    guard var body = rendered?.checkableBody else { return }
    if alternatives.count > 1 {
      targets = alternatives[project.bestFit(of: body, among: alternatives.map { $0[0].expectation }).index]
      try render(in: project)
      body = rendered?.checkableBody ?? body
    }
    level = targets.first?.expectation.level ?? .schema
    for expectation in expectations { findings += project.bodyChecker.check(body, against: expectation) }
    if body.root.members == nil { level = .nothing }
    if level != .operation, rendered?.usesVariables == true {
      // In JSON text, a variable of unknown value was left as a string.
      findings.removeAll { $0.code != .unknownField && $0.location?.bytes.starts(with: "\"{{variables.".utf8) == true }
    }
  }
}

extension GraphQLCall {
  /// The call that a contract is written for: the app's operation, else the selector, else the bare name.
  package init(_ checked: CheckedContract) {
    let operations = checked.targets.prefix(1).map(\.operation) + checked.companions
    var names: [Name] = []
    if case .operations(let uses) = checked.contract.selector { names = uses.map(\.name) }
    self.init(
      document: operations.isEmpty || operations.count < names.count ? nil : RequestDocument(operations),
      operationName: operations.first?.name ?? names.first, variables: checked.variables)
  }
}
