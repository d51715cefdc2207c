import ContractBase
import ContractCore
import ContractFiles
import ContractThreads
import GraphQLSyntax
import GraphQLTypes

/// A project with all that its paths hold, before it is settled which of that is its own.
struct ProjectDraft: Sendable {
  let configuration: Configuration
  let scope: Scope
  let layout: SchemaLoader.Layout
  let built: BuiltSchema
  let files: ProjectFiles
  let sources: SourceLibrary
  let catalog: OperationCatalog
  private let earlierSchema: @Sendable (Configuration, Schema) -> Schema?
  private let earlier = Once<[Schema]>()

  /// The schema and the operations load at the same time. `foreign` are the files that only other projects have.
  init(
    _ configuration: Configuration, scope: Scope, without foreign: Set<Files.Identity> = [], by loader: ProjectLoader,
    cache: LoadCache
  ) throws {
    let timings = loader.timings
    let layout = try configuration.schemaLayout()
    let schemaFiles = layout.parts.compactMap(\.file)
    let loading = Background<BuiltSchema>(inParallel: loader.cache == nil && !Concurrency.isSerial) {
      func load() throws -> BuiltSchema {
        try SchemaLoader.usable(SchemaLoader.read(layout.parts, download: loader.download))
      }
      return try timings.measure(.loadSchema) {
        try schemaFiles.count == layout.parts.count ? cache.schemas.value(for: schemaFiles.map(\.status), load) : load()
      }
    }
    do {
      files = try ProjectFiles(
        of: configuration, scope: scope, schemaFiles: schemaFiles, foreign: foreign, cache: cache, timings: timings)
    } catch {
      _ = try loading.value()
      throw error
    }
    let library = Self.sources(among: files, of: configuration, scope: scope, cache: cache, timings: timings)
    let operationFiles = files.operations
    catalog = timings.measure(.loadOperations) {
      // A catalog keeps its operations' findings, which hold for one schema and one project.
      cache.catalogs.value(
        for: (schemaFiles + operationFiles).map(\.status) + configuration.stamp,
        tag: [configuration.projectName ?? ""] + scope.paths.filter { $0.hasSuffix(".swift") }
      ) {
        OperationCatalog(operationFiles, sources: library.files, cache: cache)
      }
    }
    built = try loading.value()
    sources = library
    self.configuration = configuration
    self.scope = scope
    self.layout = layout
    earlierSchema = loader.earlierSchema
  }

  private static func sources(
    among files: ProjectFiles, of configuration: Configuration, scope: Scope, cache: LoadCache, timings: Timings
  ) -> SourceLibrary {
    guard !files.sources.isEmpty else { return SourceLibrary([], in: configuration.folder) }
    return timings.measure(.readSources) {
      cache.sources.value(
        for: configuration.stamp, tag: configuration.sources + files.sources.filter(\.isNamed).map(\.path)
      ) {
        SourceLibrary(files.sources, in: configuration.folder, readsReplies: !scope.isOfStub)
      }
    }
  }

  /// Its configuration's, with what its Swift adds. Of several modules' aliases, those nearest to the schema count.
  var settings: Settings {
    var own = configuration
    for (name, aliases) in Dictionary(grouping: sources.scalarAliases, by: \.name) {
      let types = Set(aliases.best { configuration.nearness(of: $0.path) }.map(\.type))
      own.conventions.clientScalars[name] = types.count == 1 ? types.first ?? nil : nil
    }
    return own.settings
  }

  /// What changes when any of its files but the sources does.
  var stamp: [Files.Status] { (layout.parts.compactMap(\.file) + files.operations).map(\.status) + configuration.stamp }

  /// Those that the schema is compared with. One that can't be read is reported with the drift.
  var earlierSchemas: [Schema] {
    earlier.get {
      let lock = try? SchemaLock(Parser.parse(TextFile.read(configuration.lockPath), allowingOlderSDL: true))
      let isCurrent = lock?.digest == built.schema.digest
      return [isCurrent ? nil : lock?.schema, earlierSchema(configuration, built.schema)].compactMap { $0 }
    }
  }

  /// Whether something holds for the schema, or for an earlier one.
  func anySchema(_ holds: (Schema) -> Bool) -> Bool { holds(built.schema) || earlierSchemas.contains(where: holds) }

  func workspace(pairedBy pairer: ReplyPairer, shared: SharedFiles) -> Workspace {
    Workspace(
      configuration: configuration, project: pairer.project, pairer: pairer,
      contracts: ContractSet(files, sources: sources, pairer: pairer, shared: shared), builtSchema: built, scope: scope,
      schemaLayout: layout, files: files, sources: sources, earlierSchemas: { earlierSchemas })
  }
}
