import ContractBase
import ContractFiles

/// A project's files, found and told apart.
package struct ProjectFiles: Sendable {
  private(set) var operations: [FileScanner.Entry] = []
  private(set) var contracts: [FileScanner.Entry] = []
  private(set) var sources: [FileScanner.Entry] = []
  private(set) var fixtures: [FileScanner.Entry] = []
  private(set) var choice = Choice.all
  /// The Swift files whose replies belong to what is run.
  private(set) var replySources = Choice.all
  /// Findings for what may be part of the project, and wasn't seen.
  package private(set) var doubts: [Finding] = []
  /// The files and folders that `!` patterns left out.
  package private(set) var excluded: Set<String> = []

  /// The paths that were scanned for contracts.
  private(set) var contractPlaces: [String] = []
  private let configuration: Configuration
  private let cache: LoadCache
  /// Files that a scan may meet, and that are neither contracts nor operations.
  private var others: Set<Files.Identity>

  init(
    of configuration: Configuration, scope: Scope, schemaFiles: [FileScanner.Entry], foreign: Set<Files.Identity> = [],
    cache: LoadCache = LoadCache(),
    timings: Timings = Timings()
  ) throws {
    self.configuration = configuration
    self.cache = cache
    // A schema's folder may hold operations too, and those files are told apart by their contents.
    others = (schemaFiles.filter { $0.isNamed || schemaFiles.count == 1 }).identities
    for path in [configuration.path, configuration.lockPath, configuration.baseline] {
      if let status = path.flatMap(Files.status) { others.insert(status.identity) }
    }
    let defaults = Configuration.defaultNames.map { FilePath.join(configuration.folder, $0) }.filter(Files.exists)
    if defaults.count > 1, configuration.path.map(FilePath.name) == FilePath.name(of: defaults[0]) {
      let message = "\(defaults[1]) wasn't read, since \(defaults[0]) is the configuration; keep one of them"
      doubts.append(Finding(.unreadEntry, message, at: .line(1, of: defaults[1])))
    }
    if !configuration.sources.isEmpty {
      sources = try timings.measure(.readSources) { try scan(configuration.sources, for: .sources) }
    }
    if case .contracts = scope {} else { fixtures = try scan(configuration.fixtures, for: .fixtures) }
    let named = try scanPaths(scope.paths).filter { try !foreign.contains($0.status.identity) && !isExcluded($0) }
    let configured = try scan(configuration.operations, for: .operations)
    let found = try choose(scope, named: named, configured: configured)
    let namedFixtures = fixtures.identities.intersection(named.identities)
    var seen = others
    func unseen(_ files: [FileScanner.Entry]) -> [FileScanner.Entry] {
      files.filter { seen.insert($0.status.identity).inserted }
    }
    sources = unseen(sources + named.filter(\.isSwift))
    operations = unseen(configured + found.filter(\.isGraphQL))
    // A JSON file that is named under `contracts` is a contract, though a pattern of fixtures may match it.
    contracts = unseen(found.filter { !namedFixtures.contains($0.status.identity) })
    fixtures = unseen(fixtures)
    guard configuration.dialect.readsOnlyYML else { return }
    for file in contracts where file.isUnreadByVoodoo {
      let message = "Voodoo reads only .yml files from a folder, so this one wasn't read; rename it"
      doubts.append(
        Finding(.unreadEntry, message, at: .line(1, of: file.path))
          .waivable(by: configuration.exclusion(of: file.path, from: .contracts)))
    }
    contracts.removeAll(where: \.isUnreadByVoodoo)
  }

  var withoutFixtures: ProjectFiles {
    var files = self
    files.fixtures = []
    return files
  }

  /// The JSON files in the places for contracts, which a scan takes for bodies and so passes over.
  package func jsonBesideContracts() -> [FileScanner.Entry] {
    let found = contractPlaces.inclusions.flatMap { place in
      let paths = [place] + contractPlaces.exclusions + configuration.contracts.exclusions
      return (try? cache.surveys.value(for: [], tag: paths) { try FileKind.fixtures.survey(paths) }.entries) ?? []
    }
    let known = found.isEmpty ? [] : contracts.identities
    return found.filter { $0.isJSON && !known.contains($0.status.identity) }
  }

  /// All that may give a case.
  var identities: Set<Files.Identity> { (operations + contracts + sources + fixtures).identities }

  /// Settles which files give cases, and returns those that may hold contracts.
  private mutating func choose(_ scope: Scope, named: [FileScanner.Entry], configured: [FileScanner.Entry]) throws
    -> [FileScanner.Entry]
  {
    switch scope {
    case .whole(let paths):
      return try scanOwnContracts(toleratingAbsence: !paths.isEmpty) + named
    case .contracts:
      replySources = .files([])
      return try scanOwnContracts(toleratingAbsence: true).filter(\.isGraphQL) + named
    case .cases(let paths):
      var project = self
      let own = try project.scanOwnContracts(toleratingAbsence: true)
      guard
        !named.identities.isDisjoint(with: (own + configured + sources + fixtures).identities)
          || paths.contains(where: isInProjectFolder)
      else {
        fixtures = []
        replySources = .files(named.identities)
        return named
      }
      choice = .files((named + configured).identities)
      doubts = project.doubts
      contractPlaces = project.contractPlaces
      return own + named
    }
  }

  /// A path on the command line brings in nothing that the configuration leaves out.
  private func isExcluded(_ file: FileScanner.Entry) throws -> Bool {
    let isJSON = FileKind.fixtures.suffixes.contains(FilePath.suffix(of: file.path))
    let own =
      file.isSwift
      ? configuration.sources : file.isGraphQL ? configuration.operations : isJSON ? configuration.fixtures : []
    return try Exclusions(in: own + (file.isSwift ? [] : configuration.contracts)).covers(file.path)
  }

  /// What the command line's paths hold, and those of the project's sources and fixtures that lie in them.
  private mutating func scanPaths(_ paths: [String]) throws -> [FileScanner.Entry] {
    let known = (sources + fixtures).identities
    return try paths.inclusions.flatMap { path in
      let suffixes = FileKind.sources.suffixes.union(FileKind.fixtures.suffixes)
      let inside =
        known.isEmpty
        ? []
        : try FileScanner.survey([path] + paths.exclusions, suffixes: suffixes).entries.filter {
          known.contains($0.status.identity)
        }
      return try inside + scan([path] + paths.exclusions, for: .contracts, mayBeEmpty: !inside.isEmpty)
    }
  }

  private mutating func scanOwnContracts(toleratingAbsence: Bool) throws -> [FileScanner.Entry] {
    let paths = configuration.contractPaths()
    return try paths.inclusions.flatMap { path in
      do {
        return try scan(
          [path] + paths.exclusions, for: .contracts, mayBeEmpty: configuration.contracts.inclusions.isEmpty)
      } catch let fault as Finding
        where toleratingAbsence && fault.code == .missingFile
      {
        return []
      }
    }
  }

  private mutating func scan(_ paths: [String], for kind: FileKind, mayBeEmpty: Bool = false) throws -> [FileScanner
    .Entry]
  {
    let exclusions = paths.exclusions
    if kind == .contracts { contractPlaces += paths }
    if let first = exclusions.first, exclusions.count == paths.count {
      doubts.append(
        Finding(
          .emptyPath, "\(first) only leaves files out, and no path names any \(kind.rawValue), so none were checked",
          at: .line(1, of: configuration.path ?? first)))
    }
    return try paths.inclusions.flatMap { path in
      let isCatchAll = path == FilePath.join(configuration.folder, Configuration.anyOperations)
      let survey = try survey([path] + exclusions, for: kind, isCommon: kind.isCommon || isCatchAll)
      doubts += survey.unread.map { finding in
        guard finding.code == .unreadEntry, let entry = finding.location?.path else { return finding }
        return finding.waivable(by: configuration.exclusion(of: entry, from: kind))
      }
      excluded.formUnion(survey.excluded)
      if !mayBeEmpty, !isCatchAll, survey.excluded.isEmpty,
        survey.entries.allSatisfy({
          !$0.isNamed && (others.contains($0.status.identity) || !kind.isCommon && Self.isBlank($0))
        })
      {
        let shown = FilePath.shortened(path)
        let message =
          "\(shown) is named as a place for \(kind.rawValue), but holds none, so nothing there was checked; correct it, or take it out of `\(kind.key)`"
        doubts.append(Finding(.emptyPath, message, at: .line(1, of: shown)))
      }
      return survey.entries
    }
  }

  private func survey(_ paths: [String], for kind: FileKind, isCommon: Bool) throws -> FileScanner.Survey {
    let templates = configuration.templates.flatMap(Files.status)?.identity
    func survey() throws -> FileScanner.Survey {
      // The last fixture may come and go, and that doesn't stop a run.
      do {
        return try kind.survey(paths, pruningForeign: isCommon) {
          templates != nil && Files.status($0)?.identity == templates
        }
      } catch let fault as Finding where fault.code == .missingFile && isCommon && Glob.isPattern(paths[0]) {
        return FileScanner.Survey()
      }
    }
    guard kind.isCommon || cache.isForOneLoad else { return try survey() }
    return try cache.surveys.value(
      for: configuration.stamp, tag: [kind.rawValue, configuration.templates ?? ""] + paths, survey)
  }

  /// Whether it holds nothing but comments.
  private static func isBlank(_ file: FileScanner.Entry) -> Bool {
    guard let text = try? Files.read(file.path) else { return false }
    return text.lazy.split(whereSeparator: \.isLineBreak).allSatisfy {
      ($0.first { !$0.isWhitespace } ?? UInt8(ascii: "#")) == "#"
    }
  }

  private func isInProjectFolder(_ path: String) -> Bool {
    let folders =
      (configuration.contractPaths() + configuration.operations + configuration.sources + configuration.fixtures)
      .filter(
        Files.isFolder)
    return folders.contains { FilePath.folder(Files.realPath($0), holds: Files.realPath(path)) }
  }
}
