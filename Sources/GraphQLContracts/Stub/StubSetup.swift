import Foundation
import GraphQLSyntax
import GraphQLTypes

/// Loads what a stub is checked against. A schema and the app's operations are parsed once per process.
struct StubSetup {
  let configuration: Configuration
  let project: Project?
  let contractFiles: [FileScanner.Entry]

  /// Keyed by each file's identity, size and time, so that a file that changes is read again.
  private static let schemas = Locked<[[Files.Status]: Once<Schema>]>([:])
  private static let catalogs = Locked<[[Files.Status]: Once<OperationCatalog>]>([:])

  init(contracts: [URL], schema: URL?, config: URL?) throws {
    configuration = try config.map { try Configuration(path: Self.path(of: $0)) } ?? Configuration()
    let found = try FileScanner.scan(
      contracts.map(Self.path), suffixes: FileScanner.yamlSuffixes.union(FileScanner.graphQLSuffixes))
    let isOperations = { (file: FileScanner.Entry) in
      FileScanner.graphQLSuffixes.contains(FilePath.suffix(of: file.path))
    }
    let configurationFile = configuration.path.flatMap(Files.status)
    contractFiles = found.filter { !isOperations($0) && $0.status != configurationFile }

    var sources = try schema.map { [try Self.path(of: $0)] } ?? configuration.schema
    if sources.isEmpty, config != nil, let path = SchemaLoader.defaultPath(in: configuration.folder) {
      sources = [path]
    }
    if let url = sources.first(where: Configuration.isURL) { throw Self.notAFile(RequestURL(url).redacted) }
    let schemaFiles = try sources.flatMap(SchemaLoader.files)
    guard !schemaFiles.isEmpty else {
      project = nil
      return
    }
    let loaded = try Self.cached(schemaFiles.map(\.status), in: Self.schemas) {
      let built = try SchemaLoader.build(schemaFiles.map(SchemaLoader.read))
      try SchemaLoader.requireUsable(built)
      return built.schema
    }
    let folders =
      configuration.contracts.isEmpty && config != nil
      ? [FilePath.join(configuration.folder, "contracts")] : configuration.contracts
    let configured = try FileScanner.scan(
      configuration.operations + folders.filter(Files.isFolder), suffixes: FileScanner.graphQLSuffixes)
    var seen = SchemaLoader.identities(ofOwn: schemaFiles)
    let operationFiles = (configured + found.filter(isOperations)).filter { seen.insert($0.status.identity).inserted }
    let key = (schemaFiles + operationFiles).map(\.status) + [configurationFile].compactMap { $0 }
    let catalog = Self.cached(key, in: Self.catalogs) { OperationCatalog(operationFiles) }
    project = Project(schema: loaded, catalog: catalog, configuration: configuration)
  }

  var catalog: OperationCatalog { project?.catalog ?? .empty }

  /// The contracts of the files, in order. It throws every fault that they have.
  func contracts() throws -> [Contract] {
    let loaded = contractFiles.map { ContractFile(path: $0.path, catalog: catalog) }
    let files = ContractFile.standalone(loaded, of: contractFiles, references: \.references, hasCycle: \.hasCycle)
    let faults = files.flatMap { $0.faults + $0.entries.flatMap(\.faults) }
    guard faults.isEmpty else { throw FatalFindings(faults) }
    return files.flatMap(\.entries).compactMap(\.contract)
  }

  private static func cached<Loaded>(
    _ key: [Files.Status], in cache: Locked<[[Files.Status]: Once<Loaded>]>, _ load: () throws -> Loaded
  ) rethrows -> Loaded {
    let once = cache.withLock { entries in
      let once = entries[key] ?? Once()
      entries[key] = once
      return once
    }
    return try once.get(load)
  }

  private static func path(of url: URL) throws -> String {
    guard url.isFileURL || url.scheme == nil else { throw notAFile(RequestURL(url.absoluteString).redacted) }
    return url.path
  }

  private static func notAFile(_ url: String) -> Finding {
    Finding(
      .missingFile, "a stub reads only files, not \(url); save a schema with `contracts schema URL > schema.graphql`",
      at: nil)
  }
}
