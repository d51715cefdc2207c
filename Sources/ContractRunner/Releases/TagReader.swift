import ContractBase
import ContractFiles
import ContractLoading
import GraphQLTypes

/// Loads the projects as they were at a tag: with its own configuration and schema if it has them, and else with today's.
final class TagReader {
  struct Project {
    let workspace: Workspace
    let hasOwnSchema: Bool
    /// The errors for what its own configuration names, and git doesn't have.
    let unread: [Finding]
    /// Today's, for what the tag's lock lacks, where that stands in for its schema.
    let laterSchema: Schema?
    /// The files of operations that were taken from a top folder which is gone, and may have been another program's.
    let strays: [String]
  }

  let copy: CommitCopy
  private let git: Git
  private let inputs: Inputs
  private let today: [Configuration]
  private let downloads = Memo<String, Result<Source, any Error>>()
  private var schemas: [String?: Schema?] = [:]
  /// That of the last tag that was read and had one.
  private var lastSchemas: [String?: Schema] = [:]
  private var homes: [String?: Set<String>] = [:]

  init(of today: [Configuration], in git: Git, inputs: Inputs) throws {
    self.today = today
    self.git = git
    self.inputs = inputs
    copy = try CommitCopy(of: git)
  }

  func projects(at tag: String) throws -> [Project] {
    try copy.move(to: Commit("refs/tags/\(tag)^{commit}", in: git))
    let own = try ownConfigurations()
    let plans = try zip(own ?? today, today).map { try plan($0, isOwn: own != nil, today: $1) }
    var loader = ProjectLoader(plans.map(\.configuration))
    // Only today's configuration may name a URL, so that no header goes to a host that an old one names.
    loader.download = { [downloads, inputs] url in
      try downloads.value(for: url) { Result { try inputs.network.downloadSchema(from: url) } }.get()
    }
    return zip(try loader.workspaces(), zip(plans, today).filter(\.0.configuration.isInRun)).map { workspace, pair in
      let (plan, today) = pair
      if plan.hasOwnSchema { lastSchemas[today.projectName] = workspace.project.schema }
      let paths = own != nil ? [] : workspace.project.catalog.files.filter { !$0.operations.isEmpty }.map(\.path)
      return Project(
        workspace: workspace, hasOwnSchema: plan.hasOwnSchema, unread: plan.unread,
        laterSchema: plan.configuration.schema == [plan.configuration.lockPath] ? schema(of: today) : nil,
        strays: paths.map(name).filter { path in
          path.contains("/") && !Files.hasEntry(FilePath.join(git.folder, String(path.prefix { $0 != "/" })))
        })
    }
  }

  /// From the top of the repository.
  func name(of place: String) -> String { FilePath.relative(place, from: copy.root) }

  private func schema(of today: Configuration) -> Schema? {
    let schema =
      schemas[today.projectName] ?? (try? SchemaSource.asWritten(today.schemaSources(), network: inputs.network).schema)
    schemas[today.projectName] = schema
    return schema
  }

  /// Nil unless the tag has a configuration with today's projects.
  private func ownConfigurations() throws -> [Configuration]? {
    guard !inputs.namesReleaseFiles || inputs.schema.isEmpty else { return nil }
    let paths = inputs.configurationPath.map { [$0] } ?? Configuration.defaultNames
    try copy.add(paths.map(copy.place))
    guard let path = paths.map(copy.place).first(where: Files.hasEntry) else { return nil }
    let projects = try Configuration(path: path).projects
    let own = today.compactMap { current -> Configuration? in
      guard var project = projects.first(where: { $0.projectName == current.projectName }) else { return nil }
      project.isInRun = current.isInRun
      if project.isInRun { inputs.applyForRelease(to: &project) }
      return project
    }
    return own.count == today.count ? own : nil
  }

  private func plan(_ written: Configuration, isOwn: Bool, today: Configuration) throws
    -> (configuration: Configuration, hasOwnSchema: Bool, unread: [Finding])
  {
    var configuration = written.moved(by: copy.place)
    try copy.add(
      configuration.schema + configuration.operations + configuration.contracts + configuration.fixtures + [
        configuration.lockPath
      ])
    var unread: [Finding] = []
    for (list, kind) in Self.lists {
      let paths = configuration[keyPath: list]
      let present = paths.inclusions.filter { Files.isLink($0) || (try? kind.survey([$0]))?.entries.isEmpty == false }
      // Today's paths may lead to what didn't exist yet.
      unread += paths.inclusions.filter { isOwn && !present.contains($0) && !Files.exists($0) && !Glob.isPattern($0) }
        .map {
          Finding(.missingFile, "\($0) isn't in git, though the tag's configuration names it", at: nil)
        }
      let former = isOwn || paths.isEmpty && kind != .operations ? [] : formerFiles(of: kind, today: today)
      configuration[keyPath: list] = (present + former).isEmpty ? [] : present + former + paths.exclusions
    }
    let own = ownSchema(of: configuration, today: today)
    // The lock has the part of a schema that the app used, though it may have been stale.
    let lock = [configuration.lockPath].filter {
      (try? SchemaLoader.usable([SchemaLoader.Input(TextFile.read($0))])) != nil
    }
    configuration.schema = try !own.isEmpty ? own : !lock.isEmpty ? lock : today.schemaSources()
    return (configuration, !own.isEmpty, unread)
  }

  private static var lists: [(WritableKeyPath<Configuration, [String]>, FileKind)] {
    [(\.operations, .operations), (\.sources, .sources), (\.contracts, .contracts), (\.fixtures, .fixtures)]
  }

  /// The tag's files that are gone today, by their paths in the working tree.
  private func goneFiles(endingIn suffixes: Set<String>) -> [String] {
    copy.paths.filter { path in
      suffixes.contains(FilePath.suffix(of: path))
        && !path.split(separator: "/").contains {
          $0.hasPrefix(".") || $0 == "node_modules" || FileKind.isForeign(String($0))
        }
    }.map { FilePath.join(git.folder, $0) }.filter { !Files.hasEntry($0) }
  }

  /// Today's configuration doesn't lead to a feature that has been removed since, and that is what a schema is likeliest
  /// to drop. So a file that is gone counts, if the nearest folder that remains holds any of today's files.
  private func formerFiles(of kind: FileKind, today: Configuration) -> [String] {
    guard kind == .operations || kind == .sources, !inputs.namesReleaseFiles else { return [] }
    let homes = homes[today.projectName] ?? Self.folders(ofFilesOf: today)
    self.homes[today.projectName] = homes
    return goneFiles(endingIn: kind.suffixes).filter { path in
      sequence(first: path, next: FilePath.folder).first(where: Files.isFolder).map(homes.contains) == true
    }.map(copy.place)
  }

  /// Every folder that holds one of the project's operations or sources, at any depth.
  private static func folders(ofFilesOf configuration: Configuration) -> Set<String> {
    let places: [(FileKind, [String])] = [
      (.operations, configuration.operations), (.operations, configuration.contractPaths()),
      (.sources, configuration.sources),
    ]
    let files = places.flatMap { kind, paths in (try? kind.survey(paths).entries) ?? [] }
    var folders: Set<String> = []
    for folder in Set(files.map { FilePath.folder(of: $0.path) }) {
      var folder = Files.realPath(folder)
      while folders.insert(folder).inserted { folder = FilePath.folder(of: folder) }
    }
    return folders
  }

  /// Its sources in the copy, under today's names or others. None if git doesn't have it.
  private func ownSchema(of configuration: Configuration, today: Configuration) -> [String] {
    let sources = (try? configuration.schemaSources()) ?? []
    guard !sources.contains(where: SchemaLoader.isURL) else { return [] }
    // A bare name may mean a file in `schema/`.
    let named = sources.inclusions.compactMap { path in
      [path, FilePath.join(FilePath.folder(of: path), "schema/" + FilePath.name(of: path))].first {
        (try? SchemaLoader.layout(of: [$0])) != nil
      }
    }
    guard named.isEmpty || named.count < sources.inclusions.count else { return named + sources.exclusions }
    let later = [schema(of: today), lastSchemas[today.projectName]].compactMap { $0 }
    let former = goneFiles(endingIn: FileScanner.schemaSuffixes).map(copy.place).filter { path in
      guard let built = try? SchemaLoader.build([SchemaLoader.Input(TextFile.read(path))]) else { return false }
      return later.contains(where: built.schema.mayBeEarlier)
    }
    let sdl = former.filter { FilePath.suffix(of: $0) != "json" }
    let all = named + (sdl.isEmpty ? former.prefix(1) : sdl[...])
    // What is left of a schema in several parts may be no schema.
    let isUsable = (try? SchemaLoader.usable(SchemaLoader.read(SchemaLoader.layout(of: all).parts))) != nil
    return isUsable ? all + sources.exclusions : []
  }
}
