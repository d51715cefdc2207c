import ContractCore
import ContractFiles
import GraphQLSyntax

/// What lies in a project's folder: its schema, its operations, and JSON files that may be fixtures.
struct ProjectSurvey {
  private(set) var schemaFiles: [String] = []
  /// Schemas that were found and passed over for a likelier one.
  private(set) var otherSchemas: [String] = []
  private(set) var operationFiles: [String] = []
  private(set) var jsonFiles: [String] = []
  private(set) var apolloConfiguration: String?

  private static let foreignFolders: Set<String> = [
    "build", "deriveddata", "pods", "carthage", "vendor", "sourcepackages", "checkouts", "dist", "venv", "reports",
  ]
  private static let bundles: Set<String> = [
    "xcassets", "xcodeproj", "xcworkspace", "xcframework", "framework", "xcresult", "xcarchive", "app", "dsym",
  ]

  init(folder: String) throws {
    let found = try FileScanner.survey(
      [folder.isEmpty ? "." : folder], suffixes: FileScanner.schemaSuffixes
    ) {
      Self.foreignFolders.contains(FilePath.name(of: $0).lowercased()) || Self.bundles.contains(FilePath.suffix(of: $0))
    }
    var schemas: [FileScanner.Entry] = []
    for file in found.entries {
      if FilePath.name(of: file.path) == "apollo-codegen-config.json" {
        apolloConfiguration = apolloConfiguration ?? file.path
      } else if FilePath.suffix(of: file.path) != "json" {
        let parsed = OperationFile(path: file.path)
        let isSchema =
          parsed.document?.definesTypeSystem ?? FilePath.name(of: file.path).lowercased().hasPrefix("schema")
        if isSchema { schemas.append(file) } else { operationFiles.append(file.path) }
      } else if let text = try? TextFile.read(file.path),
        Array(text.bytes.prefix(300)).offset(of: Array("\"__schema\"".utf8)) != nil
      {
        schemas.append(file)
      } else {
        jsonFiles.append(file.path)
      }
    }
    if let apolloConfiguration {
      let input = try TextFile.parsing(TextFile.read(apolloConfiguration), JSONParser.parse).root["input"]
      let (wantedSchemas, wantedOperations) = (
        matches(input?["schemaSearchPaths"]), matches(input?["operationSearchPaths"])
      )
      if !wantedOperations.isDisjoint(with: operationFiles) {
        operationFiles.removeAll { !wantedOperations.contains($0) }
      }
      schemaFiles = schemas.map(\.path).filter(wantedSchemas.contains)
      if schemas.isEmpty { schemaFiles = wantedSchemas.sorted() }
    }
    if schemaFiles.isEmpty { choose(among: schemas) }
  }

  /// The files that Apollo's search paths name. They are relative to its configuration, and `!` excludes.
  private func matches(_ patterns: Value?) -> Set<String> {
    var paths: Set<String> = []
    for pattern in patterns?.items?.compactMap(\.string) ?? [] {
      let isExclusion = pattern.hasPrefix("!")
      let glob = FilePath.join(
        FilePath.folder(of: apolloConfiguration ?? ""), String(pattern.dropFirst(isExclusion ? 1 : 0)))
      let found =
        ((try? FileScanner.survey([glob], suffixes: FileScanner.schemaSuffixes).entries) ?? []).map(
          \.path)
      if isExclusion { paths.subtract(found) } else { paths.formUnion(found) }
    }
    return paths
  }

  /// Takes all the SDL if it fits together as one schema, and otherwise the largest file that stands alone.
  private mutating func choose(among files: [FileScanner.Entry]) {
    func isWhole(_ files: [FileScanner.Entry]) -> Bool {
      guard let built = try? SchemaLoader.build(SchemaLoader.read(files.map(SchemaLoader.Part.file))),
        built.fatalFaults.isEmpty
      else {
        return false
      }
      return files.count == 1 || !built.tolerableFaults().contains { $0.code == .duplicateField }
    }
    let sorted = files.sorted { $0.status.size > $1.status.size }
    let (sdl, json) = (
      sorted.filter { FilePath.suffix(of: $0.path) != "json" }, sorted.filter { FilePath.suffix(of: $0.path) == "json" }
    )
    let chosen = ([sdl] + (sdl + json).map { [$0] }).first(where: isWhole) ?? (sdl.isEmpty ? json : sdl)
    schemaFiles = chosen.map(\.path).sorted()
    otherSchemas = files.map(\.path).filter { !schemaFiles.contains($0) }
  }

  /// The operations as a short list of paths: their outermost folders, or the files of one that can't be named whole.
  func operationPaths(in root: String) -> [String] {
    var paths: [String] = []
    let known = Set(operationFiles)
    for (folder, files) in Dictionary(grouping: operationFiles, by: FilePath.folder).sorted(by: { $0.key < $1.key }) {
      if paths.contains(where: { folder.hasPrefix($0 + "/") }) { continue }
      let inside =
        folder == root ? nil : try? FileScanner.survey([folder], suffixes: FileScanner.graphQLSuffixes).entries
      let isWhole = inside?.allSatisfy { known.contains($0.path) || schemaFiles.contains($0.path) } == true
      paths += isWhole ? [folder] : files
    }
    return paths
  }
}
