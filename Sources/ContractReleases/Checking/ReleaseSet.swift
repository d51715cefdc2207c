import ContractBase
import ContractThreads
import GraphQLTypes
import SchemaChanges

/// Releases, in order, ready to be held against any number of schemas.
package struct ReleaseSet: Sendable {
  /// A deprecated part of a schema, and the positions of the releases that use it.
  package struct Deprecation: Sendable {
    package let coordinate: Coordinate
    package let reason: String?
    package let location: Location
    package var releases: Set<Int> = []
  }

  /// What makes two releases' changes the same change.
  private struct Cause: Hashable {
    let kind: SchemaChange.Kind
    let subject: Coordinate
    let outcome: String

    init(_ change: SchemaChange) {
      kind = change.kind
      subject = change.subject
      outcome = change.kind == .operationBroken ? change.message : change.outcome
    }
  }

  /// As versions, with the working tree last.
  package let releases: [Release]
  package let names: [ReleaseName]
  private let groups: [ReleaseGroup]

  package init(_ releases: [Release]) throws {
    self.releases = releases.filter { $0.path != nil }.sorted { $0.name < $1.name } + releases.filter { $0.path == nil }
    names = self.releases.map(\.name)
    groups = try ReleaseGroup.groups(of: self.releases)
  }

  /// The changes that touch some release, worst first. The safe ones are listed only `withSafeChanges`.
  package func impacts(of schema: Schema, withSafeChanges: Bool = false, ignoring ignored: Set<Int> = []) throws
    -> [ReleaseImpact]
  {
    let steps = groups.concurrentMap { SchemaStep(from: $0, to: schema, listingDeprecations: withSafeChanges) }
    var impacts: [Cause: ReleaseImpact] = [:]
    func add(_ effect: SchemaStep.Effect, operation: String?, releases: [Int]) {
      let releases = ignored.isEmpty ? releases : releases.filter { !ignored.contains($0) }
      guard withSafeChanges || effect.change.severity != .safe, !releases.isEmpty else { return }
      impacts[Cause(effect.change), default: ReleaseImpact(effect.change, in: schema, among: names)]
        .add(effect, operation: operation, releases: releases)
    }
    for (group, step) in zip(groups, steps) {
      guard let release = group.lock?.release else { continue }
      for change in step.changes { add(SchemaStep.Effect(change: change), operation: nil, releases: [release]) }
    }
    let found = try mapOperations { group, operation in
      try steps[group].effects(on: operation).map { (effect: $0, name: operation.name) }
    }
    // A release that has no schema of its own shows a removal only as an operation that is rejected.
    let removals = Dictionary(
      found.flatMap(\.outputs).map(\.effect).filter { $0.change.kind.isRemoval && $0.change.severity == .breaking }.map
      {
        ($0.change.coordinate, $0)
      }, uniquingKeysWith: { first, _ in first })
    for (effects, releases) in found {
      for (effect, name) in effects {
        let removal = effect.change.kind == .operationBroken ? removals[effect.change.coordinate] : nil
        add(removal ?? effect, operation: name, releases: releases)
      }
    }
    return SchemaChange.ordered(impacts.values.map(\.change)).compactMap { impacts[Cause($0)] }
  }

  /// What the schema has deprecated of all that the releases use, sorted.
  package func deprecations(in schema: Schema) throws -> [Deprecation] {
    @Sendable func deprecated(among uses: [Use]) -> [Coordinate] {
      uses.flatMap { use -> [Coordinate] in
        if case .member(let coordinate) = use { return [coordinate] }
        guard case .sentFreely(let type) = use else { return [] }
        return schema[type]?.memberNames.map { Coordinate(type, $0) } ?? []
      }.filter { schema.member(at: $0)?.isDeprecated == true }
    }
    var found = try mapOperations { [groups] group, operation in
      deprecated(among: Array(operation.usage(of: groups[group].schema).keys))
    }
    found += groups.compactMap(\.lock).map { (deprecated(among: Array($0.uses.uses)), [$0.release]) }
    var all: [Coordinate: Deprecation] = [:]
    for (coordinates, releases) in found {
      for coordinate in coordinates {
        guard let member = schema.member(at: coordinate) else { continue }
        all[
          coordinate,
          default: Deprecation(coordinate: coordinate, reason: member.deprecationReason, location: member.location)
        ]
        .releases.formUnion(releases)
      }
    }
    return all.values.sorted { $0.coordinate.description < $1.coordinate.description }
  }

  /// `transform` is given a group's position, and each of its operations, on all cores.
  private func mapOperations<Output: Sendable>(
    _ transform: @escaping @Sendable (Int, ShippedOperation) throws -> [Output]
  )
    throws -> [(outputs: [Output], releases: [Int])]
  {
    let work = groups.indices.flatMap { group in groups[group].members.chunks(of: 32).map { (group, $0) } }
    return try work.concurrentMap { group, members in
      Result {
        try members.map { (outputs: try transform(group, $0.read()), releases: $0.releases) }.filter {
          !$0.outputs.isEmpty
        }
      }
    }.flatMap { try $0.get() }
  }

  package func verdict(breaking broken: Set<Int>) -> String {
    "Of \(counted(releases.count, "release")), the schema breaks \(broken.isEmpty ? "none" : names.runs(at: broken))."
  }

  /// What a pass doesn't cover.
  package var caveats: [String] {
    var notes: [String] = []
    if case let partial = releases.indices.filter({ !releases[$0].unread.isEmpty }), let last = partial.last {
      notes.append(
        "Part of \(names.runs(at: partial)) couldn't be read when it was locked, and isn't checked, such as \(releases[last].unread[0])."
      )
    }
    if case let late = releases.indices.filter({ releases[$0].isLate }), !late.isEmpty {
      notes.append(
        "No schema of its own is known for \(names.runs(at: late)), so a change from before the locking counts only if it makes an operation invalid."
      )
    }
    if case let faulty = releases.indices.filter({ releases[$0].invalidCount > 0 }), !faulty.isEmpty {
      notes.append(
        "Some operations of \(names.runs(at: faulty)) were invalid from the start, and only their valid parts are checked."
      )
    }
    return notes
  }
}
