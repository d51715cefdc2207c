import ContractBase
import ContractCore
import ContractFiles
import ContractLoading

/// Where the command line says that things are. What is empty comes from the configuration, or else has a default.
package struct Inputs: Sendable {
  package var paths: [String] = []
  package var schema: [String] = []
  package var operations: [String] = []
  package var sources: [String] = []
  package var fixtures: [String] = []
  package var projects: [String] = []
  package var templates: String?
  package var dialect: Dialect?
  package var against: String?
  package var configurationPath: String?
  /// What on the command line can be meant for one schema only.
  package var soleProjectUse: String?
  package var network = NetworkOptions()

  package init() {}

  /// Every project of the configuration. Those of the run have these flags in place of their own settings.
  package func configurations() throws -> [Configuration] {
    let path = configurationPath ?? Configuration.defaultNames.first(where: Files.exists)
    var all = try (path.map(Configuration.init(path:)) ?? Configuration()).projects
    let names = all.compactMap(\.projectName)
    if let unknown = projects.first(where: { !names.contains($0) }) {
      throw Configuration.absence(ofProject: unknown, among: names)
    }
    for index in all.indices {
      all[index].isInRun = projects.isEmpty || all[index].projectName.map(projects.contains) == true
      if all[index].isInRun { apply(to: &all[index]) }
    }
    if let use = schema.isEmpty ? soleProjectUse : "--schema", all.count(where: \.isInRun) > 1 {
      throw Finding(.invalidConfiguration, "\(use) is for one project; choose \(listed(names)) with --project", at: nil)
    }
    return all
  }

  package func apply(to configuration: inout Configuration) {
    if !schema.isEmpty { configuration.schema = schema }
    if !operations.isEmpty { configuration.operations = operations }
    if !sources.isEmpty { configuration.sources = sources }
    if !fixtures.isEmpty { configuration.fixtures = fixtures }
    if let templates { configuration.templates = templates }
    if let dialect { configuration.dialect = dialect }
  }

  /// The projects, with the cases that the paths choose.
  package func workspaces(timings: Timings = Timings()) throws -> [Workspace] {
    try workspaces(of: configurations(), scope: scope, timings: timings)
  }

  var scope: Scope { paths.isEmpty ? .whole : .cases(in: paths) }

  /// The projects that the run left unread, because the paths lie outside them or they weren't chosen. They may share
  /// files with it.
  package func projects(beside run: [Workspace]) -> [Workspace] {
    let isOutside = !paths.isEmpty && run.allSatisfy(\.contracts.choice.isAll)
    guard var others = try? configurations() else { return [] }
    let names = run.map(\.name)
    for index in others.indices { others[index].isInRun = isOutside || !names.contains(others[index].projectName) }
    return others.contains(where: \.isInRun) ? (try? workspaces(of: others, scope: .whole)) ?? [] : []
  }

  package func workspaces(of configurations: [Configuration], scope: Scope, timings: Timings = Timings()) throws
    -> [Workspace]
  {
    var loader = ProjectLoader(configurations, scope: scope)
    loader.download = network.downloadSchema
    loader.timings = timings
    loader.earlierSchema = { configuration, current in
      guard against != nil || !Files.hasEntry(configuration.lockPath) else { return nil }
      let older = try? OlderSchema(of: current, in: configuration, inputs: self).older?.schema
      return older === current ? nil : older
    }
    return try loader.workspaces()
  }
}
