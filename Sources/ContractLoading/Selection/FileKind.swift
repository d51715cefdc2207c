import ContractFiles

/// What a list of paths is a place for.
package enum FileKind: String, Sendable {
  case contracts = "contracts or operations"
  case operations
  case sources = "Swift files"
  case fixtures = "JSON fixtures"

  private static let dependencyFolders: Set<String> = ["Pods", "Carthage", "DerivedData", "SourcePackages"]
  private static let bundles = [
    ".xcassets", ".xcodeproj", ".xcworkspace", ".xcframework", ".framework", ".xcresult", ".xcarchive", ".app", ".dSYM",
    ".doccarchive",
  ]

  package var suffixes: Set<String> {
    switch self {
    case .contracts: FileScanner.yamlSuffixes.union(FileScanner.graphQLSuffixes)
    case .operations: FileScanner.graphQLSuffixes
    case .sources: ["swift"]
    case .fixtures: ["json", "har"]
    }
  }

  /// Its key in the configuration.
  var key: String {
    switch self {
    case .contracts: "contracts"
    case .operations: "operations"
    case .sources: "sources"
    case .fixtures: "fixtures"
    }
  }

  /// Whether its files are so common that a scan must keep out of other people's folders.
  var isCommon: Bool { self == .sources || self == .fixtures }

  /// Whether a folder holds dependencies, or is one of Xcode's bundles.
  package static func isForeign(_ folder: String) -> Bool {
    dependencyFolders.contains(FilePath.name(of: folder)) || bundles.contains(where: folder.hasSuffix)
  }

  package func survey(
    _ paths: [String], pruningForeign: Bool = false, skipping isSkipped: @escaping (String) -> Bool = { _ in false }
  ) throws
    -> FileScanner.Survey
  {
    // A folder of operations has other JSON too, so a manifest must be asked for.
    let suffixes = suffixes.union(
      self == .operations && paths.inclusions.contains { $0.hasSuffix(".json") } ? ["json"] : [])
    return try FileScanner.survey(
      paths, suffixes: suffixes, skipping: isSkipped, pruning: { (isCommon || pruningForeign) && Self.isForeign($0) })
  }
}

extension FileScanner.Entry {
  var isUnreadByVoodoo: Bool { !isNamed && FilePath.suffix(of: path) == "yaml" }
}
