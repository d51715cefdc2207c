import ContractCore
import ContractFiles
import ContractRunner
import GraphQLSyntax

/// `contracts init`: a configuration and contracts for a project's existing fixtures.
package enum Adoption {
  package static func run(_ inputs: Inputs) throws -> AuthoringOutcome {
    var given = inputs
    if let path = inputs.configurationPath, !Files.exists(path) { given.configurationPath = nil }
    var configuration = try given.configuration()
    let path = configuration.path ?? inputs.configurationPath ?? Configuration.defaultPath
    let folder = FilePath.folder(of: path)
    let survey = try ProjectSurvey(folder: folder)
    var outcome = AuthoringOutcome()

    if configuration.path == nil {
      if configuration.schema.isEmpty { configuration.schema = survey.schemaFiles }
      if configuration.operations.isEmpty { configuration.operations = survey.operationPaths(in: folder) }
      if survey.apolloConfiguration != nil { configuration.dialect.client = .apolloIOS }
      guard !configuration.schema.isEmpty else {
        if configuration.operations.isEmpty { return try StarterProject.write(in: folder) }
        let message =
          "operations were found, but no schema; pass --schema, or save one with `contracts schema URL > schema.graphql`"
        throw Finding(.unusableSchema, message, at: nil)
      }
    }
    let contractFolder =
      configuration.contracts.isEmpty ? FilePath.join(folder, "contracts") : configuration.contractFolder
    var existing = configuration
    existing.contracts = (configuration.contracts.isEmpty ? [contractFolder] : configuration.contracts).filter {
      Files.exists($0) || Glob.isPattern($0)
    }
    let workspace = try inputs.workspace(of: existing, scope: .whole)

    if configuration.path == nil {
      try Files.write(Array(text(of: configuration, in: folder).utf8), to: path)
      outcome.lines.append(
        "Wrote \(path), with the schema \(listed(configuration.schema.map { RequestURL($0).redacted }, "and", limit: 3))."
      )
      if !survey.otherSchemas.isEmpty {
        outcome.lines.append("Passed over other schemas: \(listed(survey.otherSchemas, "and")).")
      }
    } else {
      outcome.lines.append("Using \(path), as it is.")
    }
    let operations = workspace.project.catalog.operations.count
    outcome.lines.append("Found \(counted(operations, "operation")).")
    let hasContracts = try pairFixtures(survey.jsonFiles, in: workspace, writingTo: contractFolder, outcome: &outcome)
    outcome.lines.append(
      operations == 0 && !hasContracts
        ? "Next: list the app's .graphql files under `operations` in \(path), and run `contracts init` again"
        : hasContracts ? "Next: contracts verify" : "Next: contracts generate && contracts verify")
    return outcome
  }

  private static func text(of configuration: Configuration, in folder: String) -> String {
    func paths(_ list: [String]) -> Value? {
      let values = list.map {
        Value(Configuration.isURL($0) ? $0 : FilePath.relative(SchemaLoader.locate($0), from: folder))
      }
      return values.count > 1 ? Value(values) : values.first
    }
    return Value(object: [
      "schema": paths(configuration.schema), "operations": paths(configuration.operations),
      "client": configuration.dialect.client.map { Value($0.rawValue) },
    ]).yaml
  }

  /// Writes contracts for the fixtures that have none. Returns whether the project then has any contract.
  private static func pairFixtures(
    _ paths: [String], in workspace: Workspace, writingTo folder: String, outcome: inout AuthoringOutcome
  ) throws -> Bool {
    let bodies = workspace.mapContracts { checked -> Files.Identity? in
      guard case .file(let path, _) = checked.contract.reply?.body.content else { return nil }
      return Files.status(Body.locate(path, near: checked.contract.location.source.path))?.identity
    }
    outcome.problems = bodies.faults
    let used = Set(bodies.outputs)
    let pairing = FixturePairing(project: workspace.project)
    let fixtures = paths.filter { !used.contains(Files.status($0)?.identity) }
    var pairs: [(path: String, operation: ResolvedOperation, rivals: [ResolvedOperation])] = []
    var strays: [String] = []
    for (path, verdict) in zip(fixtures, fixtures.concurrentMap(pairing.verdict)) {
      switch verdict {
      case .paired(let operation, let rivals): pairs.append((path, operation, rivals))
      case .fitsNothing(let reason): strays.append("  \(path): \(reason)")
      case .unrelated: break
      }
    }
    if !pairs.isEmpty {
      let counts = Dictionary(grouping: pairs, by: \.operation.title).mapValues(\.count)
      let folders = pairs.map { FilePath.folder(of: $0.path).split(separator: "/") }
      let shared = folders.map { zip($0, folders[0]).prefix { $0 == $1 }.count }.min() ?? 0
      let entries = pairs.map { path, operation, rivals in
        let name = Value(FilePath.removingSuffix(path).split(separator: "/").dropFirst(shared).joined(separator: "/"))
        let comment =
          rivals.isEmpty ? "" : "# A close call: this also fits \(listed(rivals.map(\.title), "and", limit: 4)).\n"
        // Replies to one operation would hide each other, so each gets a scenario for tests to choose.
        let entry = Value(object: [
          "name": name, "scenario": counts[operation.title] == 1 ? nil : name, "graphQL": operation.selector(),
          "response": Value(object: ["body": Value(object: ["file": Value(FilePath.relative(path, from: folder))])]),
        ])
        return comment + Value([entry]).yaml
      }
      var files = NewFiles()
      let path = try files.write(entries.joined(), stem: "fixtures", in: folder)
      let close = pairs.count { !$0.rivals.isEmpty }
      outcome.lines.append(
        "Wrote \(path), pairing \(counted(pairs.count, "fixture")) with operations"
          + (close > 0 ? "; check the \(counted(close, "close call")) marked there." : "."))
    }
    if !strays.isEmpty { outcome.lines += ["\(counted(strays.count, "fixture")) fit no operation:"] + strays }
    return !pairs.isEmpty || !bodies.outputs.isEmpty
  }
}
