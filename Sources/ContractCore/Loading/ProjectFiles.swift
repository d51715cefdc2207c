import ContractFiles
import GraphQLSyntax

/// A project's files of operations and of contracts, found and told apart.
struct ProjectFiles: Sendable {
  private(set) var operations: [FileScanner.Entry] = []
  private(set) var contracts: [FileScanner.Entry] = []
  private(set) var choice = Choice.all
  /// Warnings for what may be part of the project, and wasn't seen.
  private(set) var doubts: [Finding] = []

  private let configuration: Configuration
  /// Files that a scan may meet, and that are neither contracts nor operations.
  private var others: Set<Files.Identity>

  init(of configuration: Configuration, scope: Scope, schemaFiles: [FileScanner.Entry]) throws {
    self.configuration = configuration
    // A schema's folder may hold operations too, and those files are told apart by their contents.
    others = Self.identities(of: schemaFiles.filter { $0.isNamed || schemaFiles.count == 1 })
    for path in [configuration.path, configuration.lockPath] {
      if let status = path.flatMap(Files.status) { others.insert(status.identity) }
    }
    let defaults = Configuration.defaultNames.map { FilePath.join(configuration.folder, $0) }.filter(Files.exists)
    if defaults.count > 1, configuration.path.map(FilePath.name) == FilePath.name(of: defaults[0]) {
      let message = "\(defaults[1]) wasn't read, since \(defaults[0]) is the configuration; keep one of them"
      doubts.append(Finding(.unreadEntry, message, at: .line(1, of: defaults[1])))
    }
    let named = try scan(scope.paths)
    let configured = try scan(configuration.operations, suffixes: FileScanner.graphQLSuffixes)
    let found: [FileScanner.Entry]
    switch scope {
    case .whole(let paths):
      found = try scanOwnContracts(toleratingAbsence: !paths.isEmpty) + named
    case .contracts:
      found = try scanOwnContracts(toleratingAbsence: true).filter(\.isGraphQL) + named
    case .cases(let paths):
      var project = self
      let own = try project.scanOwnContracts(toleratingAbsence: true)
      let isInside =
        !Self.identities(of: named).isDisjoint(with: Self.identities(of: own + configured))
        || paths.contains(where: isInProjectFolder)
      found = isInside ? own + named : named
      if isInside {
        choice = .files(Self.identities(of: named + configured))
        doubts = project.doubts
      }
    }
    var seen = others
    operations = (configured + found.filter(\.isGraphQL)).filter { seen.insert($0.status.identity).inserted }
    contracts = found.filter { seen.insert($0.status.identity).inserted }
  }

  private mutating func scanOwnContracts(toleratingAbsence: Bool) throws -> [FileScanner.Entry] {
    try configuration.contractPaths.flatMap { path in
      do { return try scan([path], mayBeEmpty: configuration.contracts.isEmpty) } catch let fault as Finding
        where toleratingAbsence && fault.code == .missingFile
      {
        return []
      }
    }
  }

  private mutating func scan(
    _ paths: [String], suffixes: Set<String> = FileScanner.yamlSuffixes.union(FileScanner.graphQLSuffixes),
    mayBeEmpty: Bool = false
  ) throws -> [FileScanner.Entry] {
    let templates = configuration.templates.flatMap(Files.status)?.identity
    return try paths.flatMap { path in
      let survey = try FileScanner.survey([path], suffixes: suffixes) {
        templates != nil && Files.status($0)?.identity == templates
      }
      doubts += survey.unread
      if !mayBeEmpty,
        survey.entries.allSatisfy({ !$0.isNamed && (others.contains($0.status.identity) || Self.isBlank($0)) })
      {
        let kinds = suffixes == FileScanner.graphQLSuffixes ? "operations" : "contracts or operations"
        let shown = FilePath.shortened(path)
        let message = "\(shown) is named as a place for \(kinds), but holds none, so nothing there was checked"
        doubts.append(Finding(.emptyPath, message, at: .line(1, of: shown)))
      }
      return survey.entries
    }
  }

  /// Whether it holds nothing but comments.
  private static func isBlank(_ file: FileScanner.Entry) -> Bool {
    guard let text = try? Files.read(file.path) else { return false }
    return text.lazy.split(whereSeparator: \.isLineBreak).allSatisfy {
      ($0.first { !$0.isWhitespace } ?? UInt8(ascii: "#")) == "#"
    }
  }

  private func isInProjectFolder(_ path: String) -> Bool {
    let folders = (configuration.contractPaths + configuration.operations).filter(Files.isFolder)
    return folders.contains { FilePath.folder(Files.realPath($0), holds: Files.realPath(path)) }
  }

  private static func identities(of files: [FileScanner.Entry]) -> Set<Files.Identity> {
    Set(files.map(\.status.identity))
  }
}
