import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractLoading
import Foundation

/// The files that a test names, and the loader for them.
package struct StubSetup: Sendable {
  private let project: ContractProject?
  package var contracts: [URL]
  private let schema: URL?
  private let config: URL?
  /// The Swift file that `nearest` is looked for from.
  private let anchor: String

  /// A schema and the app's operations are parsed once per process.
  private static let cache = LoadCache()

  package init(project: ContractProject?, contracts: [URL] = [], schema: URL?, config: URL?, from file: StaticString) {
    self.project = project
    self.contracts = contracts
    self.schema = schema
    self.config = config
    anchor = "\(file)"
  }

  /// Whether the contracts are a whole project's, of which no one test uses all.
  var isOfProject: Bool { project != nil }

  /// Whether it names no schema but the one that `outer` does, so that its stubs can go on top of that one's.
  package func canOverride(_ outer: StubSetup) -> Bool {
    guard let project else {
      return [schema, config].allSatisfy { $0 == nil }
        || (schema == outer.schema && [nil, outer.config].contains(config))
    }
    return outer.isOfProject && project.name == outer.project?.name && schema == outer.schema
      && (try? configurationPath()) == (try? outer.configurationPath())
  }

  /// The schema and the app's operations, for a check that needs no stub.
  func loadProject() throws -> Project { try loader().workspaces()[0].project }

  func loader() throws -> ProjectLoader {
    var projects = try (configurationPath().map(Configuration.init(path:)) ?? .detached).projects
    let schema = try schema.map(Self.path)
    let chosen = try position(among: projects, schema: schema)
    for index in projects.indices { projects[index].isInRun = index == chosen }
    if let schema { projects[chosen].schema = [schema] }
    // A stub may name an operation that a later test is yet to record.
    if Self.isRecording { projects[chosen].rules.turnOff(.unknownOperation) }
    let paths = try isOfProject && contracts.isEmpty ? projects[chosen].contractPaths() : contracts.map(Self.path)
    var loader = ProjectLoader(projects, scope: .contracts(in: paths))
    loader.cache = Self.cache
    return loader
  }

  static var isRecording: Bool { getenv("CONTRACTS_RECORD").map { String(cString: $0) } == "1" }

  /// Has the engine save the operations that the project lacks.
  func record(callsOf engine: Engine, under configuration: Configuration) throws {
    let named = try contracts.map(Self.path).first(where: Files.isFolder).map { FilePath.join($0, "recorded") }
    guard let folder = configuration.path == nil ? named : configuration.recordingFolder() else {
      let message = "CONTRACTS_RECORD is set, but this stub has no configuration or folder of contracts to record into"
      return engine.report(Finding(.unsupportedFeature, message, at: nil))
    }
    let recorder = OperationRecorder(in: folder, for: engine.environment)
    engine.observe { [weak engine] call in
      do { try recorder.record(call) } catch { engine?.report(Finding(error)) }
    }
  }

  private func configurationPath() throws -> String? {
    guard let project, config == nil else { return try config.map(Self.path) }
    let named = try project.configuration.map(Self.path)
    if let named, !Files.isFolder(named) { return named }
    let folders = sequence(first: named ?? FilePath.folder(of: anchor)) {
      named == nil && $0.count > 1 ? FilePath.folder(of: $0) : nil
    }
    let paths = folders.lazy.flatMap { folder in Configuration.defaultNames.map { FilePath.join(folder, $0) } }
    guard let path = paths.first(where: Files.exists) else {
      let place = named.map { "in \($0)" } ?? "beside \(anchor) or above it"
      let advice =
        "run `contracts init`, or, where the tests run apart from their sources, bundle it and pass `.at(url)`"
      throw Finding(.missingFile, "there is no \(Configuration.defaultPath) \(place); \(advice)", at: nil)
    }
    return path
  }

  private func position(among projects: [Configuration], schema: String?) throws -> Int {
    let names = projects.compactMap(\.projectName)
    if let name = project?.name {
      guard let position = names.firstIndex(of: name) else {
        throw Configuration.absence(ofProject: name, among: names)
      }
      return position
    }
    guard projects.count > 1 else { return 0 }
    if let schema, let position = projects.firstIndex(where: { $0.isOwn(schema: schema) }) { return position }
    let advice = isOfProject ? "with `.named(_:)`" : "by passing its own schema as `schema:`"
    throw Finding(
      .invalidConfiguration, "the configuration has the projects \(listed(names, "and")); choose one \(advice)", at: nil
    )
  }

  private static func path(of url: URL) throws -> String {
    guard url.isFileURL || url.scheme == nil else { throw SchemaLoader.refusal(of: url.absoluteString) }
    return url.path
  }
}
