import GraphQLSyntax
import GraphQLTypes

/// A contract, type-checked with no request at hand. `verify` and the library both use this.
package struct CheckedContract: Sendable {
  package let contract: Contract
  package private(set) var findings = JudgedFindings()
  package private(set) var level = CheckLevel.nothing
  /// Why it wasn't type-checked, if that was by choice or for want of a feature.
  package private(set) var skipReason: String?
  /// The operations, or the selector, that it answers.
  package private(set) var targets: [Execution] = []
  /// Whether the first target can be sent to a server as it is.
  package private(set) var isWhole = false
  /// The pinned variables, and samples for the others that a request needs.
  package private(set) var variables: [Value.Member] = []
  package private(set) var rendered: RenderedReply?
  /// For a list of names: the other operations that a matching request's document has.
  package private(set) var companions: [ResolvedOperation] = []
  private let rehearsal: Prompt.Rehearsal

  /// Checks the contract at `position`, taking into account those that the router puts ahead of it.
  package init(at position: Int, in router: Router, project: Project, _ rehearsal: Prompt.Rehearsal = .full) {
    self.rehearsal = rehearsal
    let contract = router.contracts[position]
    self.contract = contract
    skipReason = contract.uncheckedReason
    let resolved = ContractTargets(contract, in: project) { router.contract(taking: $0, from: position) != nil }
    targets = resolved.alternatives.first ?? []
    isWhole = resolved.isWhole
    do { try rehearse(choosingAmong: resolved.alternatives, in: project) } catch {
      let fault = Finding(error)
      findings = project.rules.judge([fault])
      if fault.code == .unsupportedFeature { skipReason = fault.message }
    }
    if let unsupported = rendered?.unsupported {
      findings = project.rules.judge([unsupported])
      skipReason = unsupported.message
    }
    if contract.uncheckedReason == nil { check(resolved, in: project) }
    findings += project.rules.judge(
      contract.doubts + (contract.uncheckedReason == nil ? rendered?.missingPartials ?? [] : []))
    if case .queries = contract.selector {
      companions = resolved.alternatives.compactMap(\.first?.operation).filter { $0 !== targets.first?.operation }
    }
    if case .operations(let names) = contract.selector, names.count > 1 {
      companions = names.filter { $0.name != targets.first?.operation.name }.compactMap {
        project.catalog.named($0.name).first?.operation
      }
    }
  }

  /// What the body was checked against.
  package var expectations: [Expectation] {
    level == .nothing ? [] : targets.isEmpty ? [contract.schemaExpectation] : targets.map(\.expectation)
  }

  private mutating func check(_ resolved: ContractTargets, in project: Project) {
    let question: Exchange.Question =
      !targets.isEmpty
      ? .executions(targets) : resolved.mayBeAnyOperation ? .anyOperation(contract.schemaExpectation) : .uncheckable
    let pins = Exchange.Variables.pinned(
      contract.variables, in: contract.location.source, mustBeDeclared: resolved.declaresAllVariables)
    let checked = project.check(Exchange(question, variables: pins, reply: rendered))
    var ofTargets = resolved.findings
    if case .uncheckable = question, ofTargets.hasErrors, let body = rendered?.wire.body {
      ofTargets = ofTargets.reworded { $0.tie(toUnchecked: body) }
    }
    if !contract.conditions.absent.isEmpty, let operation = targets.first?.operation {
      ofTargets += project.rules.judge(
        AnswerFindings.vacuousAbsences(in: contract, for: operation, catalog: project.catalog))
    }
    findings = (ofTargets + checked.request + findings + checked.reply).distinct
    level = checked.level
  }

  /// Makes the reply. For a list of names, it then goes on with the operation that the reply fits best.
  private mutating func rehearse(choosingAmong alternatives: [[Execution]], in project: Project) throws {
    try rehearse(in: project)
    guard alternatives.count > 1, skipReason == nil, let body = rendered?.given ?? rendered?.checkableBodies.first
    else {
      return
    }
    targets =
      alternatives[project.bestFit(of: body, isGiven: rendered?.given != nil, among: alternatives.map { $0[0] })]
    try rehearse(in: project)
  }

  private mutating func rehearse(in project: Project) throws {
    let target = targets.first
    @Sendable func sample(_ variable: VariableSignature) -> Value? {
      variable.type.map { project.samples.input($0, named: variable.name) }
    }
    variables = target?.values ?? contract.variables
    for variable in target?.variables ?? [] where variable.isRequired && variables[variable.name] == nil {
      variables.append(Value.Member(variable.name, sample(variable) ?? Value(.null)))
    }
    let known = Locked(variables)
    let occasion = Prompt.Occasion.rehearsal(target?.operation) { name, path in
      let declared = target?.variables.first { $0.name == name }
      // Where the operation isn't known, neither is the variable's type, so its place in the body takes anything.
      guard var value = known.withLock({ $0[name] }) ?? declared.flatMap(sample) else {
        return target?.app == nil ? Value(.variable(name)) : nil
      }
      if let type = declared?.type {
        value = project.samples.input(value, of: type, reaching: path)
        // A custom scalar may be JSON of any shape.
        if !path.isEmpty, value.members == nil, project.schema[type.name]?.isCustomScalar == true {
          return Value(.variable(name))
        }
      }
      known.withLock { known in
        if let index = known.firstIndex(where: { $0.key == name }) {
          known[index].value = value
        } else {
          known.append(Value.Member(name, value))
        }
      }
      return value
    }
    rendered = try contract.rehearse(on: occasion, in: .project(project), rehearsal)
    variables = known.withLock { $0 }
  }
}

extension Contract {
  /// What its body is checked against if no operation is known. Nothing says which client asks for a reply that was found.
  fileprivate var schemaExpectation: Expectation {
    var expectation = Expectation.schema
    expectation.isSentAsWritten = pairing != nil
    return expectation
  }

  /// The reply, if it can be made with no real request.
  package func rehearse(on occasion: Prompt.Occasion, in setting: Setting, _ rehearsal: Prompt.Rehearsal = .full) throws
    -> RenderedReply?
  {
    if case .ready(let reply) = try producer.reply(to: Prompt(self, on: occasion, in: setting, rehearsal)) {
      reply
    } else {
      nil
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
