import GraphQLContracts
import GraphQLSyntax
import GraphQLTypes

/// A project on disk: its schema and operations, loaded, and its contract files, found.
package struct Workspace: Sendable {
  package var project: Project
  package let contractFiles: [FileScanner.Entry]
  let builtSchema: BuiltSchema
  /// The schema and the operations load at the same time.
  let stages: [(name: String, seconds: Double)]

  package init(_ inputs: Inputs) throws { try self.init(inputs.configuration(), network: inputs.network) }

  package init(_ configuration: Configuration, network: NetworkOptions) throws {
    let sources = try configuration.schemaSources()
    let loading = Background {
      let stopwatch = Stopwatch()
      return (try SchemaSource.usable(sources, network: network), stopwatch.seconds)
    }
    // With one job, the stages run in turn, so that each one's time is its own.
    if Concurrency.width.withLock({ $0 }) == 1 { _ = try loading.value() }
    let stopwatch = Stopwatch()
    let found = Result { try Self.scan(configuration, schemaSources: sources) }
    let catalog = OperationCatalog((try? found.get().operations) ?? [])
    let seconds = stopwatch.seconds
    let (built, schemaSeconds) = try loading.value()
    builtSchema = built
    contractFiles = try found.get().contracts
    project = Project(schema: built.schema, catalog: catalog, configuration: configuration)
    stages = [("load schema", schemaSeconds), ("load operations", seconds)]
  }

  private static func scan(_ configuration: Configuration, schemaSources: [String]) throws
    -> (contracts: [FileScanner.Entry], operations: [FileScanner.Entry])
  {
    let paths =
      configuration.contracts.isEmpty
      ? [configuration.defaultContractFolder].filter(Files.exists) : configuration.contracts
    let templates = configuration.templates.flatMap(Files.status)?.identity
    let found = try FileScanner.scan(paths, suffixes: FileScanner.yamlSuffixes.union(FileScanner.graphQLSuffixes)) {
      templates != nil && Files.status($0)?.identity == templates
    }
    let operations = try FileScanner.scan(configuration.operations, suffixes: FileScanner.graphQLSuffixes)
    let schemaFiles = try schemaSources.filter { !Configuration.isURL($0) }.flatMap(SchemaLoader.files)
    var seen = SchemaLoader.identities(ofOwn: schemaFiles)
    for path in [configuration.path, configuration.lockPath] {
      if let status = path.flatMap(Files.status) { seen.insert(status.identity) }
    }
    let isOperations = { (file: FileScanner.Entry) in
      FileScanner.graphQLSuffixes.contains(FilePath.suffix(of: file.path))
    }
    let operationFiles = (operations + found.filter(isOperations)).filter { seen.insert($0.status.identity).inserted }
    return (found.filter { seen.insert($0.status.identity).inserted }, operationFiles)
  }

  /// Loads each contract file on all cores, and keeps only what `transform` makes of it, so that its trees are freed.
  /// Files that turn out to be included by others, or used as their bodies, are left out.
  package func mapContractFiles<Output: Sendable>(_ transform: @escaping @Sendable (ContractFile) -> Output) -> [Output]
  {
    let results = contractFiles.concurrentMap { [project] entry in
      let file = ContractFile(path: entry.path, catalog: project.catalog, reader: project.configuration.reader)
      return (output: transform(file), references: file.references, hasCycle: file.hasCycle)
    }
    return ContractFile.standalone(results, of: contractFiles, references: \.references, hasCycle: \.hasCycle).map(
      \.output)
  }

  /// What `transform` makes of each contract that loads, in order, and the faults of those that don't.
  package func mapContracts<Output: Sendable>(_ transform: @escaping @Sendable (CheckedContract) -> Output)
    -> (outputs: [Output], faults: [Finding])
  {
    let files = mapContractFiles { [project] file in
      let router = Router(file.entries.compactMap(\.contract))
      let outputs = router.contracts.indices.map { transform(CheckedContract(at: $0, in: router, project: project)) }
      return (outputs, file.faults + file.entries.flatMap(\.faults))
    }
    return (files.flatMap(\.0), files.flatMap(\.1))
  }

  package func nothingToCheck() -> Finding {
    let configuration = project.configuration
    let places =
      (configuration.contracts.isEmpty ? [configuration.defaultContractFolder] : configuration.contracts)
      + configuration.operations
    let message =
      "no contracts or operations were found in \(listed(places)); name their folders, or run `contracts init`"
    return Finding(.nothingToCheck, message, at: nil)
  }
}
