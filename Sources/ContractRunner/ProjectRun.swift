import ContractBase
import ContractFiles
import ContractLoading
import ContractThreads
import ProjectDoubts
import SwiftModels

/// One project of a run of `verify`, loaded and ready to be checked.
struct ProjectRun {
  let runner: CaseRunner
  /// Whether there is no earlier schema to compare with.
  let hasNoPast: Bool
  /// The schema's own faults, which are looked for while the cases run.
  let schemaFaults: Background<[Finding]>
  let releases: Background<(cases: [CaseResult], notes: [String], faults: [Finding])>
  private let doubtsOfDrift: [Finding]
  private let json: Background<[FileScanner.Entry]>

  var workspace: Workspace { runner.workspace }
  private var options: VerifyOptions { runner.options }

  init(
    _ workspace: Workspace, models: ProjectModels, lock: SchemaSource.Older?, options: VerifyOptions, replayer: Replayer
  ) throws {
    let timings = options.timings
    let project = workspace.project
    schemaFaults = Background(inParallel: !Concurrency.isSerial) {
      timings.measure(.validateSchema, workspace.builtSchema.tolerableFaults)
    }
    releases = Background(
      inParallel: !Concurrency.isSerial && Files.hasEntry(workspace.configuration.allReleasesFolder)
    ) {
      let kept = try ProjectReleases(of: workspace.configuration)
      guard !kept.releases.isEmpty else { return ([], [], kept.faults) }
      let (cases, notes) = try timings.measure(.checkReleases) { try kept.cases(against: project) }
      return (cases, notes, kept.faults)
    }
    let (older, drift) = try timings.measure(.compareSchemas) {
      let older =
        try lock.map(OlderSchema.found)
        ?? OlderSchema(of: project.schema, in: workspace.configuration, inputs: options.inputs)
      return (older, older.older.map { Drift(since: $0, in: workspace, models: models) })
    }
    hasNoPast = if case .none = older { true } else { false }
    let provider = options.provider.map { Provider($0, network: options.inputs.network, project: project) }
    runner = CaseRunner(
      options: options, workspace: workspace, models: models, replayer: replayer, drift: drift, provider: provider)
    doubtsOfDrift = older.doubts
    json = Background(inParallel: !Concurrency.isSerial, workspace.jsonBesideContracts)
  }

  /// Shards take turns across projects, so `first` is the number of its first case in the whole run.
  func checkContracts(first: Int) -> CaseRunner.Share {
    options.timings.measure(.checkContracts) { runner.runContracts(first: first) }
  }

  func checkOperations(first: Int, after contracts: CaseRunner.Share) throws -> CaseRunner.Share {
    let bodies = Set(contracts.bodyPaths)
    let releases = try releases.value()
    var doubts = try workspace.doubts(among: json.value().filter { !bodies.contains($0.path) }) + doubtsOfDrift
    doubts += runner.models.findings + releases.faults
    if let name = workspace.name, workspace.contracts.choice.isAll, options.inputs.paths.isEmpty, contracts.total == 0,
      workspace.project.catalog.operations.isEmpty, releases.cases.isEmpty
    {
      let message = "the project \(name) has no operation or contract, so nothing was checked against its schema"
      doubts.append(
        Finding(.emptyPath, message, at: .line(1, of: workspace.configuration.path ?? name)).waivable(by: .rule))
    }
    return options.timings.measure(.validateOperations) {
      runner.runOperations(first: first, releases: releases.cases, doubts: doubts)
    }
  }
}
