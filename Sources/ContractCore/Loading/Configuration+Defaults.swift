import ContractFiles
import GraphQLSyntax

/// Where things are when the configuration doesn't say.
extension Configuration {
  package var defaultContractFolder: String { FilePath.join(folder, "contracts") }

  /// The paths that hold the project's contracts.
  var contractPaths: [String] {
    contracts.isEmpty && hasDefaults ? [defaultContractFolder].filter(Files.exists) : contracts
  }

  /// Where new contracts go.
  package var contractFolder: String {
    contracts.first { Files.isFolder($0) || (!Files.exists($0) && !Glob.isPattern($0)) } ?? defaultContractFolder
  }

  package var hasSchema: Bool { (try? schemaSources()) != nil }

  package func schemaLayout() throws -> SchemaLoader.Layout {
    var layout = try SchemaLoader.layout(of: schemaSources())
    if schema.isEmpty { layout.passedOver += SchemaLoader.defaultPaths(in: folder).dropFirst() }
    return layout
  }

  package func schemaSources() throws -> [String] {
    if !schema.isEmpty { return schema }
    guard hasDefaults, let path = SchemaLoader.defaultPaths(in: folder).first else {
      let message =
        "no schema was found in schema/ or schema.*; pass --schema, or run `contracts init` to set this project up"
      throw Finding(.unusableSchema, message, at: nil)
    }
    return [path]
  }
}
