import ContractBase
import ContractCore
import ContractFiles
import ContractThreads
import GraphQLSyntax
import GraphQLTypes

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

  package enum Part: Sendable {
    case file(FileScanner.Entry)
    case url(String)

    package var file: FileScanner.Entry? { if case .file(let file) = self { file } else { nil } }
  }

  package struct Layout: Sendable {
    /// Each once.
    package var parts: [Part] = []
    /// Paths that may hold another copy of the schema.
    package var passedOver: [String] = []
    package var unread: [Finding] = []
  }

  package typealias Download = @Sendable (String) throws -> Source

  package static func isURL(_ source: String) -> Bool {
    ["http://", "https://"].contains(where: source.lowercased().hasPrefix)
  }

  /// Where the schema may be when nobody says, best first: `schema/`, and `schema.*`.
  static func defaultPaths(in folder: String) -> [String] {
    let names = ((try? Files.names(in: folder)) ?? []).filter { FilePath.removingSuffix($0).lowercased() == "schema" }
    let files = ["graphqls", "graphql", "gql", "gqls", "json"].flatMap { suffix in
      names.filter { FilePath.suffix(of: $0) == suffix }
    }
    return [FilePath.join(folder, "schema")].filter(Files.isFolder) + files.map { FilePath.join(folder, $0) }
  }

  /// A bare name that isn't in the working directory is looked for in `schema/`.
  package static func locate(_ path: String) -> String {
    let fallback = FilePath.join("schema", path)
    return !Files.exists(path) && FilePath.name(of: path) == path && Files.exists(fallback) ? fallback : path
  }

  /// What sources come to. A source is a URL, a file, a folder or a glob.
  package static func layout(of sources: [String], in tree: any FileTree = Disk()) throws -> Layout {
    var layout = Layout()
    var seen: Set<Files.Identity> = []
    for source in sources.inclusions {
      guard !SchemaLoader.isURL(source) else {
        layout.parts.append(.url(source))
        continue
      }
      let found = try FileScanner.survey(
        [locate(source)] + sources.exclusions, suffixes: FileScanner.schemaSuffixes, in: tree)
      guard !found.entries.isEmpty else {
        let message = "\(tree.title(of: source)) holds no .graphql, .graphqls, .gql or .json file"
        throw Finding(.unusableSchema, message, at: nil)
      }
      // A folder's JSON counts only if it has no SDL.
      let json = found.entries.filter { FilePath.suffix(of: $0.path) == "json" }
      let sdl = found.entries.filter { FilePath.suffix(of: $0.path) != "json" }
      layout.parts += (sdl.isEmpty ? json : sdl).filter { seen.insert($0.status.identity).inserted }.map(Part.file)
      if !sdl.isEmpty { layout.passedOver += json.map(\.path) }
      layout.unread += found.unread
    }
    return layout
  }

  package static func read(_ parts: [Part], in tree: any FileTree = Disk(), download: Download = refuseToDownload)
    throws -> [Input]
  {
    try parts.map { part in
      switch part {
      case .file(let file): Input(try tree.text(of: file), isNamed: file.isNamed)
      case .url(let url): Input(try download(url))
      }
    }
  }

  /// Only the command goes on the network.
  @Sendable package static func refuseToDownload(_ url: String) throws -> Source { throw refusal(of: url) }

  package static func refusal(of url: String) -> Finding {
    let advice = "save a schema with `contracts schema URL > schema.graphql`"
    return Finding(.missingFile, "a stub reads only files, not \(RequestURL(url).redacted); \(advice)", at: nil)
  }

  /// Builds the schema as far as it can be built. It throws only if a text isn't a schema at all.
  ///
  /// It is what a client sees of it, unless `asWritten`.
  package static func build(_ inputs: [Input], asWritten: Bool = false) throws -> BuiltSchema {
    var documents: [Document] = []
    var operations: [OperationDefinition] = []
    var omissions = Schema.Omissions()
    for input in inputs {
      try TextFile.parsing(input.source) { source in
        if isJSON(source.bytes) {
          let introspection = try IntrospectionReader.read(JSONParser.parse(source))
          documents.append(introspection.document)
          omissions = introspection.omissions
        } else {
          let parts = try parse(sdl: source)
          operations += parts.flatMap(\.operations)
          if input.isNamed || parts.contains(where: \.definesTypeSystem) { documents += parts }
        }
      }
    }
    guard documents.contains(where: \.definesTypeSystem) else {
      let holdsOperations = documents.contains { !$0.executableLocations.isEmpty }
      let message = "the schema defines no types" + (holdsOperations ? "; this file holds operations" : "")
      throw Finding(.unusableSchema, message, at: inputs.first?.source.start)
    }
    var built = SchemaBuilder.build(asWritten ? documents : Inaccessibility.apply(to: documents), omissions: omissions)
    built.operations = operations
    return built
  }

  /// A large text is parsed in halves, at the same time. If both parse, the cut was between two definitions.
  private static func parse(sdl source: Source) throws -> [Document] {
    @Sendable func parse(_ range: Range<Int>) throws -> Document {
      try Parser.parse(source, in: range, allowingEmpty: true, allowingOlderSDL: true)
    }
    let count = source.bytes.count
    if count > 100_000, !Concurrency.isSerial, let cut = source.bytes.offset(of: Array("\n}".utf8), from: count / 2) {
      let second = Background { try parse(cut + 2..<count) }
      if let first = try? parse(0..<cut + 2), let second = try? second.value() { return [first, second] }
    }
    return [try parse(0..<count)]
  }

  package static func usable(_ inputs: [Input], asWritten: Bool = false) throws -> BuiltSchema {
    let built = try build(inputs, asWritten: asWritten)
    try requireUsable(built)
    return built
  }

  package static let amplifyAdvice =
    "this is an Amplify model file, from which Amplify makes the service's schema; save that one with "
    + "`aws appsync get-introspection-schema --api-id ID --format JSON schema.json`"

  /// Throws unless operations can be checked against the schema.
  package static func requireUsable(_ built: BuiltSchema) throws {
    try refuseAmplifyModel(built.schema)
    guard let first = built.fatalFaults.first else { return }
    guard isSubgraph(built.schema) else { throw FatalFindings(built.fatalFaults) }
    let message =
      "this is a Federation subgraph, which can't stand alone; use the composed schema: the supergraph, "
      + "or the router's own reply to introspection"
    throw Finding(.unusableSchema, message, at: first.location?.source.start).noting(first.message, at: first.location)
  }

  /// It lacks the fields that Amplify makes for each model, even where it has a `Query` of its own.
  package static func refuseAmplifyModel(_ schema: Schema) throws {
    guard schema.directive(Name("model")) == nil, let model = schema.types.first(where: \.definition.isAmplifyModel)
    else { return }
    throw Finding(.unusableSchema, amplifyAdvice, at: model.definition.location.source.start)
  }

  private static func isJSON(_ bytes: [UInt8]) -> Bool {
    let head = Array(bytes.lazy.filter { !$0.isWhitespace }.prefix(2))
    return head.starts(with: "[".utf8) || head.starts(with: "{\"".utf8) || head.starts(with: "{}".utf8)
  }

  private static func isSubgraph(_ schema: Schema) -> Bool {
    let marks = Set(["key", "external", "extends", "shareable", "requires", "provides", "link"].map(Name.init))
    let directives = schema.types.flatMap { $0.definition.directives + $0.members.flatMap(\.directives) }
    return schema[Name("join__Graph")] == nil
      && (directives + schema.definition.directives).contains { marks.contains($0.name) }
  }
}

extension TypeDefinition {
  package var isAmplifyModel: Bool { !directives.isEmpty && directives[Name("model")] != nil }
}

extension BuiltSchema {
  /// The definitions that differ from another of their name, with what to do about each.
  package var schemaConflicts: [Finding] {
    conflicts.map { conflict in
      var finding = conflict
      finding.message += "; remove the older one, or name the right files with --schema or `schema`"
      return finding.waivable(by: .rule)
    }
  }
}
