import ContractCore
import GraphQLSyntax

/// One project's part of a run of `verify`.
struct ProjectRun {
  let runner: CaseRunner
  var cases: [RunningCase] = []
  /// How many contracts it has, in all shards.
  private(set) var contractCount = 0
  /// Whether the filter has let any case through, in this shard or another.
  private(set) var hasMatch = false
  /// Whether there is no earlier schema to compare with.
  private(set) var hasNoPast = false
  /// The schema's own faults, which are looked for while the cases run.
  private let schemaFaults: Background<[Finding]>
  private let doubts: Background<[Finding]>

  var workspace: Workspace { runner.workspace }
  private var project: Project { workspace.project }
  private var options: VerifyOptions { runner.options }

  init(_ workspace: Workspace, options: VerifyOptions, replayer: Replayer) throws {
    let timings = options.timings
    let project = workspace.project
    schemaFaults = Background(inParallel: !Concurrency.isSerial) {
      timings.measure(.validateSchema, workspace.builtSchema.tolerableFaults)
    }
    let (older, drift) = try timings.measure(.compareSchemas) {
      let older = try OlderSchema(of: project.schema, in: project.configuration, inputs: options.inputs)
      return (older, older.older.map { Drift(since: $0, in: workspace) })
    }
    if case .none = older { hasNoPast = true }
    let provider = options.provider.map { Provider($0, network: options.inputs.network, project: project) }
    runner = CaseRunner(options: options, workspace: workspace, replayer: replayer, drift: drift, provider: provider)
    doubts = Background(inParallel: !Concurrency.isSerial) { workspace.doubts() + older.doubts }
  }

  /// Shards take turns across projects, so `ordinal` is the number of the next case of the whole run.
  mutating func checkContracts(from ordinal: inout Int) {
    let share = options.timings.measure(.checkContracts) { runner.runContracts(first: ordinal) }
    contractCount = share.total
    add(share, advancing: &ordinal)
  }

  mutating func checkOperations(from ordinal: inout Int) throws {
    var doubts = try doubts.value()
    if let name = workspace.name, workspace.contracts.choice.isAll, options.inputs.paths.isEmpty, contractCount == 0,
      project.catalog.operations.isEmpty
    {
      let message = "the project \(name) has no operation or contract, so nothing was checked against its schema"
      doubts.append(
        Finding(.emptyPath, message, at: .line(1, of: project.configuration.path ?? name)).waivable(by: .rule))
    }
    let share = options.timings.measure(.validateOperations) { runner.runOperations(first: ordinal, doubts: doubts) }
    add(share, advancing: &ordinal)
  }

  private mutating func add(_ share: CaseRunner.Share, advancing ordinal: inout Int) {
    cases.reserveCapacity(
      share.cases.reduce(cases.count + (cases.isEmpty ? project.catalog.operations.count : 0)) { $0 + $1.count })
    for run in share.cases { cases += run }
    ordinal += share.total
    hasMatch = hasMatch || share.hasMatch
  }

  /// Whether it has a contract, an operation, or a file with something to report.
  var hasAnythingToCheck: Bool {
    let files = workspace.chosenOperationFiles
    guard contractCount == 0, files.allSatisfy(\.operations.isEmpty) else { return true }
    let findings = cases.flatMap(\.result.findings).filter { $0.topic != .project }
    if findings.contains(where: { $0.isError || options.isStrict }) { return true }
    if project.rules.judge(files.flatMap(\.faults)).hasErrors { return true }
    // Part of a project may be only fragments, whose findings are a case in the whole run too.
    let isPart = !workspace.contracts.choice.isAll && !project.catalog.operations.isEmpty && !files.isEmpty
    return isPart && (!findings.isEmpty || options.shard != nil || files.contains { !$0.faults.isEmpty })
  }

  /// Why a run that has nothing to check can't go on, and what may be the cause.
  var emptiness: [Finding] {
    [workspace.nothingToCheck()] + workspace.doubts().filter { $0.code == .unreadEntry } + workspace.unreadSources
  }

  /// Adds a failing case, if there is a provider and no shard has anything to send it.
  mutating func requireUseOfProvider() {
    guard let provider = runner.provider, cases.allSatisfy({ $0.live == nil }) else { return }
    if options.shard != nil {
      let sendable = workspace.mapContracts { $0.skipReason == nil && (try? provider.request(for: $0).get()) != nil }
      guard !sendable.outputs.contains(true) else { return }
    }
    let message =
      "no contract could be sent to \(provider.name), so the server wasn't checked; each skipped case says why"
    let findings = project.rules.judge([Finding(.providerUnused, message, at: nil)])
    var result = CaseResult(.file, name: provider.name, at: .line(1, of: "--provider"), findings: findings)
    result.project = workspace.name
    cases.append(RunningCase(result: result))
  }

  /// Adds what the replays found, and asks the live server if there is one.
  mutating func finish(replayFailures: [Replayer.Ticket: Finding]) {
    for index in cases.indices {
      if let failure = cases[index].replay.flatMap({ replayFailures[$0] }) {
        runner.add(replayFailure: failure, to: &cases[index])
      }
    }
    guard runner.provider != nil else { return }
    cases = cases.concurrentMap(width: Provider.concurrency) { [runner] in runner.sentToProvider($0) }
  }

  /// The schema's changes, each with the cases that it touches.
  var changes: [ChangeImpact] {
    var changes = runner.drift?.changes.map(ChangeImpact.init) ?? []
    for index in changes.indices { changes[index].project = workspace.name }
    for result in cases.lazy.map(\.result) where !changes.isEmpty {
      for index in result.changes { changes[index].affects.append(result.name) }
    }
    return changes
  }

  var coverage: Coverage { Coverage(cases.flatMap(\.trials), of: cases.compactMap(\.operation), in: project) }

  /// `scalars` are the custom scalars of all the run's schemas.
  func notes(scalars: [Name]) throws -> [String] {
    RunNotes(run: self, scalars: scalars).notes(tolerated: try schemaFaults.value())
  }
}
