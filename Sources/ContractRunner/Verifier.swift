import ContractBase
import ContractCore
import ContractFiles
import ContractThreads
import SwiftModels

/// `contracts verify`.
package struct Verifier {
  private let options: VerifyOptions
  private let replayer = Replayer()

  /// It never throws: a run that can't start is a verification too, so that it can be reported.
  package static func run(_ options: VerifyOptions) -> Verification { run(options) { $0 } }

  /// To free all that a large run has read takes a tenth of its time, so that waits until `report` is done.
  package static func run<Output>(_ options: VerifyOptions, then report: (Verification) throws -> Output) rethrows
    -> Output
  {
    let stopwatch = Stopwatch()
    let verifier = Verifier(options: options)
    var verification: Verification
    let finished = Locked<[ProjectCases]>([])
    defer { Background { finished.withLock { $0 = [] } } }
    do { verification = try verifier.verify(leavingIn: finished) } catch {
      verification = Verification(failure: error)
      verification.redact(with: Redactor(options.inputs.network.headers))
    }
    verification.seconds = stopwatch.seconds
    return try report(verification)
  }

  private func verify(leavingIn finished: Locked<[ProjectCases]>) throws -> Verification {
    let runs = try load()
    let configured = runs[0].workspace.configuration.baseline
    // One that is about to be written may be broken, as after a merge.
    let baseline = try (options.baselineToWrite == nil ? options.baseline ?? configured : nil).map(Baseline.init(path:))
    var replayed = try check(runs)
    options.timings.measure(.awaitReplies) {
      let failures = replayer.finish()
      for index in replayed.indices { replayed[index].finish(replayFailures: failures) }
    }
    finished.withLock { $0 = replayed }
    return try report(replayed, excusing: baseline)
  }

  private func load() throws -> [ProjectRun] {
    let inputs = options.inputs
    let configurations = try inputs.configurations()
    // One that can't be read is tried again in its turn, which says why.
    let locks = Background(inParallel: !Concurrency.isSerial) {
      configurations.filter { $0.isInRun && inputs.against == nil && Files.hasEntry($0.lockPath) }.map {
        ($0.lockPath, try? SchemaSource.comparable($0.lockPath, current: [], lockPath: nil, network: inputs.network))
      }
    }
    let workspaces = try inputs.workspaces(of: configurations, scope: inputs.scope, timings: options.timings)
    let models = options.timings.measure(.checkModels) { ProjectModels.of(workspaces) }
    let loaded = try options.timings.measure(.compareSchemas) { Dictionary(try locks.value()) { first, _ in first } }
    return try zip(workspaces, models).map {
      try ProjectRun(
        $0, models: $1, lock: loaded[$0.configuration.lockPath] ?? nil, options: options, replayer: replayer)
    }
  }

  /// Type-checks every case. Each contract's replay starts as soon as it is checked.
  private func check(_ runs: [ProjectRun]) throws -> [ProjectCases] {
    var ordinal = 0
    let contracts = runs.map { run in
      let share = run.checkContracts(first: ordinal)
      ordinal += share.total
      return share
    }
    let checked = try zip(runs, contracts).map { run, contracts in
      let operations = try run.checkOperations(first: ordinal, after: contracts)
      ordinal += operations.total
      return ProjectCases(of: run, contracts: contracts, operations: operations)
    }
    try requireCases(in: checked)
    return checked
  }

  private func report(_ runs: [ProjectCases], excusing baseline: Baseline?) throws -> Verification {
    var verification = Verification()
    verification.cases = Self.cases(of: runs)
    verification.changes = runs.flatMap(\.changes)
    if options.measuresCoverage { verification.coverage = Coverage(joining: runs.map(\.coverage)) }
    verification.notes = try RunNotes.notes(of: runs)
    verification.redact(with: Redactor(options.inputs.network.headers))
    let workspaces = runs.map(\.workspace)
    let isPartial =
      !options.inputs.paths.isEmpty || options.filter != nil || options.shard != nil
      || !options.inputs.projects.isEmpty
    if let output = options.baselineToWrite {
      let configured = workspaces[0].configuration.baseline.map(Files.realPath)
      try verification.record(in: output, isConfigured: configured == Files.realPath(output.path), isPartial: isPartial)
    } else if let baseline, Files.exists(baseline.path) {
      verification.apply(baseline, isPartial: isPartial)
    } else if let baseline {
      verification.offerBaseline(by: options.command + ["--write-baseline", baseline.path])
    }
    for index in verification.cases.indices { verification.cases[index].decide(isStrict: options.isStrict) }
    return verification
  }

  /// Each project that shares a file reports what couldn't be read of it, and that is said once.
  private static func cases(of runs: [ProjectCases]) -> [CaseResult] {
    guard runs.count > 1 else { return runs[0].cases.map(\.result) }
    var said: Set<[String]> = []
    return runs.flatMap { run in
      run.cases.map(\.result).filter { result in
        guard result.kind == .file, result.findings.allSatisfy(\.isAboutUnread) else { return true }
        return said.insert([result.file] + result.findings.map { "\($0.severity) \($0.message)" }).inserted
      }
    }
  }

  /// A run that checks nothing mustn't pass. Only a shard may be empty.
  private func requireCases(in runs: [ProjectCases]) throws {
    guard runs.contains(where: \.hasAnythingToCheck) else { throw FatalFindings(runs.flatMap(\.emptiness).distinct) }
    if let filter = options.filter, !runs.contains(where: \.hasMatch) {
      throw Finding(.nothingToCheck, "no case's name or file contains \(Value(filter).json)", at: nil)
    }
  }
}
