import GraphQLContracts
import GraphQLSyntax
import GraphQLTypes

/// `contracts verify`: load, check, replay, drift.
package enum Verifier {
  /// It never throws: a run that can't start is a verification too, so that it can be reported.
  package static func run(_ options: VerifyOptions) -> Verification {
    let stopwatch = Stopwatch()
    var verification: Verification
    do { verification = try verify(options) } catch { verification = Verification(failure: error) }
    verification.seconds = stopwatch.seconds
    return verification
  }

  private static func verify(_ options: VerifyOptions) throws -> Verification {
    let replayer = Replayer()
    defer { replayer.close() }
    let baseline = try options.baseline.map(Baseline.init(path:))
    let workspace = try Workspace(options.inputs)
    let project = workspace.project
    let tolerated = Background {
      let stopwatch = Stopwatch()
      return (faults: workspace.builtSchema.tolerableFaults(), seconds: stopwatch.seconds)
    }
    if Concurrency.width.withLock({ $0 }) == 1 { _ = try tolerated.value() }
    var (verification, stopwatch) = (Verification(), Stopwatch())
    let runner = CaseRunner(
      options: options, project: project, replayer: replayer, drift: try drift(options, project),
      provider: options.provider.map { Provider($0, network: options.inputs.network, project: project) })
    verification.stages = workspace.stages + [("compare schemas", stopwatch.lap())]

    let (contracts, contractCount) = runContracts(of: workspace, with: runner)
    replayer.close()
    verification.stages.append(("check and replay contracts", stopwatch.lap()))
    let running = contracts + runner.runOperations(first: contractCount)
    verification.stages.append(("validate operations", stopwatch.lap()))
    try requireCases(running, contractCount: contractCount, workspace, options)
    let failures = replayer.finish()
    verification.cases = running.concurrentMap(width: runner.provider == nil ? 1 : Provider.concurrency) {
      finish($0, replayFailure: $0.replay.flatMap { failures[$0] }, with: runner)
    }
    verification.stages.append(("await replies", stopwatch.lap()))

    verification.changes = runner.drift?.changes.map(ChangeImpact.init) ?? []
    for result in verification.cases {
      for index in result.changes { verification.changes[index].affects.append(result.name) }
    }
    if options.measuresCoverage {
      verification.coverage = Coverage(
        running.flatMap(\.trials), of: running.compactMap(\.operation), schema: project.schema)
    }
    verification.notes = RunNotes(project: project, drift: runner.drift).notes(
      tolerated: try tolerated.value().faults, verification)
    verification.stages.insert(("validate schema", try tolerated.value().seconds), at: 1)
    try applyBaseline(baseline, to: &verification, options)
    for index in verification.cases.indices { verification.cases[index].decide(isStrict: options.isStrict) }
    return verification
  }

  private static func drift(_ options: VerifyOptions, _ project: Project) throws -> Drift? {
    let configuration = project.configuration
    guard let source = options.against ?? (Files.exists(configuration.lockPath) ? configuration.lockPath : nil) else {
      return nil
    }
    let older = try SchemaSource.comparable(
      source, current: configuration.schemaSources(), lockPath: configuration.lockPath, network: options.inputs.network)
    return Drift(from: older, project: project)
  }

  /// The cases, and how many there are in all shards.
  private static func runContracts(of workspace: Workspace, with runner: CaseRunner) -> (
    [CaseRunner.Running], count: Int
  ) {
    // Shards take turns case by case, so each must first count the cases of every file.
    var (firsts, total) = ([String: Int](), 0)
    for (path, count) in runner.options.shard == nil
      ? [] : workspace.mapContractFiles({ ($0.path, CaseRunner.caseCount(of: $0)) })
    {
      (firsts[path], total) = (total, total + count)
    }
    let done = Locked(0)
    let files = workspace.mapContractFiles { [firsts] file in
      let cases = runner.run(file, first: firsts[file.path] ?? 0)
      done.withLock { done in
        done += 1
        runner.options.progress?(done, workspace.contractFiles.count)
      }
      return (cases: cases, count: CaseRunner.caseCount(of: file))
    }
    return (files.flatMap(\.cases), files.reduce(0) { $0 + $1.count })
  }

  /// A run that checks nothing mustn't pass. Only a shard may be empty.
  private static func requireCases(
    _ running: [CaseRunner.Running], contractCount: Int, _ workspace: Workspace, _ options: VerifyOptions
  ) throws {
    let catalog = workspace.project.catalog
    let hasFindings = running.contains {
      $0.result.findings.hasErrors || (options.isStrict && !$0.result.findings.isEmpty)
    }
    if contractCount == 0, catalog.operations.isEmpty, !hasFindings, !catalog.faultsByFile.contains(where: \.hasErrors)
    {
      throw workspace.nothingToCheck()
    }
    if running.isEmpty, options.shard == nil, let filter = options.filter {
      throw Finding(.nothingToCheck, "no case's name or file contains \(Value(filter).json)", at: nil)
    }
  }

  private static func finish(_ running: CaseRunner.Running, replayFailure: Finding?, with runner: CaseRunner)
    -> CaseResult
  {
    var result = running.result
    var late = replayFailure.map { [$0] } ?? []
    if let (request, location) = running.live, let provider = runner.provider {
      let stopwatch = Stopwatch()
      late += provider.send(request, blaming: location).findings
      result.seconds += stopwatch.seconds
    }
    result.findings += runner.project.configuration.judge(late)
    return result
  }

  private static func applyBaseline(_ given: Baseline?, to verification: inout Verification, _ options: VerifyOptions)
    throws
  {
    var baseline = given
    if let path = options.baselineToWrite {
      let recorded = Baseline(recording: verification.cases, at: path)
      try Files.write(Array(recorded.text.utf8), to: path)
      baseline = recorded
    }
    guard let (excused, gone) = baseline?.excuse(&verification.cases),
      let path = options.baselineToWrite ?? options.baseline
    else { return }
    let isWhole = options.filter == nil && options.shard == nil
    verification.notes.append(
      options.baselineToWrite != nil
        ? "Recorded \(counted(excused, "finding")) in \(path); `--baseline \(path)` now fails only on new ones."
        : "\(path) excuses \(counted(excused, "known finding"))."
          + (gone > 0 && isWhole ? " It lists \(gone) that weren't found; drop them with --write-baseline." : ""))
  }
}
