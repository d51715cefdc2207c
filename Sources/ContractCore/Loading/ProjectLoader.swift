import ContractFiles
import GraphQLTypes

/// Makes a project from a configuration. Every command and the library load through this.
package struct ProjectLoader: Sendable {
  package let configuration: Configuration
  package let scope: Scope
  package var download: SchemaLoader.Download = SchemaLoader.refuseToDownload
  /// Where what was parsed is kept, for a process that loads many times.
  package var cache: LoadCache?
  package var timings = Timings()

  package init(_ configuration: Configuration, scope: Scope = .whole) {
    self.configuration = configuration
    self.scope = scope
  }

  /// The schema and the operations load at the same time.
  package func workspace() throws -> Workspace {
    let layout = try configuration.schemaLayout()
    let parts = layout.parts
    let schemaFiles = parts.compactMap(\.file)
    let loading = Background<BuiltSchema>(inParallel: cache == nil && !Concurrency.isSerial) {
      try timings.measure(.loadSchema) { try schema(from: parts) }
    }
    let found = Result {
      try timings.measure(.loadOperations) {
        let files = try ProjectFiles(of: configuration, scope: scope, schemaFiles: schemaFiles)
        return (files: files, catalog: self.catalog(of: files.operations, schemaFiles: schemaFiles))
      }
    }
    let built = try loading.value()
    let (files, catalog) = try found.get()
    if configuration.hasForeignSchema, catalog.hasNamesakes(across: files.choice) { return try standalone.workspace() }
    return Workspace(
      project: Project(schema: built.schema, catalog: catalog, configuration: configuration),
      contracts: ContractSet(files: files.contracts, choice: files.choice), builtSchema: built, scope: scope,
      schemaLayout: layout, fileDoubts: files.doubts)
  }

  /// Paths that come with a schema of their own, and reuse the names of the project's operations, are another app's.
  private var standalone: ProjectLoader {
    var configuration = configuration
    configuration.contracts = scope.paths
    var loader = ProjectLoader(configuration)
    loader.download = download
    loader.timings = timings
    return loader
  }

  /// What a stub answers in and from. Unlike a command, a stub may have no schema.
  package func stub() throws -> (setting: Setting, contracts: ContractSet) {
    guard configuration.hasSchema else {
      var bare = configuration
      bare.operations = []
      let files = try ProjectFiles(of: bare, scope: scope, schemaFiles: [])
      return (.schemaless(configuration), ContractSet(files: files.contracts, choice: files.choice))
    }
    let workspace = try workspace()
    return (.project(workspace.project), workspace.contracts)
  }

  private func schema(from parts: [SchemaLoader.Part]) throws -> BuiltSchema {
    func load() throws -> BuiltSchema { try SchemaLoader.usable(SchemaLoader.read(parts, download: download)) }
    let files = parts.compactMap(\.file)
    guard let cache, files.count == parts.count else { return try load() }
    return try cache.schemas.value(for: files.map(\.status), load)
  }

  private func catalog(of files: [FileScanner.Entry], schemaFiles: [FileScanner.Entry]) -> OperationCatalog {
    // A catalog keeps its operations' findings, which hold for one schema and one configuration.
    let key = (schemaFiles + files).map(\.status) + [configuration.path.flatMap(Files.status)].compactMap { $0 }
    return cache?.catalogs.value(for: key) { OperationCatalog(files) } ?? OperationCatalog(files)
  }
}
