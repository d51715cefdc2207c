import ContractBase
import ContractCore
import ContractFiles
import ContractLoading
import GraphQLTypes

/// What lies in a project's folder, sorted by kind.
struct ProjectSurvey {
  let folder: String
  private(set) var schemaFiles: [FileScanner.Entry] = []
  /// Amplify's, which look like a schema and aren't the service's.
  private(set) var modelFiles: [String] = []
  private(set) var operationFiles: [FileScanner.Entry] = []
  private(set) var manifests: [FileScanner.Entry] = []
  private(set) var swiftFiles: [FileScanner.Entry] = []
  /// Those that may be fixtures.
  private(set) var jsonFiles: [FileScanner.Entry] = []
  private(set) var apolloConfigurations: [String] = []
  /// Dependencies and the products of builds, which weren't entered.
  private(set) var foreignFolders: [String] = []

  private static let products: Set<String> = ["build", "dist", "venv"]

  init(folder: String) throws {
    self.folder = folder
    var foreign: [String] = []
    let suffixes = FileScanner.schemaSuffixes.union(FileKind.sources.suffixes).union(FileKind.fixtures.suffixes)
    let found = try FileScanner.survey(
      [folder.isEmpty ? "." : folder], suffixes: suffixes,
      skipping: { path in
        let isForeign =
          FileKind.isForeign(path) || Self.products.contains(FilePath.name(of: path))
          || ("/" + path).hasSuffix("/vendor/bundle")
        if isForeign, !foreign.contains(path) { foreign.append(path) }
        return isForeign
      })
    foreignFolders = foreign.sorted()
    for file in found.entries { add(file) }
  }

  /// Whether the folder is an app's, whatever was recognised in it.
  var isOccupied: Bool {
    !schemaFiles.isEmpty || !modelFiles.isEmpty || !operationFiles.isEmpty || !swiftFiles.isEmpty
      || !apolloConfigurations.isEmpty
  }

  /// The paths of those that have an operation for the schema.
  func manifests(for schema: Schema) -> [String] {
    manifests.filter { OperationCatalog([$0]).operations.contains { $0.operation.rootsKnown(to: schema) > 0 } }.map(
      \.path)
  }

  /// A saved request has an operation too, but under the key `query`.
  private static func isManifest(_ file: FileScanner.Entry, startingWith head: [UInt8]) -> Bool {
    guard ["persisted-query-manifest", "\"query ", "\"mutation ", "\"subscription "].contains(where: head.contains),
      case let manifest = OperationFile(manifest: file.path), manifest.faults.isEmpty
    else { return false }
    return manifest.texts.contains { $0.persistedID != "query" }
  }

  private mutating func add(_ file: FileScanner.Entry) {
    let name = FilePath.name(of: file.path)
    if file.isSwift {
      swiftFiles.append(file)
    } else if file.isGraphQL {
      let document = OperationFile(path: file.path).document
      if let document, document.types.contains(where: \.isAmplifyModel),
        !document.directives.contains(where: { $0.name.isSpelled("model") })
      {
        modelFiles.append(file.path)
      } else if document?.definesTypeSystem ?? (name.lowercased().hasPrefix("schema") || name.hasSuffix("s")) {
        schemaFiles.append(file)
      } else {
        operationFiles.append(file)
      }
    } else if name.hasPrefix("apollo-codegen-config") {
      apolloConfigurations.append(file.path)
    } else if file.isJSON, file.status.isRegular,
      case let head = Files.head(of: file.path, count: 600).filter({ $0 != 0 }),
      head.contains("\"__schema\"") || Self.isManifest(file, startingWith: head)
    {
      if head.contains("\"__schema\"") { schemaFiles.append(file) } else { manifests.append(file) }
    } else {
      jsonFiles.append(file)
    }
  }
}
