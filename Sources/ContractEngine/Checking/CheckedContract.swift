import ContractBase
import ContractCore
import ContractFiles
import ContractReplies
import GraphQLSyntax
import GraphQLTypes

/// A contract, type-checked with no request at hand. `verify` and the library both use this.
package final class CheckedContract {
  package let contract: Contract
  /// For a reply that was found with no selector: what it was taken to answer.
  package let pairing: Pairing?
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
  private var exceedsSelector = false
  private let dryRunMode: RenderContext.DryRunMode

  /// Checks the contract at `position`, taking into account those that the router puts ahead of it.
  package init(
    at position: Int, in router: Router, project: Project, pairing: Pairing? = nil,
    _ dryRunMode: RenderContext.DryRunMode = .full
  ) {
    self.pairing = pairing
    self.dryRunMode = dryRunMode
    let contract = router.contracts[position]
    self.contract = contract
    skipReason = contract.uncheckedReason
    guard contract.objects == nil else {
      findings = project.findings(ofObjectsIn: contract)
      if skipReason == nil { level = .schema }
      return
    }
    let resolved = ContractTargets(contract, pairing: pairing, in: project) {
      router.contract(taking: $0, from: position) != nil
    }
    targets = resolved.alternatives.first ?? []
    isWhole = resolved.isWhole
    do { try dryRun(choosingAmong: resolved.alternatives, in: project) } catch {
      add(Finding(error), in: project)
    }
    if let unsupported = rendered?.unsupported { add(unsupported.awaitingRequest, in: project) }
    if contract.uncheckedReason == nil { check(resolved, in: project) }
    findings += project.rules.judge(
      contract.doubts + (contract.uncheckedReason == nil ? rendered?.missingPartials ?? [] : []))
    if !findings.isEmpty {
      // A stub that will get real requests checks each as it comes.
      findings = findings.keeping { dryRunMode == .full || !$0.awaitsRequest }.reworded {
        $0 = $0.waivable(by: waiver(under: project.settings))
      }
    }
    if case .queries = contract.selector {
      companions = resolved.alternatives.compactMap(\.first?.operation).filter { $0 !== targets.first?.operation }
    }
    if case .operations(let names) = contract.selector, names.count > 1 {
      companions = names.filter { $0.name != targets.first?.operation.name }.compactMap {
        project.catalog.named($0.name).first?.operation
      }
    }
  }

  /// Whether it has fields that only its body or its objects show, and no target selects.
  package var hasOwnFields: Bool { level == .schema || exceedsSelector }

  /// What the body was checked against.
  package var expectations: [Expectation] {
    level == .nothing ? [] : targets.isEmpty ? [schemaExpectation] : targets.map(\.expectation)
  }

  /// What its body is checked against if no operation is known. Nothing says which client asks for a reply that was found.
  private var schemaExpectation: Expectation {
    var expectation = Expectation.schema
    expectation.isSentAsWritten = pairing != nil
    return expectation
  }

  /// How the user says that it needn't be checked.
  private func waiver(under settings: Settings) -> Waiver {
    if contract.origin == .recording || pairing?.form == .fixture {
      return settings.waiver(ofFixture: contract.location.path)
    }
    return pairing != nil
      ? .comment : contract.origin == .endpoint || contract.origin == .source ? .argument : .contractKey
  }

  /// Why `fix` leaves its body as it is, if that is for how the body is written.
  package var objectionToEditing: String? {
    if contract.origin == .recording { return "this is a recording; record it again" }
    if contract.objects != nil { return "fix edits replies, and these are objects" }
    let isText = if case .found = contract.reply?.body.content { true } else { false }
    if pairing?.form == .dictionary || (contract.origin == .source && !isText) {
      return "fix edits JSON text, and this is a dictionary"
    }
    return pairing?.isMostlyExplained == false ? "no operation selects most of this body, so it may be another's" : nil
  }

  /// Takes a fault that kept the reply from being made.
  private func add(_ fault: Finding, in project: Project) {
    let isUnsupported = fault.code == .unsupportedFeature
    if isUnsupported, contract.uncheckedReason != nil { return }
    findings = project.rules.judge([fault])
    if isUnsupported { skipReason = fault.message }
  }

  private func check(_ resolved: ContractTargets, in project: Project) {
    let question: Exchange.Question =
      !targets.isEmpty
      ? .executions(targets) : resolved.mayBeAnyOperation ? .anyOperation(schemaExpectation) : .uncheckable
    let pins = Exchange.Variables.pinned(
      contract.variables, in: contract.location.source, mustBeDeclared: resolved.declaresAllVariables)
    var checked = project.check(Exchange(question, variables: pins, reply: rendered))
    if rendered?.hasOpenSections == true { checkSkippedSections(for: question, in: project, beside: &checked) }
    if contract.isScripted, rendered != nil, targets.count > 1 { checked.reply = findingsOfEachRun(in: project) }
    var ofTargets = resolved.findings
    if case .uncheckable = question, ofTargets.hasErrors, let body = rendered?.wire.body {
      ofTargets = ofTargets.reworded { $0.tie(toUnchecked: body) }
    }
    if !contract.conditions.absent.isEmpty, let operation = targets.first?.operation {
      ofTargets += project.rules.judge(
        contract.vacuousAbsences(for: operation, catalog: project.catalog))
    }
    findings = (ofTargets + checked.request + findings + checked.reply).distinct
    level = checked.level
    exceedsSelector = checked.exceedsSelector
  }

  /// Sections that are never all entered, or never all skipped, may give no JSON that way, and then that way isn't checked.
  private func checkSkippedSections(
    for question: Exchange.Question, in project: Project, beside entered: inout ExchangeFindings
  ) {
    guard let reply = try? reply(to: targets.first, in: project, .skippingOpenSections) else { return }
    var skipped = project.check(Exchange(question, reply: reply))
    func noted(_ findings: JudgedFindings, _ way: String, isExcused: Bool) -> JudgedFindings {
      let note = "that is with the sections that rest on the request or the cache \(way)"
      guard isExcused, let fault = findings.first else {
        return findings.reworded { $0.notes.append(Finding.Note(note, at: nil)) }
      }
      return project.rules.judge([
        Finding(.uncheckedBody, "\(fault.message); \(note)", at: fault.location).awaitingRequest
      ])
    }
    let hasFaults = (entered: rendered?.syntaxFault != nil, skipped: reply.syntaxFault != nil)
    let shared = Set(entered.reply.map(\.message)).intersection(skipped.reply.map(\.message))
    skipped.reply = skipped.reply.keeping { !shared.contains($0.message) }
    entered.reply =
      entered.reply.keeping { shared.contains($0.message) }
      + noted(
        entered.reply.keeping { !shared.contains($0.message) }, "entered",
        isExcused: hasFaults.entered && !hasFaults.skipped)
      + noted(skipped.reply, "skipped", isExcused: hasFaults.skipped && !hasFaults.entered)
    if hasFaults.entered { entered.level = skipped.level }
  }

  /// A script may answer each of its operations in another way.
  private func findingsOfEachRun(in project: Project) -> JudgedFindings {
    targets.enumerated().reduce(into: JudgedFindings()) { findings, run in
      do {
        let reply = try run.offset == 0 ? rendered : reply(to: run.element, in: project, dryRunMode)
        findings += project.check(Exchange(.executions([run.element]), reply: reply)).reply
      } catch {
        findings += project.rules.judge([Finding(error)])
      }
    }
  }

  /// Makes the reply. For a list of names, it then goes on with the operation that the reply fits best.
  private func dryRun(choosingAmong alternatives: [[Execution]], in project: Project) throws {
    try dryRun(in: project)
    guard alternatives.count > 1, skipReason == nil, let body = rendered?.given ?? rendered?.checkableBodies.first
    else {
      return
    }
    targets =
      alternatives[project.bestFit(of: body, isGiven: rendered?.given != nil, among: alternatives.map { $0[0] })]
    try dryRun(in: project)
  }

  private func dryRun(in project: Project) throws {
    let stand = StandInRequest(for: targets.first, of: contract, in: project)
    defer { variables = stand.variables }
    rendered = try contract.dryRun(for: stand.purpose, in: .project(project), dryRunMode)
  }

  private func reply(to target: Execution?, in project: Project, _ dryRunMode: RenderContext.DryRunMode) throws
    -> RenderedReply?
  {
    try contract.dryRun(
      for: StandInRequest(for: target, of: contract, in: project).purpose, in: .project(project), dryRunMode)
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
