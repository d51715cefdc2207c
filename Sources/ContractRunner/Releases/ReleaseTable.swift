import ContractBase
import ContractFiles
import ContractLoading
import ContractReleases
import GraphQLTypes
import SwiftModels

/// `contracts releases`: one project's releases and its working tree, each against each schema.
package struct ReleaseTable: Sendable {
  /// What a schema does to a release.
  package struct Cell: Sendable {
    package private(set) var isBroken = false
    /// Those that it breaks, as far as their names are known.
    package private(set) var operations: Set<String> = []
    /// How many of its changes may surprise the release.
    package private(set) var warnings = 0

    fileprivate mutating func add(_ severity: SchemaChange.Severity, in operations: Set<String>) {
      guard severity == .breaking else {
        warnings += 1
        return
      }
      isBroken = true
      self.operations.formUnion(operations)
    }
  }

  package struct Column: Sendable {
    package fileprivate(set) var name: String
    package let impacts: [ReleaseImpact]
    /// One for each release.
    package let cells: [Cell]

    fileprivate init(_ name: String, _ schema: Schema, against set: ReleaseSet) throws {
      self.name = name
      impacts = try set.impacts(of: schema)
      var cells = [Cell](repeating: Cell(), count: set.releases.count)
      for impact in impacts {
        for (release, operations) in impact.hits { cells[release].add(impact.change.severity, in: operations) }
        for (release, operations) in impact.milderHits { cells[release].add(.dangerous, in: operations) }
      }
      self.cells = cells
    }
  }

  package let project: String?
  package let set: ReleaseSet
  package let columns: [Column]
  /// Those of the last schema.
  package let deprecations: [ReleaseSet.Deprecation]
  package let notes: [String]

  package var isBroken: Bool { columns.contains { $0.cells.contains(where: \.isBroken) } }

  /// For each series, the oldest release from which all work with a schema; nil if the newest doesn't.
  package func oldestWorking(in column: Column) -> [(oldest: ReleaseName?, newest: ReleaseName)] {
    let shipped = set.releases.indices.filter { set.releases[$0].path != nil }
    return Dictionary(grouping: shipped) { set.names[$0].series }.values.sorted { $0[0] < $1[0] }.map { series in
      let working = series.reversed().prefix { !column.cells[$0].isBroken }
      return (working.last.map { set.names[$0] }, set.names[series[series.count - 1]])
    }
  }

  /// One for each project that has releases. With no `schemas`, each has its own schema.
  package static func tables(inputs: Inputs, schemas: [String], progress: (Int, Int) -> Void) throws -> [ReleaseTable] {
    let workspaces = try inputs.workspaces()
    let tables = try zip(workspaces, ProjectModels.of(workspaces)).compactMap {
      try ReleaseTable(of: $0, models: $1, inputs: inputs, schemas: schemas, progress: progress)
    }
    guard tables.isEmpty else { return tables }
    let message =
      "\(workspaces[0].configuration.releaseFolder) has no release; make one with `contracts lock --release NAME`, "
      + "or one for each tag with `contracts lock --release 'git:*'`"
    throw Finding(.nothingToCheck, message, at: nil)
  }

  private init?(
    of workspace: Workspace, models: ProjectModels, inputs: Inputs, schemas: [String], progress: (Int, Int) -> Void
  ) throws {
    let configuration = workspace.configuration
    let kept = try ProjectReleases(of: configuration)
    guard kept.faults.isEmpty else { throw FatalFindings(kept.faults) }
    guard !kept.releases.isEmpty else { return nil }
    let current = workspace.project.schema
    let shipment = Shipment(workspace, models: models, hasOwnSchema: false)
    let fitted = try OlderSchema(of: current, in: configuration, inputs: inputs).older?.schema ?? current
    set = try ReleaseSet(kept.releases + (shipment.isEmpty ? [] : [Release(unreleased: shipment, fitting: fitted)]))
    project = workspace.name
    let unseen = "Part of the working tree couldn't be read, and isn't checked; `contracts verify` says which."
    notes = set.caveats + (shipment.unread.isEmpty ? [] : [unseen])

    let own = try configuration.schemaSources()
    var columns: [Column] = []
    var last = current
    if schemas.isEmpty {
      columns = [try Column(listed(own.inclusions.map(SchemaSource.title), "and", limit: 2), current, against: set)]
    }
    for source in schemas {
      let sources = try Self.expand(source, in: configuration.folder)
      var run: (first: String, digest: String)?
      for (done, each) in sources.enumerated() {
        progress(done, sources.count)
        let loaded = try SchemaSource.comparable(each, current: own, lockPath: nil, network: inputs.network)
        guard loaded.lock == nil else { throw Finding(.unusableSchema, "\(each) is a lock, and no schema", at: nil) }
        last = loaded.schema
        // Tags that follow each other with one schema share a column.
        if let first = run?.first, run?.digest == last.digest {
          columns[columns.count - 1].name = "\(first) to \(loaded.name.dropFirst(4))"
        } else {
          run = (loaded.name, last.digest)
          columns.append(try Column(loaded.name, last, against: set))
        }
      }
    }
    self.columns = columns
    deprecations = try set.deprecations(in: last)
  }

  /// `git:PATTERN` stands for each matching tag, and else for one reference.
  private static func expand(_ source: String, in folder: String) throws -> [String] {
    guard source.hasPrefix("git:"), case let pattern = String(source.dropFirst(4)),
      pattern.contains(where: "*?[".contains)
    else { return [source] }
    let git = try Git(holding: folder)
    let tags = try git.tags(matching: pattern)
    guard !tags.isEmpty else { throw git.absence(ofTagsMatching: pattern) }
    return tags.map { "git:\($0)" }
  }
}
