import ContractBase
import ContractCore
import ContractEngine
import ContractLoading
import ContractThreads
import GraphQLSyntax
import ProjectDoubts
import SwiftModels

/// A case, with what is still to come for it.
struct RunningCase: Sendable {
  var result: CaseResult
  var replay: Replayer.Ticket?
  var hasValidSelector = true
  /// Whether it names an operation in a project that has none.
  var lacksOperations = false
  var hidesObjects = false
  /// Where it comes from, if only its request could be read.
  var unknownReply: Contract.Origin?
  /// What it will send to the provider, and where the reply's findings go.
  var live: LiveRequest?
  var trials: [Coverage.Trial] = []
  var operation: ResolvedOperation?
}

/// A class, since few cases have one and a run has many cases.
final class LiveRequest: Sendable {
  let request: Provider.Request
  let location: Location

  init(_ request: Provider.Request, blaming location: Location) {
    self.request = request
    self.location = location
  }
}

/// Turns contracts and operations into cases: each is checked, sent on its replay, and compared with the drift.
struct CaseRunner: Sendable {
  /// The cases of this run, and how many there are in all shards.
  struct Share: Sendable {
    /// In the batches that they were checked in.
    let cases: [[RunningCase]]
    let total: Int
    /// Whether the filter has let any case through, in this shard or another.
    let hasMatch: Bool
    /// The paths of the files that its contracts send as bodies.
    var bodyPaths: [String] = []
  }

  /// Counts cases off in order, and keeps those of this run.
  private struct Selection {
    let options: VerifyOptions
    /// The next case's number in the whole run.
    var ordinal: Int
    var work: [Work] = []
    var hasMatch = false

    mutating func offer(_ item: Work, name: String, file: String) {
      guard options.passesFilter(name: name, file: file) else {
        ordinal += 1
        return
      }
      hasMatch = true
      offerUnfiltered(item)
    }

    mutating func offer(_ faults: [Finding], ofFile path: String) {
      if !faults.isEmpty { offer(.file(path: path, faults: faults), name: path, file: path) }
    }

    mutating func offerUnfiltered(_ item: Work) {
      if options.takesTurn(at: ordinal) { work.append(item) }
      ordinal += 1
    }
  }

  /// An entry of a file, with its place among that file's contracts.
  private final class PlacedEntry: Sendable {
    let entry: ContractFile.Entry
    let position: Int
    let router: Router

    init(_ entry: ContractFile.Entry, at position: Int, in router: Router) {
      self.entry = entry
      self.position = position
      self.router = router
    }
  }

  /// A case that is yet to be checked.
  private enum Work: Sendable {
    case file(path: String, faults: [Finding])
    case contract(PlacedEntry)
    case operation(AppOperation, name: String)
    case model(ModelCase)
    case release(CaseResult)
  }

  private static var batchSize: Int { 32 }

  let options: VerifyOptions
  let workspace: Workspace
  let models: ProjectModels
  let replayer: Replayer
  let drift: Drift?
  let provider: Provider?
  private let namesInSelectors = Once<Set<Name>>()

  private var project: Project { workspace.project }
  private var stubbedNames: Set<Name> { namesInSelectors.get { workspace.namesInSelectors } }

  // MARK: Listing

  /// The first is number `first` of the whole.
  func runContracts(first: Int) -> Share {
    let firsts = options.shard == nil ? [:] : firstOrdinals(from: first)
    let done = Locked(0)
    let files = workspace.contracts.map(in: .project(project), withEveryContractFile: true) { file in
      let selection = select(from: file, first: firsts[file.path] ?? 0)
      let cases = selection.work.chunks(of: Self.batchSize).concurrentMap(
        width: selection.work.count > 256 ? nil : 1, run)
      done.withLock { done in
        done += 1
        options.progress?(done, workspace.contracts.fileCount)
      }
      return (
        share: Share(cases: cases, total: file.caseCount, hasMatch: selection.hasMatch, bodyPaths: file.bodyPaths),
        sketch: HiddenContracts.Sketch(file)
      )
    }
    var cases = files.flatMap(\.share.cases)
    add(HiddenContracts.warnings(among: files.map(\.sketch), in: workspace), to: &cases)
    return Share(
      cases: cases, total: files.reduce(0) { $0 + $1.share.total }, hasMatch: files.contains(where: \.share.hasMatch),
      bodyPaths: files.flatMap(\.share.bodyPaths))
  }

  /// Gives each warning to the case at its place, unless a contract of the same file hides that one already.
  private func add(_ warnings: [Finding], to cases: inout [[RunningCase]]) {
    guard !warnings.isEmpty else { return }
    let byPlace = Dictionary(grouping: warnings.map(\.resolved)) { $0.location?.description }
    for run in cases.indices {
      for (index, result) in cases[run].map(\.result).enumerated()
      where result.kind == .contract && !result.findings.contains(where: { $0.code == .unreachableContract }) {
        let place = "\(result.file):\(result.position.line):\(result.position.column)"
        cases[run][index].result.findings += project.rules.judge(Array(byPlace[place]?.prefix(1) ?? []))
      }
    }
  }

  /// Shards take turns case by case, so each must first count the cases of every file.
  private func firstOrdinals(from first: Int) -> [String: Int] {
    var firsts: [String: Int] = [:]
    var total = first
    for file in workspace.contracts.map(in: .project(project), { (path: $0.path, count: $0.caseCount) }) {
      firsts[file.path] = total
      total += file.count
    }
    return firsts
  }

  /// The file's cases that belong to this run. Its first is number `first` of the whole.
  private func select(from file: ContractFile, first: Int) -> Selection {
    let router = Router(file.contracts)
    var names = DistinctNames()
    var selection = Selection(options: options, ordinal: first)
    var position = 0
    for var entry in file.entries {
      let path = entry.location.source.path
      entry.name = names.name(entry.name, in: path)
      if entry.isChosen {
        selection.offer(.contract(PlacedEntry(entry, at: position, in: router)), name: entry.name, file: path)
      }
      if entry.contract != nil { position += 1 }
    }
    // The file's own case is counted last, and shown first.
    let contractCount = selection.work.count
    selection.offer(file.faults, ofFile: file.path)
    if selection.work.count > contractCount { selection.work.insert(selection.work.removeLast(), at: 0) }
    return selection
  }

  /// The cases of the app's operations, of their files and models, of `releases` and of `doubts`. The first is number
  /// `first` of the whole.
  func runOperations(first: Int, releases: [CaseResult], doubts: [Finding]) -> Share {
    let unused = Dictionary(grouping: project.catalog.findingsOfUnusedFragments(by: project.validator)) {
      $0.location?.source.path
    }
    var selection = Selection(options: options, ordinal: first)
    for file in workspace.chosenOperationFiles {
      selection.offer(file.faults + (unused[file.path] ?? []), ofFile: file.path)
      var names = DistinctNames()
      for app in file.operations where app.role != .variant && !isCheckedWithItsSource(app) {
        let name = names.name(app.operation.title, in: "")
        selection.offer(.operation(app, name: name), name: name, file: file.path)
      }
    }
    var modelNames = DistinctNames()
    for var model in models.cases(chosenBy: workspace.contracts.choice) {
      model.name = modelNames.name(model.name, in: model.location.path)
      selection.offer(.model(model), name: model.name, file: model.location.path)
    }
    for result in releases { selection.offer(.release(result), name: result.name, file: result.file) }
    // No filter hides these, since any case may rest on what they are about.
    for (path, faults) in Dictionary(grouping: doubts, by: { $0.location?.path ?? "" }).sorted(by: { $0.key < $1.key })
    {
      selection.offerUnfiltered(.file(path: path, faults: faults))
    }
    let cases = selection.work.chunks(of: Self.batchSize).concurrentMap(run)
    return Share(cases: cases, total: selection.ordinal - first, hasMatch: selection.hasMatch)
  }

  /// An operation and the code that is generated from its `.graphql` file are one case.
  private func isCheckedWithItsSource(_ app: AppOperation) -> Bool {
    guard app.role == .copy, let name = app.operation.name else { return false }
    return project.catalog.named(name).contains {
      !$0.text.isGenerated && workspace.contracts.choice.includes($0.place.file)
    }
  }

  // MARK: Checking

  /// Each stage takes the whole batch in turn, so that its code is still in the processor's cache for the next case.
  @Sendable private func run(_ batch: ArraySlice<Work>) -> [RunningCase] {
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
    if let provider, checked.skipReason == nil {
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

extension ContractFile {
  fileprivate var caseCount: Int { entries.count(where: \.isChosen) + (faults.isEmpty ? 0 : 1) }
}
