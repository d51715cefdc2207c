import ContractBase
import ContractFiles
import ContractLoading
import ContractReleases
import ContractThreads
import GraphQLTypes
import SchemaChanges

/// `contracts diff`: the changes from one schema to another, or those that touch the apps of some locks.
package struct Comparison {
  package private(set) var changes: [ChangeImpact] = []
  /// The findings that either side may not be the schema that is meant.
  package private(set) var doubts: [Finding] = []
  package private(set) var notes: [String] = []

  /// Each of `olds` is a lock or a folder of locks. If there is just one, it may be a schema.
  package init(from olds: [String], to new: String, network: NetworkOptions) throws {
    let misplaced = "the schema goes last: contracts diff LOCK... SCHEMA"
    guard try Self.locks(at: new) == nil || (try? SchemaLoader.layout(of: [new])) != nil else {
      throw Finding(.unusableSchema, "\(new) holds locks; \(misplaced)", at: nil)
    }
    let loading = Background { try SchemaSource.comparable(new, current: [olds[0]], lockPath: nil, network: network) }
    var files: [(path: String, name: ReleaseName)] = []
    var texts: [String: Source] = [:]
    for old in olds {
      if let found = try Self.locks(at: old) {
        files += found
        let folders = ((try? Files.names(in: old)) ?? []).filter { !$0.hasPrefix(".") }.map { FilePath.join(old, $0) }
        notes += folders.filter { folder in
          Files.isFolder(folder) && !found.contains { FilePath.folder(folder, holds: $0.path) }
        }.sorted().map { "\($0) has no lock, so nothing in it was checked." }
        continue
      }
      guard !Files.isFolder(old) || (try? SchemaLoader.layout(of: [old])) != nil else {
        throw Finding(.missingFile, "\(old) holds no lock that can be read, and no schema", at: nil)
      }
      let (inputs, layout) = try SchemaSource.read(old, current: [new], lockPath: nil, network: network)
      let name = SchemaSource.title(of: old)
      let format = try inputs.count == 1 ? SchemaLock.format(of: inputs[0].source) : nil
      guard olds.count == 1, try format == nil || (format == .uses && loading.value().lock != nil) else {
        files.append((name, ReleaseName(file: FilePath.name(of: name))))
        texts[name] = inputs[0].source
        continue
      }
      let (older, newer) = (
        try SchemaSource.Older(name: name, inputs: inputs, doubts: layout.doubts), try loading.value()
      )
      changes = SchemaDiff.changes(from: older.schema, to: newer.schema).map { ChangeImpact($0, in: newer.schema) }
      doubts = older.doubts + newer.doubts
      return
    }
    let read = Release.read(files, texts: texts)
    guard read.faults.isEmpty else { throw FatalFindings(read.faults) }
    let set = try ReleaseSet(Self.toldApart(read.releases))
    let newer = try loading.value()
    guard newer.lock == nil else {
      throw Finding(.unusableSchema, "\(new) is a lock; \(misplaced)", at: nil)
    }
    let impacts = try set.impacts(of: newer.schema, withSafeChanges: true)
    changes = impacts.map(ChangeImpact.init)
    doubts = newer.doubts
    if set.releases.count > 1 {
      let broken = Set(impacts.filter { $0.change.severity == .breaking }.flatMap(\.hits.keys))
      notes.append(set.verdict(breaking: broken))
    }
    notes += set.caveats
  }

  /// Nil unless it is a folder or a pattern with a lock of ours in it. A schema's folder may have another tool's.
  private static func locks(at source: String) throws -> [(path: String, name: ReleaseName)]? {
    guard !SchemaLoader.isURL(source), !source.hasPrefix("git:"),
      Files.isFolder(source) || (!Files.exists(source) && Glob.isPattern(source)),
      case let found = try Release.locks(in: source),
      found.locks.contains(where: { Files.head(of: $0.path, count: 4096).contains(SchemaLock.header) })
    else { return nil }
    guard found.unread.isEmpty else { throw FatalFindings(found.unread) }
    return found.locks
  }

  /// Each file once. Those whose names say nothing, or are another's too, go by their paths.
  private static func toldApart(_ all: [Release]) -> [Release] {
    var seen: Set<String> = []
    let releases = all.filter { seen.insert(Files.realPath($0.path ?? "")).inserted }
    let namesakes = Dictionary(grouping: releases, by: \.name)
    let shared = Set(namesakes.values.filter { $0.count > 1 }.joined().map { FilePath.folder(of: $0.path ?? "") })
    return releases.map { release in
      var release = release
      let path = release.path ?? ""
      if release.name.description == "schema" {
        release.name = ReleaseName(path)
      } else if shared.contains(FilePath.folder(of: path)) {
        release.name = ReleaseName(file: path)
      }
      return release
    }
  }
}
