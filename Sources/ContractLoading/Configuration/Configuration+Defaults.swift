import ContractBase
import ContractFiles

/// Where things are when the configuration doesn't say. The functions look at the disk.
extension Configuration {
  package var defaultContractFolder: String { FilePath.join(folder, "contracts") }

  /// The paths that hold the project's contracts.
  package func contractPaths() -> [String] {
    contracts.inclusions.isEmpty && hasDefaults && readsDefaultFolder
      ? [defaultContractFolder].filter(Files.exists) + contracts : contracts
  }

  /// Where new contracts go.
  package func contractFolder() -> String {
    contracts.inclusions.first { Files.isFolder($0) || (!Files.exists($0) && !Glob.isPattern($0)) }
      ?? defaultContractFolder
  }

  /// That of new contract files. Voodoo reads no other from a folder.
  package var contractSuffix: String { dialect.readsOnlyYML ? "yml" : "yaml" }

  /// Where what is recorded goes.
  package func recordingFolder() -> String { FilePath.join(generatedFolder(), "recorded") }

  /// The `!` pattern that would leave a file out.
  package func exclusion(of path: String, from kind: FileKind) -> Waiver {
    .pattern(FilePath.relative(path, from: folder), key: kind.key)
  }

  /// Whether a path is the project's own schema, or a part of it.
  package func isOwn(schema path: String) -> Bool {
    let sources = ((try? schemaSources()) ?? []).inclusions
    let files =
      sources.contains(where: Glob.isPattern) ? (try? schemaLayout())?.parts.compactMap(\.file?.path) ?? [] : []
    let real = Files.realPath(SchemaLoader.locate(path))
    return (sources + files).contains { FilePath.folder(Files.realPath($0), holds: real) }
  }

  package func hasSchema() -> Bool { (try? schemaSources()) != nil }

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
