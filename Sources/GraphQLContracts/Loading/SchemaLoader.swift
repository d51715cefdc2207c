import GraphQLSyntax
import GraphQLTypes

/// Faults that stop a run before it can check anything.
package struct FatalFindings: Error {
  package let findings: [Finding]

  package init(_ findings: [Finding]) { self.findings = findings }

  package init(_ error: any Error) { findings = (error as? FatalFindings)?.findings ?? [Finding(error)] }
}

/// Builds a schema from SDL or introspection JSON, in one file or many.
package enum SchemaLoader {
  /// A text to read. One that merely lay in a folder is passed over if it holds only operations.
  package struct Input: Sendable {
    package let source: Source
    package let isNamed: Bool

    package init(_ source: Source, isNamed: Bool = true) {
      self.source = source
      self.isNamed = isNamed
    }
  }

  /// Where the schema is when nobody says: `schema/`, else `schema.*`.
  package static func defaultPath(in folder: String) -> String? {
    let directory = FilePath.join(folder, "schema")
    if Files.isFolder(directory) { return directory }
    let names = ((try? Files.names(in: folder)) ?? []).filter { FilePath.removingSuffix($0).lowercased() == "schema" }
    return ["graphqls", "graphql", "gql", "gqls", "json"].lazy
      .compactMap { suffix in names.first { FilePath.suffix(of: $0) == suffix } }.first.map {
        FilePath.join(folder, $0)
      }
  }

  /// A bare name that isn't in the working directory is looked for in `schema/`.
  package static func locate(_ path: String) -> String {
    let fallback = FilePath.join("schema", path)
    return !Files.exists(path) && FilePath.name(of: path) == path && Files.exists(fallback) ? fallback : path
  }

  /// The files of a schema source: a file, a folder or a glob. A folder's JSON counts only if it has no SDL.
  package static func files(of path: String) throws -> [FileScanner.Entry] {
    let all = try FileScanner.scan([locate(path)], suffixes: FileScanner.graphQLSuffixes.union(["json"]))
    let sdl = all.filter { FilePath.suffix(of: $0.path) != "json" }
    guard !all.isEmpty else {
      throw Finding(.unusableSchema, "\(path) holds no .graphql, .graphqls, .gql or .json file", at: nil)
    }
    return sdl.isEmpty ? all : sdl
  }

  /// The files that are surely the schema's own. A schema's folder may hold operations too, so a scan for those tells
  /// its other files apart by their contents.
  package static func identities(ofOwn files: [FileScanner.Entry]) -> Set<Files.Identity> {
    Set(files.filter { $0.isNamed || files.count == 1 }.map(\.status.identity))
  }

  package static func read(_ file: FileScanner.Entry) throws -> Input {
    Input(try TextFile.read(file.path, allowingPipes: file.isNamed), isNamed: file.isNamed)
  }

  /// Builds the schema as far as it can be built. It throws only if a text isn't a schema at all.
  package static func build(_ inputs: [Input]) throws -> BuiltSchema {
    var (documents, omissions) = ([Document](), Schema.Omissions())
    for input in inputs {
      try TextFile.parsing(input.source) { source in
        if isJSON(source.bytes) {
          let introspection = try IntrospectionReader.read(JSONParser.parse(source))
          documents.append(introspection.document)
          omissions = introspection.omissions
        } else {
          let document = try Parser.parse(source, allowingEmpty: true)
          if input.isNamed || document.definesTypeSystem { documents.append(document) }
        }
      }
    }
    guard documents.contains(where: \.definesTypeSystem) else {
      let holdsOperations = documents.contains { !$0.executableLocations.isEmpty }
      let message = "the schema defines no types" + (holdsOperations ? "; this file holds operations" : "")
      throw Finding(.unusableSchema, message, at: inputs.first?.source.start)
    }
    return SchemaBuilder.build(documents, omissions: omissions)
  }

  /// Throws unless operations can be checked against the schema.
  package static func requireUsable(_ built: BuiltSchema) throws {
    guard let first = built.fatalFaults.first else { return }
    guard isSubgraph(built.schema) else { throw FatalFindings(built.fatalFaults) }
    let message =
      "this is a Federation subgraph, which can't stand alone; use the composed schema: the supergraph, "
      + "or the router's own reply to introspection"
    throw Finding(.unusableSchema, message, at: first.location?.source.start).noting(first.message, at: first.location)
  }

  private static func isJSON(_ bytes: [UInt8]) -> Bool {
    let head = Array(bytes.lazy.filter { !$0.isWhitespace }.prefix(2))
    return head.first == 0x5B || head.starts(with: "{\"".utf8) || head.starts(with: "{}".utf8)
  }

  private static func isSubgraph(_ schema: Schema) -> Bool {
    let marks = Set(["key", "external", "extends", "shareable", "requires", "provides", "link"].map(Name.init))
    let directives = schema.types.flatMap { $0.definition.directives + $0.members.flatMap(\.directives) }
    return schema[Name("join__Graph")] == nil
      && (directives + schema.definition.directives).contains { marks.contains($0.name) }
  }
}
