import ContractBase
import ContractCore
import ContractEngine
import ContractLoading
import ContractThreads
import ProjectDoubts
import SwiftModels

/// The check of the cases that a run has listed.
extension CaseRunner {
  private var stubbedNames: Set<Name> { namesInSelectors.get { workspace.namesInSelectors } }

  /// Each stage takes the whole batch in turn, so that its code is still in the processor's cache for the next case.
  @Sendable func run(_ batch: ArraySlice<Work>) -> [RunningCase] {
    var cases: [RunningCase] = []
    cases.reserveCapacity(batch.count)
    var contracts: [(index: Int, placed: PlacedEntry, checked: CheckedContract)] = []
    for work in batch {
      let stopwatch = Stopwatch()
      switch work {
      case .file(let path, let faults):
        let findings = project.rules.judge(faults)
        cases.append(RunningCase(result: CaseResult(.file, name: path, at: .line(1, of: path), findings: findings)))
      case .contract(let placed):
        let findings = project.rules.judge(placed.entry.faults)
        let result = CaseResult(.contract, name: placed.entry.name, at: placed.entry.location, findings: findings)
        cases.append(RunningCase(result: result))
        guard placed.entry.contract != nil else { break }
        let checked = CheckedContract(
          at: placed.position, in: placed.router, project: project, pairing: placed.entry.pairing)
        contracts.append((cases.count - 1, placed, checked))
      case .operation(let app, let name): cases.append(run(app, name: name))
      case .model(let model): cases.append(run(model))
      case .release(let result): cases.append(RunningCase(result: result))
      }
      cases[cases.count - 1].result.project = workspace.name
      cases[cases.count - 1].result.seconds = stopwatch.seconds
    }
    let stopwatch = Stopwatch()
    for (index, placed, checked) in contracts { record(checked, of: placed, in: &cases[index]) }
    let replays = contracts.compactMap { index, placed, checked in replay(checked, of: placed).map { (index, $0) } }
    for ((index, _), ticket) in zip(replays, replayer.start(replays.map(\.1))) { cases[index].replay = ticket }
    for (index, placed, checked) in contracts { finish(checked, of: placed, in: &cases[index]) }
    let seconds = stopwatch.seconds
    for (index, _, _) in contracts { cases[index].result.seconds += seconds / Double(contracts.count) }
    return cases
  }

  private func replay(_ checked: CheckedContract, of placed: PlacedEntry) -> Replay? {
    // Its request would have no text, and such a reply is filled in anew from the text of each request.
    if case .fill = checked.contract.reply?.body.content, checked.targets.isEmpty,
      checked.rendered?.dependsOnRequest == true
    {
      return nil
    }
    guard checked.findings.errors(about: .file).isEmpty, let expected = ExpectedReply(checked, in: project) else {
      return nil
    }
    return Replay(checked, at: placed.position, in: placed.router, project: project, expecting: expected)
  }

  private func record(_ checked: CheckedContract, of placed: PlacedEntry, in running: inout RunningCase) {
    running.result.findings = checked.findings
    running.result.checkedAgainst = checked.level
    if checked.contract.origin == .file, checked.pairing == nil {
      running.result.scenario = checked.contract.conditions.scenario
    }
    running.result.skipReason = checked.skipReason
    running.result.pairedWith = checked.pairing?.operation?.operation.title
    running.result.isEditable = checked.objectionToEditing == nil
    running.hidesObjects = checked.pairing?.hidesObjects == true
    if case .handler = checked.contract.source, checked.skipReason == nil {
      running.unknownReply = checked.contract.origin
    }
    running.lacksOperations = checked.level == .schema && checked.pairing == nil && checked.contract.objects == nil
    if let warning = placed.router.unreachability(of: checked, at: placed.position) {
      running.result.findings += project.rules.judge([warning])
    }
    running.hasValidSelector = checked.findings.errors(about: .selector).isEmpty
  }

  private func finish(_ checked: CheckedContract, of placed: PlacedEntry, in running: inout RunningCase) {
    drift?.apply(to: &running.result, contract: checked)
    if checked.contract.origin == .recording, !running.result.findings.isEmpty,
      let operation = checked.targets.first?.operation
    {
      let secrets = ([nil] + (checked.rendered?.checkableBodies ?? [])).map {
        ExchangeSecrets(
          of: operation, variables: checked.contract.variables, headers: placed.entry.secretHeaders, reply: $0,
          in: project)
      }
      running.result.findings = running.result.findings.reworded { finding in
        for each in secrets { finding = each.hiding(in: finding) }
      }
    }
    // Tracing each place back now, on all cores, also frees the texts that were derived from the file.
    running.result.findings = running.result.findings.reworded { $0 = $0.resolved }
    if let provider, checked.skipReason == nil, checked.contract.objects == nil {
      switch provider.request(for: checked) {
      case .success(let request): running.live = LiveRequest(request, blaming: placed.entry.location)
      case .failure(let objection): running.result.skipReason = "checked, but not sent to the provider: \(objection)"
      }
    }
    if options.measuresCoverage { running.trials = Coverage.trials(of: checked, in: project) }
  }

  private func run(_ app: AppOperation, name: String) -> RunningCase {
    var result = CaseResult(
      .operation, name: name, at: app.operation.definition.location, findings: project.findings(of: app))
    result.skipReason = app.uncheckedReason
    guard app.uncheckedReason == nil else { return RunningCase(result: result) }
    result.checkedAgainst = .operation
    if let clash = app.clash, let name = app.operation.name, stubbedNames.contains(name) {
      result.findings += project.rules.judge([clash])
    }
    let family = project.catalog.family(of: app)
    for variant in family.dropFirst() { result.findings += project.findings(of: variant) }
    if family.count > 1 { result.findings = result.findings.reworded { $0 = $0.resolved }.distinct }
    result.findings += project.rules.judge(project.catalog.findings(ofVariablesBeside: app, by: project.validator))
    result.findings = result.findings.reworded(workspace.otherService(of: app))
    drift?.apply(to: &result, operations: family.map(\.operation))
    let source = app.role == .copy ? app.operation.name.flatMap { project.catalog.named($0).first } : app
    if let read = source.flatMap({ models[$0.operation] }) {
      result.models = read.models
      result.findings += project.rules.judge(read.findings)
    }
    return RunningCase(result: result, operation: app.role == .app ? app.operation : nil)
  }

  private func run(_ model: ModelCase) -> RunningCase {
    var result = CaseResult(.model, name: model.name, at: model.location, findings: model.findings)
    result.hidden = model.hidden
    result.checkedAgainst = .operation
    return RunningCase(result: result)
  }

  /// A selector that no server would accept may not even match itself, and fails the case already.
  func add(replayFailure failure: Finding, to running: inout RunningCase) {
    let judged = project.rules.judge([failure])
    if running.hasValidSelector { running.result.findings += judged } else { running.result.hidden += judged }
  }

  /// The case, with what the live server answers.
  func sentToProvider(_ running: RunningCase) -> RunningCase {
    guard let live = running.live, let provider else { return running }
    var running = running
    let stopwatch = Stopwatch()
    running.result.findings += provider.send(live.request, blaming: live.location).findings
    running.result.seconds += stopwatch.seconds
    return running
  }
}
