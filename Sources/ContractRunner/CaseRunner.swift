import GraphQLContracts
import GraphQLSyntax
import GraphQLTypes

/// Turns contracts and operations into cases: each is checked, sent on its replay, and compared with the drift.
struct CaseRunner: Sendable {
  /// A case, with what is still to come for it.
  struct Running: Sendable {
    var result: CaseResult
    var replay: Replayer.Ticket?
    var live: (request: Provider.Request, location: Location)?
    var trials: [Coverage.Trial] = []
    var operation: ResolvedOperation?
  }

  let options: VerifyOptions
  let project: Project
  let replayer: Replayer
  let drift: Drift?
  let provider: Provider?

  static func caseCount(of file: ContractFile) -> Int { file.entries.count + (file.faults.isEmpty ? 0 : 1) }

  /// The file's cases, the first of which is number `first` of the run.
  func run(_ file: ContractFile, first: Int) -> [Running] {
    let router = Router(file.entries.compactMap(\.contract))
    var (names, position, work) = (DistinctNames(), 0, [(entry: ContractFile.Entry, position: Int)]())
    for (index, var entry) in file.entries.enumerated() {
      entry.name = names.name(entry.name, in: entry.location.source.path)
      if options.selects(name: entry.name, file: entry.location.source.path, ordinal: first + index) {
        work.append((entry, position))
      }
      if entry.contract != nil { position += 1 }
    }
    let cases = work.concurrentMap(width: work.count > 256 ? nil : 1) { run($0.entry, at: $0.position, in: router) }
    return fileCase(file.path, faults: file.faults, ordinal: first + file.entries.count) + cases
  }

  private func fileCase(_ path: String, faults: [Finding], ordinal: Int) -> [Running] {
    guard !faults.isEmpty, options.selects(name: path, file: path, ordinal: ordinal) else { return [] }
    return [
      Running(
        result: CaseResult(.file, name: path, at: .line(1, of: path), findings: project.configuration.judge(faults)))
    ]
  }

  private func run(_ entry: ContractFile.Entry, at position: Int, in router: Router) -> Running {
    var running = Running(result: CaseResult(.contract, name: entry.name, at: entry.location, findings: entry.faults))
    guard entry.contract != nil else { return running }
    let stopwatch = Stopwatch()
    let checked = CheckedContract(at: position, in: router, project: project)
    running.result.findings = checked.findings
    (running.result.checkedAgainst, running.result.skipReason) = (checked.level, checked.skipReason)
    if let warning = router.unreachability(of: checked, at: position) { running.result.findings.append(warning) }
    // A selector that no server would accept may not even match itself, and has been reported.
    let isSendable = !checked.findings.contains { $0.isError && $0.path == nil && $0.code != .invalidJSON }
    if isSendable, let replay = Replay(checked, at: position, in: router) { running.replay = replayer.start(replay) }
    drift?.apply(to: &running.result, contract: checked)
    // Tracing each place back now, on all cores, also frees the texts that were derived from the file.
    running.result.findings = project.configuration.judge(running.result.findings).map(\.resolved)
    if let provider, checked.skipReason == nil, isSendable {
      let (request, objection) = provider.request(for: checked)
      running.live = request.map { ($0, entry.location) }
      running.result.skipReason = objection.map { "checked, but not sent to the provider: \($0)" }
    }
    if options.measuresCoverage { running.trials = Coverage.trials(of: checked, in: project) }
    running.result.seconds = stopwatch.seconds
    return running
  }

  /// The cases of the app's operations and of their files, the first of which is number `first` of the run.
  func runOperations(first: Int) -> [Running] {
    let catalog = project.catalog
    let unused = Dictionary(
      grouping: project.validator.validate(unused: catalog.unusedFragments, resolve: catalog.fragment)
    ) { $0.location?.path }
    var (ordinal, work) = (first, [(done: [Running], pending: [(name: String, entry: AppOperation)])]())
    for (index, file) in catalog.files.enumerated() {
      let faults = catalog.faultsByFile[index] + (unused[file.path] ?? [])
      work.append((fileCase(file.path, faults: faults, ordinal: ordinal), []))
      if !faults.isEmpty { ordinal += 1 }
      var names = DistinctNames()
      for entry in catalog.operationsByFile[index] {
        let name = names.name(entry.operation.title, in: "")
        if work[work.count - 1].pending.count == 32 { work.append(([], [])) }
        if options.selects(name: name, file: file.path, ordinal: ordinal) {
          work[work.count - 1].pending.append((name, entry))
        }
        ordinal += 1
      }
    }
    return work.concurrentMap { $0.done + $0.pending.map(run) }.flatMap { $0 }
  }

  private func run(name: String, entry: AppOperation) -> Running {
    let stopwatch = Stopwatch()
    var result = CaseResult(
      .operation, name: name, at: entry.operation.definition.location, findings: project.findings(of: entry))
    result.checkedAgainst = .operation
    drift?.apply(to: &result, operation: entry.operation)
    result.findings = project.configuration.judge(result.findings)
    result.seconds = stopwatch.seconds
    return Running(result: result, operation: entry.operation)
  }
}
