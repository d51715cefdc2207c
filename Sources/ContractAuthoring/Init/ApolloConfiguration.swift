import ContractBase
import ContractCore
import ContractFiles

/// What an `apollo-codegen-config.json` says of where an app's GraphQL is.
struct ApolloConfiguration {
  /// Search paths, and the files that they lead to today.
  struct Search {
    /// From the working directory. One that matches nothing would stop a run, so it is joined to another if it can be.
    private(set) var patterns: [String] = []
    private(set) var unmatched: [String] = []
    private(set) var files: [FileScanner.Entry] = []
    /// The `!` patterns that leave nothing out, as they are written.
    let ignored: [String]

    fileprivate init(_ paths: Value?, default fallback: String, in folder: String, suffixes: Set<String>) {
      let given = paths?.items?.compactMap(\.string) ?? [fallback]
      // To Apollo, a last `*` is the files of a folder, and not those below it.
      let files = ".{\(suffixes.sorted().joined(separator: ","))}"
      ignored = given.filter { $0.hasPrefix("!") && !Self.isObeyed($0) }
      let all = given.filter { !$0.hasPrefix("!") || Self.isObeyed($0) }.map {
        guard $0.hasPrefix("!") else { return FilePath.join(folder, $0) + ($0.hasSuffix("/*") ? files : "") }
        return "!" + FilePath.join(folder, String($0.dropFirst()))
          + ($0.hasSuffix("*") && !$0.hasSuffix(".*") ? files : "")
      }
      for pattern in all.inclusions {
        let found = (try? FileScanner.survey([pattern] + all.exclusions, suffixes: suffixes).entries) ?? []
        if found.isEmpty { unmatched.append(pattern) } else { patterns.append(pattern) }
        self.files += found
      }
      guard !patterns.isEmpty else { return }
      if !unmatched.isEmpty, let joined = PathPatterns.joining([patterns[0]] + unmatched) {
        patterns[0] = joined
        unmatched = []
      }
      patterns += all.exclusions
    }

    /// Apollo's code generator takes a `!` pattern for one only if it has `**`. It then leaves out the files that the
    /// pattern matches, and nothing in the folders that it matches.
    private static func isObeyed(_ exclusion: String) -> Bool {
      let name = FilePath.name(of: exclusion)
      return exclusion.contains("**") && !name.hasSuffix("**") && (name.contains(".") || name.hasSuffix("*"))
    }
  }

  let path: String
  let schema: Search
  let operations: Search
  private let download: Value?

  var folder: String { FilePath.folder(of: path) }

  init(path: String) throws {
    let root = try TextFile.parsing(TextFile.read(path), JSONParser.parse).root
    let folder = FilePath.folder(of: path)
    self.path = path
    schema = Search(
      root["input"]?["schemaSearchPaths"], default: "**/*.graphqls", in: folder, suffixes: FileScanner.schemaSuffixes)
    operations = Search(
      root["input"]?["operationSearchPaths"], default: "**/*.graphql", in: folder, suffixes: FileScanner.graphQLSuffixes
    )
    download = root["schemaDownload"] ?? root["schemaDownloadConfiguration"]
  }

  /// Whether the schema is yet to be downloaded, though extensions of it may be there.
  var lacksSchema: Bool { schema.files.isEmpty || (download != nil && SchemaCandidate.areOnlyExtensions(schema.files)) }

  /// How to get the schema that isn't there. Nothing of it is run.
  var downloadAdvice: [String] {
    let absence =
      "\(path) needs the schema \(download?["outputPath"]?.string.map { FilePath.join(folder, $0) } ?? listed(schema.unmatched, "and", limit: 2)), which isn't there"
    guard let download else { return [absence + ", and doesn't say where it comes from."] }
    // Apollo's tool takes its paths from where it is run.
    let fetch =
      (folder.isEmpty ? "" : "cd \(folder.shellQuoted) && ")
      + "./apollo-ios-cli fetch-schema --path \(FilePath.name(of: path).shellQuoted)"
    return [absence + "; git may be ignoring it. To download it, run:", "  " + fetch]
      + (ownCommand(download).map { ["or:", "  " + $0] } ?? [])
  }

  private func ownCommand(_ download: Value) -> String? {
    guard let url = download["downloadMethod"]?["introspection"]?["endpointURL"]?.string,
      let output = download["outputPath"]?.string,
      FilePath.suffix(of: output) != "json"
    else { return nil }
    // Their values are secrets.
    let names =
      download["headers"]?.items?.compactMap { $0["key"]?.string } ?? download["headers"]?.members?.map(
        \.key.description) ?? []
    let headers = names.map { " --header " + "\($0): VALUE".shellQuoted }.joined()
    return
      "contracts schema \(RequestURL(url).redacted.shellQuoted)\(headers) > \(FilePath.join(folder, output).shellQuoted)"
  }
}
