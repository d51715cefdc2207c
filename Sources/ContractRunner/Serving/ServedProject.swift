import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractLoading
import ContractServer
import ContractThreads
import Foundation

/// A project on disk as a server answers from it. It is loaded again when a file changes, unless the edit broke it.
package final class ServedProject: ServedStubs {
  package enum Reload: Sendable {
    /// With the warnings that it hadn't before.
    case loaded(contracts: Int, [Finding])
    case broken([Finding])
  }

  private struct Loaded {
    let configuration: Configuration
    let environment: Environment
    let start: Routes
    let findings: [Finding]
  }

  private struct State {
    var loaded: Loaded
    var engine: Engine
  }

  private struct Loader: Sendable {
    let inputs: Inputs
    let generates: Bool
    let records: Bool
    /// A schema that a URL gave isn't asked for again.
    let downloads = Locked<[String: Source]>([:])
  }

  private static let place = Location.line(1, of: "contracts serve")

  private let loader: Loader
  private let state: Locked<State>
  private let watch = Locked(FileWatch())

  /// It throws if a file can't be read. A contract that doesn't fit the schema is served, and fails the run if it answers.
  package init(_ inputs: Inputs, scenario: String?, generates: Bool, records: Bool) throws {
    let loader = Loader(inputs: inputs, generates: generates, records: records)
    let loaded = try watch.withLock { try $0.follow { try Self.load(by: loader, scenario: scenario) } }
    if let unknown = scenario.flatMap(loaded.start.contracts.absence(ofScenario:)) { throw unknown.with(.error) }
    self.loader = loader
    state = Locked(State(loaded: loaded, engine: Self.engine(loaded.start, in: loaded.environment)))
  }

  package var engine: Engine { state.withLock { $0.engine } }
  package var configuration: Configuration { state.withLock { $0.loaded.configuration } }

  /// What is wrong with its contracts, as far as can be told with no request.
  package var findings: [Finding] { state.withLock { $0.loaded.findings } }
  package var recordingFolder: String {
    Self.recordingFolder(of: configuration, paths: loader.inputs.paths)
  }

  package func choose(scenario: String?) { state.withLock { $0.engine.changeRoutes { $0.scenario = scenario } } }

  package var sessionStart: Routes { state.withLock { $0.loaded.start } }

  /// Its contracts are checked in every scenario when they are loaded.
  package func notice(scenario: String) {}

  package func putAhead(_ contracts: [Contract]) throws { try state.withLock { try $0.engine.putAhead(contracts) } }

  package func reset() {
    state.withLock { state in
      let engine = Self.engine(state.loaded.start, in: state.loaded.environment)
      engine.succeed(state.engine)
      state.engine = engine
    }
  }

  /// Looks for edits several times a second, for as long as the process runs.
  package func watch(_ report: @escaping @Sendable (Reload) -> Void) {
    Background { [self] in
      while true {
        let stopwatch = Stopwatch()
        let hasChanged = watch.withLock { $0.hasChanged() }
        // After a change, that lets an editor finish its writing.
        Thread.sleep(forTimeInterval: hasChanged ? 0.05 : max(0.15, stopwatch.seconds * 20))
        if hasChanged { report(reload()) }
      }
    }
  }

  private func reload() -> Reload {
    let earlier = state.withLock { $0.loaded }
    do {
      let loaded = try watch.withLock { try $0.follow { try Self.load(by: loader, scenario: earlier.start.scenario) } }
      if earlier.environment.project != nil { _ = try loaded.configuration.schemaSources() }
      if let unknown = engine.routes.scenario.flatMap(loaded.start.contracts.absence(ofScenario:)),
        earlier.start.contracts.scenarios.contains(unknown.subject)
      {
        throw unknown.with(.error)
      }
      let known = Set(earlier.findings.map(\.gist))
      let new = loaded.findings.filter { !known.contains($0.gist) }
      guard !new.hasErrors else { return .broken(new) }
      state.withLock { state in
        var routes = loaded.start
        routes.resume(from: state.engine.routes)
        let engine = Self.engine(routes, in: loaded.environment, cache: state.engine.cache)
        engine.succeed(state.engine)
        state = State(loaded: loaded, engine: engine)
      }
      return .loaded(contracts: loaded.start.contracts.count, new)
    } catch {
      return .broken(FatalFindings(error).findings)
    }
  }

  private static func engine(_ routes: Routes, in environment: Environment, cache: SharedCache = SharedCache())
    -> Engine
  {
    Engine(routes, in: environment, at: place, keepsHistory: false, cache: cache)
  }

  private static func recordingFolder(of configuration: Configuration, paths: [String]) -> String {
    paths.first(where: Files.isFolder).map { FilePath.join($0, "recorded") } ?? configuration.recordingFolder()
  }

  private static func load(by loader: Loader, scenario: String?) throws -> Loaded {
    var configurations = try loader.inputs.configurations()
    let own = configurations.firstIndex(where: \.isInRun) ?? 0
    // The last good state mustn't see a body that is broken later.
    let snapshot = FileReader.Snapshot()
    defer { snapshot.close() }
    configurations[own].reader.snapshot = snapshot
    let recordings = recordingFolder(of: configurations[own], paths: loader.inputs.paths)
    // To list these is to watch for a configuration, a schema or a folder that isn't there yet.
    for folder in ["", configurations[own].folder] + (loader.records ? [recordings] : []) {
      _ = try? Files.names(in: folder)
    }
    var paths = loader.inputs.paths.isEmpty ? configurations[own].contractPaths() : loader.inputs.paths
    if loader.records, Files.exists(recordings) { paths.append(recordings) }
    var projects = ProjectLoader(configurations, scope: .contracts(in: paths))
    projects.download = { url in
      let source = try loader.downloads.withLock { $0[url] } ?? loader.inputs.network.downloadSchema(from: url)
      loader.downloads.withLock { $0[url] = source }
      return source
    }
    if loader.generates { _ = try configurations[own].schemaSources() }
    let (environment, files) = try projects.stub()
    let contracts = try files.contracts(in: environment) { !loader.records || !RecordingFile.isUntouched(at: $0) }
    let findings = contracts.findings(in: environment)
    if case let unreadable = findings.errors(about: .file), !unreadable.isEmpty { throw FatalFindings(unreadable) }
    var start = Routes(Router(contracts), scenario: scenario)
    if loader.generates { start.fallback = try Contract.generator(in: environment, at: place) }
    return Loaded(configuration: configurations[own], environment: environment, start: start, findings: Array(findings))
  }
}

extension Finding {
  /// What stays the same when an edit only moves it.
  fileprivate var gist: String { (location?.path ?? "") + message }
}
