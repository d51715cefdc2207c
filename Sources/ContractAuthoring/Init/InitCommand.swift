import ContractBase
import ContractCore
import ContractFiles
import ContractLoading
import ContractRunner
import SwiftModels

/// `contracts init`: a configuration for an app as it is.
package struct InitCommand {
  private let inputs: Inputs
  private let path: String
  private let survey: ProjectSurvey
  private var outcome = AuthoringOutcome()

  private var folder: String { FilePath.folder(of: FilePath.shortened(path)) }

  package static func run(_ inputs: Inputs, writingContracts: Bool) throws -> AuthoringOutcome {
    let path =
      inputs.configurationPath ?? Configuration.defaultNames.first(where: Files.exists) ?? Configuration.defaultPath
    let survey = try surveyOfApp(configuredIn: FilePath.folder(of: FilePath.shortened(path)))
    var command = InitCommand(inputs: inputs, path: path, survey: survey)
    if Files.exists(path) {
      try command.review(writingContracts: writingContracts)
    } else if survey.isOccupied || !(inputs.schema + inputs.operations + inputs.sources + inputs.fixtures).isEmpty {
      try command.configure(writingContracts: writingContracts)
    } else {
      command.outcome.lines = try StarterProject.write(configuration: path)
      try command.lock()
      command.outcome.lines.append("Next: contracts verify")
    }
    return command.outcome
  }

  /// A configuration may be kept apart from the app that it is for.
  private static func surveyOfApp(configuredIn folder: String) throws -> ProjectSurvey {
    guard !folder.isEmpty, Files.isFolder(folder) else { return try ProjectSurvey(folder: "") }
    let beside = try ProjectSurvey(folder: folder)
    if beside.isOccupied { return beside }
    let here = try ProjectSurvey(folder: "")
    return here.isOccupied ? here : beside
  }

  private mutating func configure(writingContracts: Bool) throws {
    let plan = try ProjectPlan(survey, schema: inputs.schema)
    var projects = plan.configurations(from: Configuration(in: folder))
    guard !projects.isEmpty else {
      throw FatalFindings(FatalFindings(plan.absenceOfSchema()).findings.map { $0.adding(plan.remarks) })
    }
    var flags = inputs
    flags.schema = []
    for index in projects.indices {
      flags.apply(to: &projects[index])
      projects[index].baseline = FilePath.join(projects[index].defaultContractFolder, "baseline.json")
    }
    var drafts = try load(projects)
    if inputs.operations.isEmpty, !survey.manifests.isEmpty {
      for (index, draft) in drafts.enumerated() {
        projects[index].operations += survey.manifests(for: draft.project.schema)
      }
      drafts = try load(projects)
    }
    let fixtures = LooseFixture.all(among: survey.jsonFiles, in: drafts)
    var exclusions: [String] = []
    if inputs.fixtures.isEmpty {
      let patterns = PathPatterns.fencing(
        LooseFixture.patterns(for: fixtures, in: survey.folder), of: .fixtures, off: survey.foreignFolders)
      exclusions = PathPatterns.excluding(
        try LooseFixture.foreignFiles(under: patterns, in: drafts), keeping: fixtures.map(\.file))
      for index in projects.indices { projects[index].fixtures = patterns + exclusions }
    }
    let workspaces = try load(projects)
    try Files.write(Array(ConfigurationText.text(of: projects, in: folder).utf8), to: path)
    let schemas = listed(projects.flatMap(\.schema.inclusions).map { RequestURL($0).redacted }, "and", limit: 3)
    outcome.lines =
      ["Wrote \(path), with " + (projects.count > 1 ? "\(projects.count) projects." : "the schema \(schemas).")]
      + plan.remarks
    if !exclusions.isEmpty {
      outcome.lines +=
        ["Left out of `fixtures`, since this JSON isn't GraphQL:"] + exclusions.map { "  " + $0.dropFirst() }
    }
    try report(on: workspaces, fixtures: fixtures, writingContracts: writingContracts)
  }

  private mutating func review(writingContracts: Bool) throws {
    var everything = inputs
    everything.projects = []
    var projects = try (inputs.schema.isEmpty ? everything : inputs).configurations()
    for index in projects.indices {
      projects[index].contracts.removeAll { !Files.exists($0) && !Glob.isPattern($0) && !$0.hasPrefix("!") }
    }
    let workspaces: [Workspace]
    do { workspaces = try load(projects) } catch let fault as Finding where fault.code == .missingFile {
      let absent = survey.apolloConfigurations.compactMap { try? ApolloConfiguration(path: $0) }.filter(\.lacksSchema)
      throw fault.adding(absent.flatMap(\.downloadAdvice))
    }
    outcome.lines = ["Using \(path), as it is."]
    try report(
      on: workspaces, fixtures: LooseFixture.all(among: survey.jsonFiles, in: workspaces),
      writingContracts: writingContracts)
  }

  private func load(_ projects: [Configuration]) throws -> [Workspace] {
    try inputs.workspaces(of: projects, scope: .whole)
  }

  private mutating func report(on workspaces: [Workspace], fixtures: [LooseFixture], writingContracts: Bool) throws {
    let inventories = zip(workspaces, ProjectModels.of(workspaces)).map(Inventory.init)
    outcome.findings = inventories.flatMap(\.faults).distinct
    outcome.lines += inventories.flatMap(\.lines)
    var workspaces = workspaces
    let hasCases =
      inventories.contains { $0.stubs > 0 } || workspaces.contains { !$0.project.catalog.operations.isEmpty }
    if writingContracts, case let configuration = try Configuration(path: path).projects[0],
      case let lines = try FixtureContracts.write(fixtures.filter { !$0.isTraffic }, in: configuration.contractFolder())
        + workspaces.flatMap(TrafficContracts.write),
      !lines.isEmpty
    {
      outcome.lines += lines
      workspaces = (try? inputs.workspaces()) ?? workspaces
    }
    let strays = fixtures.filter { $0.pairing.operation == nil && !$0.isTraffic }
    if !strays.isEmpty {
      outcome.lines +=
        ["No operation was found for \(counted(strays.count, "fixture")):"]
        + strays.map { "  \($0.file.path): \($0.reason)" }
    }
    outcome.lines += LooseFixture.substitutionAdvice(for: strays) + UncoveredFiles(of: workspaces, in: survey).lines
    try lock()
    outcome.lines.append(
      hasCases
        ? "Next: contracts verify"
        : "Next: say under `operations` or `sources` in \(path) where the app's operations are, and run `contracts init` again"
    )
  }

  /// Locks each project that has no lock, as the configuration on the disk describes it.
  private mutating func lock() throws {
    var inputs = inputs
    inputs.configurationPath = path
    // A configuration whose paths are yet to be made has nothing to lock, and `verify` says what it lacks.
    for workspace in (try? inputs.workspaces()) ?? [] where !Files.exists(workspace.configuration.lockPath) {
      outcome.lines += try Locking(workspace)?.write(inputs: inputs) ?? []
    }
  }
}

extension LooseFixture {
  /// Why it has no operation.
  fileprivate var reason: String {
    if let fault { return (fault.location.map { "line \($0.position.line): " } ?? "") + fault.message }
    guard case .reply(let body) = pairing.subject, let keys = body.root[.data]?.members?.map(\.key), !keys.isEmpty
    else {
      return "it has no data to tell operations apart by"
    }
    return "no operation selects \(listed(keys))"
  }
}

extension Finding {
  fileprivate func adding(_ lines: [String]) -> Finding { lines.reduce(self) { $0.noting($1, at: nil) } }
}
