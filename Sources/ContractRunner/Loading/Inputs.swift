import GraphQLContracts
import GraphQLSyntax

/// Where the command line says that things are. What is empty comes from the configuration, or else has a default.
package struct Inputs: Sendable {
  package var paths: [String] = []
  package var schema: [String] = []
  package var operations: [String] = []
  package var configurationPath: String?
  package var network = NetworkOptions()

  package init() {}

  /// The configuration, with these inputs in place of its own.
  package func configuration() throws -> Configuration {
    let path = configurationPath ?? [Configuration.defaultPath, ".contracts.yaml"].first(where: Files.exists)
    var configuration = try path.map(Configuration.init) ?? Configuration()
    if !paths.isEmpty { configuration.contracts = paths }
    if !schema.isEmpty { configuration.schema = schema }
    if !operations.isEmpty { configuration.operations = operations }
    return configuration
  }
}

extension Configuration {
  package var defaultContractFolder: String { FilePath.join(folder, "contracts") }
  package var lockPath: String { FilePath.join(defaultContractFolder, "schema.lock") }

  /// Where new contracts go.
  package var contractFolder: String {
    contracts.first { Files.isFolder($0) || (!Files.exists($0) && !FileScanner.isGlob($0)) } ?? defaultContractFolder
  }

  package func schemaSources() throws -> [String] {
    if !schema.isEmpty { return schema }
    guard let path = SchemaLoader.defaultPath(in: folder) else {
      let message =
        "no schema was found in schema/ or schema.*; pass --schema, or run `contracts init` to set this project up"
      throw Finding(.unusableSchema, message, at: nil)
    }
    return [path]
  }
}
