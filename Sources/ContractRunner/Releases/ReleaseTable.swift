import ContractBase
import ContractFiles
import ContractLoading
import ContractReleases
import GraphQLTypes
import SchemaChanges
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
    /// Whether it needs what the schema of an earlier tag lacks, which is no break, since it never met that schema.
    package fileprivate(set) var isTooNew = false
    /// How many of its operations its own schema rejected.
    package let invalidCount: Int

    fileprivate init(invalidCount: Int) { self.invalidCount = invalidCount }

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
    package let name: String
    package let impacts: [ReleaseImpact]
    /// One for each release.
    package let cells: [Cell]

    /// `tag` is the last that has the schema, if it is a tag's.
    fileprivate init(_ name: String, _ schema: Schema, at tag: ReleaseName? = nil, against set: ReleaseSet) throws {
      self.name = name
      let later = set.releases.indices.filter { position in
        guard let tag, set.names.contains(where: { $0.series == tag.series }) else { return false }
        return set.releases[position].path == nil
          || (set.names[position].series == tag.series && set.names[position] > tag)
      }
      impacts = try set.impacts(of: schema, ignoring: Set(later))
      var cells = set.releases.map { Cell(invalidCount: $0.invalidCount) }
      for impact in later.isEmpty ? [] : try set.impacts(of: schema) where impact.change.severity == .breaking {
        for release in later where impact.hits[release] != nil { cells[release].isTooNew = true }
      }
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
    let fitted = try OlderSchema(of: current, in: configuration, inputs: inputs).older.map { [$0.schema] } ?? []
    set = try ReleaseSet(
      kept.releases + (shipment.isEmpty ? [] : [Release(unreleased: shipment, fitting: fitted + [current])]))
    project = workspace.name
    let unseen = "Part of the working tree couldn't be read, and isn't checked; `contracts verify` says which."
    notes = set.caveats + (shipment.unread.isEmpty ? [] : [unseen])

    let own = try configuration.schemaSources()
    let title = listed(own.inclusions.map(SchemaSource.title), "and", limit: 2)
    var runs = schemas.isEmpty ? [(name: title, schema: current, tags: [ReleaseName]())] : []
    for source in schemas {
      let tags = try Self.tags(matching: source, in: configuration.folder)
      var digest: String?
      for (done, each) in (tags?.map { "git:\($0)" } ?? [source]).enumerated() {
        progress(done, tags?.count ?? 1)
        let loaded = try SchemaSource.comparable(each, current: own, lockPath: nil, network: inputs.network)
        guard loaded.lock == nil else { throw Finding(.unusableSchema, "\(each) is a lock, and no schema", at: nil) }
        // Tags that follow each other with one schema share a column.
        if case let next = loaded.schema.digest, next != digest {
          digest = next
          runs.append((loaded.name, loaded.schema, []))
        }
        runs[runs.count - 1].schema = loaded.schema
        if let tags { runs[runs.count - 1].tags.append(tags[done]) }
      }
    }
    columns = try runs.map { [set] name, schema, tags in
      try Column(name + (tags.count > 1 ? " to \(tags[tags.count - 1])" : ""), schema, at: tags.last, against: set)
    }
    deprecations = try set.deprecations(in: runs[runs.count - 1].schema)
  }

  /// Nil unless the source is `git:PATTERN`.
  private static func tags(matching source: String, in folder: String) throws -> [ReleaseName]? {
    guard source.hasPrefix("git:"), case let pattern = String(source.dropFirst(4)),
      pattern.contains(where: "*?[".contains)
    else { return nil }
    let git = try Git(holding: folder)
    let tags = try git.tags(matching: pattern)
    guard !tags.isEmpty else { throw git.absence(ofTagsMatching: pattern) }
    return tags
  }
}
