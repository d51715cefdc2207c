import ContractBase
import ContractCore
import ContractFiles
import GraphQLTypes

/// Makes projects from their configurations. Every command and the library load through this.
package struct ProjectLoader: Sendable {
  /// Those of one file, with at least one in the run.
  package private(set) var configurations: [Configuration]
  package private(set) var scope: Scope
  package var download: SchemaLoader.Download = SchemaLoader.refuseToDownload
  /// Where what was parsed is kept, for a process that loads many times.
  package var cache: LoadCache?
  /// What a project's schema, which is given, is compared with besides its lock, if anything. It is seldom asked for.
  package var earlierSchema: @Sendable (Configuration, Schema) -> Schema? = { _, _ in nil }
  package var timings = Timings()

  package init(_ configurations: [Configuration], scope: Scope = .whole) {
    self.configurations = configurations
    self.scope = scope
  }

  /// That of the run's first project.
  package var configuration: Configuration { configurations.first(where: \.isInRun) ?? configurations[0] }

  /// One for each project of the run.
  package func workspaces() throws -> [Workspace] {
    let cache = cache ?? LoadCache(isForOneLoad: true)
    var unsettled: [Finding] = []
    let drafts = try drafts(cache: cache, unsettled: &unsettled)
    let pairers = zip(drafts, catalogs(of: drafts, cache: cache)).map {
      ReplyPairer(Project(schema: $0.built.schema, catalog: $1, settings: $0.settings))
    }
    let files = drafts.count > 1 ? drafts.map(\.files.identities) : [[]]
    let claimants = drafts.indices.map { index in
      SharedFiles.Claimant(pairers[index], configuration: drafts[index].configuration, files: files[index]) {
        drafts[index].earlierSchemas
      }
    }
    let shared = SharedFiles(among: claimants)
    return drafts.indices.filter { drafts[$0].configuration.isInRun }.map { own in
      var workspace = drafts[own].workspace(pairedBy: pairers[own], shared: shared)
      workspace.unsettled = unsettled
      return workspace
    }
  }

  /// What a stub answers in and from. Unlike a command, a stub may have no schema.
  package func stub() throws -> (environment: Environment, contracts: ContractSet) {
    if !configuration.hasSchema() {
      var bare = configuration
      bare.operations = []
      bare.sources = []
      let files = try ProjectFiles(of: bare, scope: scope, schemaFiles: [])
      return (.schemaless(configuration.settings), ContractSet(files))
    }
    let workspace = try workspaces()[0]
    let conflicts = workspace.project.rules.judge(workspace.builtSchema.schemaConflicts).errors
    guard conflicts.isEmpty else { throw FatalFindings(conflicts) }
    return (.project(workspace.project), workspace.contracts)
  }

  /// The projects of the run, and those that share a file with them, which so decide the same in every run.
  private func drafts(cache: LoadCache, unsettled: inout [Finding]) throws -> [ProjectDraft] {
    guard configurations.count > 1 else {
      return [try ProjectDraft(configurations[0], scope: scope, by: self, cache: cache)]
    }
    func files(of configuration: Configuration, scope: Scope, foreign: Set<Files.Identity> = []) -> ProjectFiles? {
      try? ProjectFiles(
        of: configuration, scope: scope, schemaFiles: [], foreign: foreign, cache: cache, timings: timings)
    }
    var configurations = configurations
    let known = configurations.map { files(of: $0, scope: .whole)?.identities ?? [] }
    let all = Set(known.joined())
    let foreign = known.map { $0.count == all.count || scope.paths.isEmpty ? [] : all.subtracting($0) }
    if case .cases = scope {
      // Paths that lead into some of the projects leave out the others.
      let isEntered = zip(configurations, foreign).map {
        $0.isInRun && files(of: $0, scope: scope, foreign: $1)?.choice.isAll == false
      }
      for index in configurations.indices where isEntered.contains(true) {
        configurations[index].isInRun = isEntered[index]
      }
    }
    let own = try zip(configurations, foreign).map {
      $0.isInRun ? try draft($0, scope: scope, without: $1, cache: cache) : nil
    }
    let read = Set(own.flatMap { $0?.files.identities ?? [] })
    return configurations.indices.compactMap { index in
      guard own[index] == nil, !known[index].isDisjoint(with: read) else { return own[index] }
      do {
        return try draft(configurations[index], scope: scope.isOfStub ? scope : .whole, without: [], cache: cache)
      } catch {
        let name = configurations[index].projectName ?? ""
        let message =
          "the project \(name) can't be loaded, so what is its own in the files that it shares may be checked as another's"
        let cause = FatalFindings(error).findings.first
        unsettled.append(
          Finding(.unreadEntry, message, at: .line(1, of: configurations[index].path ?? name)).noting(
            cause?.message ?? "", at: cause?.location))
        return nil
      }
    }
  }

  private func draft(
    _ configuration: Configuration, scope: Scope, without foreign: Set<Files.Identity>, cache: LoadCache
  ) throws -> ProjectDraft {
    do { return try ProjectDraft(configuration, scope: scope, without: foreign, by: self, cache: cache) } catch let
      fault as Finding
    {
      throw fault.noting("in the project \(configuration.projectName ?? "")", at: nil)
    }
  }

  private func catalogs(of drafts: [ProjectDraft], cache: LoadCache) -> [OperationCatalog] {
    guard drafts.count > 1 || !drafts[0].sources.files.isEmpty else { return [drafts[0].catalog] }
    return timings.measure(.loadOperations) {
      cache.selections.value(for: drafts.flatMap(\.stamp), tag: drafts.map { $0.configuration.projectName ?? "" }) {
        zip(drafts, OperationOwners(drafts).selections).map { $0.catalog.narrowed(to: $1) }
      }
    }
  }
}
