import ContractCore
import GraphQLSyntax

/// `contracts verify`.
package struct Verifier {
  /// All that is read before the first case.
  private struct Loaded {
    let workspace: Workspace
    let baseline: Baseline?
    let runner: CaseRunner
    /// The schema's own faults, which are looked for while the cases run.
    let schemaFaults: Background<[Finding]>
    let doubts: Background<[Finding]>
  }

  private let options: VerifyOptions
  private let replayer = Replayer()

  /// It never throws: a run that can't start is a verification too, so that it can be reported.
  package static func run(_ options: VerifyOptions) -> Verification {
    let stopwatch = Stopwatch()
    let verifier = Verifier(options: options)
    defer { verifier.replayer.close() }
    var verification: Verification
    do { verification = try verifier.verify() } catch {
      verification = Verification(failure: error)
      verification.redact(with: Redactor(options.inputs.network.headers))
    }
    verification.seconds = stopwatch.seconds
    return verification
  }

  private func verify() throws -> Verification {
    let loaded = try load()
    let checked = try check(loaded)
    let replayed = replay(checked, with: loaded.runner)
    let changes = drift(in: replayed, with: loaded.runner)
    return try report(replayed, changes: changes, of: loaded)
  }

  private func load() throws -> Loaded {
    let timings = options.timings
    let baseline = try options.baseline.map(Baseline.init(path:))
    let workspace = try options.inputs.workspace(timings: timings)
    let project = workspace.project
    let schemaFaults = Background(inParallel: !Concurrency.isSerial) {
      timings.measure(.validateSchema, workspace.builtSchema.tolerableFaults)
    }
    let drift = try timings.measure(.compareSchemas) {
      try Drift(against: options.against, in: project, network: options.inputs.network)
    }
    let provider = options.provider.map { Provider($0, network: options.inputs.network, project: project) }
    let runner = CaseRunner(
      options: options, workspace: workspace, replayer: replayer, drift: drift, provider: provider)
    return Loaded(
      workspace: workspace, baseline: baseline, runner: runner, schemaFaults: schemaFaults,
      doubts: Background(inParallel: !Concurrency.isSerial) { workspace.doubts() + (drift?.older.doubts ?? []) })
  }

  /// Type-checks every case. Each contract's replay starts as soon as it is checked.
  private func check(_ loaded: Loaded) throws -> [RunningCase] {
    let contracts = options.timings.measure(.checkContracts, loaded.runner.runContracts)
    replayer.close()
    let doubts = try loaded.doubts.value()
    let operations = options.timings.measure(.validateOperations) {
      loaded.runner.runOperations(first: contracts.total, doubts: doubts)
    }
    let cases = contracts.cases + operations
    try requireCases(cases, contractCount: contracts.total, in: loaded)
    return cases + unusedProvider(among: cases, in: loaded)
  }

  /// Waits for the replays, and asks the live server if there is one.
  private func replay(_ cases: [RunningCase], with runner: CaseRunner) -> [RunningCase] {
    options.timings.measure(.awaitReplies) {
      let failures = replayer.finish()
      return cases.concurrentMap(width: runner.provider == nil ? 1 : Provider.concurrency) {
        runner.finish($0, replayFailures: failures)
      }
    }
  }

  /// The schema's changes, each with the cases that it touches.
  private func drift(in cases: [RunningCase], with runner: CaseRunner) -> [ChangeImpact] {
    var changes = runner.drift?.changes.map(ChangeImpact.init) ?? []
    for result in cases.lazy.map(\.result) {
      for index in result.changes { changes[index].affects.append(result.name) }
    }
    return changes
  }

  private func report(_ cases: [RunningCase], changes: [ChangeImpact], of loaded: Loaded) throws -> Verification {
    let project = loaded.workspace.project
    var verification = Verification()
    verification.cases = cases.map(\.result)
    verification.changes = changes
    if options.measuresCoverage {
      verification.coverage = Coverage(
        cases.flatMap(\.trials), of: cases.compactMap(\.operation), schema: project.schema)
    }
    verification.notes = RunNotes(project: project, drift: loaded.runner.drift).notes(
      tolerated: try loaded.schemaFaults.value(), verification)
    verification.redact(with: Redactor(options.inputs.network.headers))
    let isPartial = !loaded.workspace.contracts.choice.isAll || options.filter != nil || options.shard != nil
    if options.readsWholeProject {
      for workspace in [isPartial ? loaded.workspace : nil, options.inputs.project(beside: loaded.workspace)] {
        _ = workspace?.mapContracts(includingUnchosen: true) { _, _ in }
      }
    }
    if let output = options.baselineToWrite {
      try verification.record(in: output, isPartial: isPartial)
    } else if let baseline = loaded.baseline, let path = options.baseline {
      verification.apply(baseline, named: path, isPartial: isPartial)
    }
    for index in verification.cases.indices { verification.cases[index].decide(isStrict: options.isStrict) }
    return verification
  }

  /// A run that checks nothing mustn't pass. Only a shard may be empty.
  private func requireCases(_ cases: [RunningCase], contractCount: Int, in loaded: Loaded) throws {
    let workspace = loaded.workspace
    if contractCount == 0, !hasMoreThanContracts(cases, in: workspace) {
      throw FatalFindings([workspace.nothingToCheck()] + workspace.doubts().filter { $0.code == .unreadEntry })
    }
    if let filter = options.filter, !loaded.runner.hasMatch.withLock({ $0 }) {
      throw Finding(.nothingToCheck, "no case's name or file contains \(Value(filter).json)", at: nil)
    }
  }

  /// Whether the run has an operation, or a file with something to report.
  private func hasMoreThanContracts(_ cases: [RunningCase], in workspace: Workspace) -> Bool {
    let files = workspace.chosenOperationFiles
    guard files.allSatisfy(\.operations.isEmpty) else { return true }
    let findings = cases.flatMap(\.result.findings).filter { $0.topic != .project }
    if findings.contains(where: { $0.isError || options.isStrict }) { return true }
    if workspace.project.rules.judge(files.flatMap(\.faults)).hasErrors { return true }
    // Part of a project may be only fragments, whose findings are a case in the whole run too.
    let isPart = !workspace.contracts.choice.isAll && !workspace.project.catalog.operations.isEmpty && !files.isEmpty
    return isPart && (!findings.isEmpty || options.shard != nil)
  }

  /// A failing case, if there is a provider and no shard has anything to send it.
  private func unusedProvider(among cases: [RunningCase], in loaded: Loaded) -> [RunningCase] {
    guard let provider = loaded.runner.provider, cases.allSatisfy({ $0.live == nil }) else { return [] }
    if options.shard != nil {
      let sendable = loaded.workspace.mapContracts {
        $0.skipReason == nil && (try? provider.request(for: $0).get()) != nil
      }
      guard !sendable.outputs.contains(true) else { return [] }
    }
    let message =
      "no contract could be sent to \(provider.name), so the server wasn't checked; each skipped case says why"
    let place = Location.line(1, of: "--provider")
    let findings = loaded.workspace.project.rules.judge([Finding(.providerUnused, message, at: nil)])
    return [RunningCase(result: CaseResult(.file, name: provider.name, at: place, findings: findings))]
  }
}
