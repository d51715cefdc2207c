import ContractBase
import ContractCore
import ContractLoading
import ContractThreads
import ProjectDoubts

/// The cases of one project of a run of `verify`, once they are type-checked.
struct ProjectCases {
  let run: ProjectRun
  /// They stay in the batches that they were checked in, since one array of them all would double their memory.
  private var batches: [[RunningCase]]
  /// Whether the filter has let any case through, in this shard or another.
  let hasMatch: Bool
  /// How many contracts it has, in all shards.
  private let contractCount: Int

  var cases: some Collection<RunningCase> { batches.joined() }
  var workspace: Workspace { run.workspace }
  private var runner: CaseRunner { run.runner }
  private var project: Project { workspace.project }
  private var options: VerifyOptions { runner.options }

  init(of run: ProjectRun, contracts: CaseRunner.Share, operations: CaseRunner.Share) {
    self.run = run
    batches = contracts.cases + operations.cases
    hasMatch = contracts.hasMatch || operations.hasMatch
    contractCount = contracts.total
  }

  /// Whether it has a contract, an operation, or a file with something to report.
  var hasAnythingToCheck: Bool {
    let files = workspace.chosenOperationFiles
    // The server's team has only releases. An app's configuration says where its operations are, and they must be there.
    if (try? run.releases.value().cases.isEmpty) == false, workspace.namesNoPaths { return true }
    guard contractCount == 0, files.allSatisfy(\.operations.isEmpty),
      runner.models.cases(chosenBy: workspace.contracts.choice).isEmpty
    else { return true }
    let findings = cases.flatMap(\.result.findings).filter { $0.topic != .project }
    if findings.contains(where: { $0.isError || options.isStrict }) { return true }
    if project.rules.judge(files.flatMap(\.faults)).hasErrors { return true }
    // Part of a project may be only fragments, whose findings are a case in the whole run too.
    let isPart = !workspace.contracts.choice.isAll && !project.catalog.operations.isEmpty && !files.isEmpty
    return isPart && (!findings.isEmpty || options.shard != nil || files.contains { !$0.faults.isEmpty })
  }

  /// Why a run that has nothing to check can't go on, and what may be the cause.
  var emptiness: [Finding] {
    (workspace.unseenBuilders.isEmpty ? [workspace.nothingToCheck()] : [])
      + workspace.doubts().filter { $0.code == .unreadEntry } + workspace.unreadSources
  }

  /// A failing case, if there is a provider and no shard has anything to send it.
  private var unusedProvider: RunningCase? {
    guard let provider = runner.provider, cases.allSatisfy({ $0.live == nil }) else { return nil }
    if options.shard != nil {
      let sendable = workspace.mapContracts { $0.skipReason == nil && (try? provider.request(for: $0).get()) != nil }
      guard !sendable.outputs.contains(true) else { return nil }
    }
    let message =
      "no contract could be sent to \(provider.name), so the server wasn't checked; each skipped case says why"
    let findings = project.rules.judge([Finding(.providerUnused, message, at: nil)])
    var result = CaseResult(.file, name: provider.name, at: .line(1, of: "--provider"), findings: findings)
    result.project = workspace.name
    return RunningCase(result: result)
  }

  /// Adds what the replays found, and what the live server says if there is one.
  mutating func finish(replayFailures: [Replayer.Ticket: Finding]) {
    let runner = runner
    for batch in batches.indices where !replayFailures.isEmpty {
      for index in batches[batch].indices {
        guard let failure = batches[batch][index].replay.flatMap({ replayFailures[$0] }) else { continue }
        runner.add(replayFailure: failure, to: &batches[batch][index])
      }
    }
    guard runner.provider != nil else { return }
    let unused = unusedProvider
    batches = [Array(cases).concurrentMap(width: Provider.concurrency) { runner.sentToProvider($0) }]
    if let unused { batches.append([unused]) }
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

  var coverage: Coverage {
    Coverage(cases.flatMap(\.trials), of: cases.compactMap(\.operation), in: project, models: runner.models)
  }

  /// `scalars` are the custom scalars of all the run's schemas.
  func notes(scalars: [Name]) throws -> [String] {
    RunNotes(checked: self, scalars: scalars).notes(tolerated: try run.schemaFaults.value())
      + (try run.releases.value().notes)
  }
}
