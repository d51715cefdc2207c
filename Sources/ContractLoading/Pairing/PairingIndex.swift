import ContractBase
import ContractCore
import GraphQLSyntax

/// Finds the few operations that a reply may answer, so that pairing doesn't try them all.
///
/// Operations and replies are both taken as sets of features, each a key and the key that it lies under.
struct PairingIndex: Sendable {
  struct ByRole: Sendable {
    let app: PairingIndex
    let tests: PairingIndex
    let testsByFile: [String: PairingIndex]
  }

  /// The features of a reply.
  struct Keys {
    private(set) var roots: Set<Int> = []
    private(set) var all: Set<Int> = []

    init(of reply: Value) {
      if let data = reply[.data] { add(data, under: nil) }
      for path in (reply[.errors]?.items ?? []).compactMap({ $0[.path]?.items }) where reply[.data]?.members == nil {
        var parent: Name?
        for key in path.compactMap(\.string).map(Name.init) {
          add(key, under: parent)
          parent = key
        }
      }
    }

    private mutating func add(_ value: Value, under parent: Name?) {
      for item in value.items ?? [] where parent != nil { add(item, under: parent) }
      for member in value.members ?? [] where member.key != .typename {
        add(member.key, under: parent)
        add(member.value, under: member.key)
      }
    }

    private mutating func add(_ key: Name, under parent: Name?) {
      all.insert(PairingIndex.feature(key, under: parent))
      if parent == nil { roots.insert(PairingIndex.feature(key, under: nil)) }
    }
  }

  private struct Entry: Sendable {
    let app: AppOperation
    let features: Set<Int>
  }

  private struct PlacedSelections: Hashable {
    let set: ObjectIdentifier
    let parent: Name?
  }

  /// How many operations are weighed for one reply, and how many of them are then checked in full.
  private static var weighLimit: Int { 128 }
  private static var checkLimit: Int { 12 }

  /// The smallest first, as is each list of positions.
  private let entries: [Entry]
  private var byFeature: [Int: [Int]] = [:]
  private var byFeatureSet: [Set<Int>: [Int]] = [:]
  private var byName: [String: [Int]] = [:]

  init(_ operations: [AppOperation]) {
    entries = operations.filter { !$0.operation.isLocal }.map {
      Entry(app: $0, features: Self.features(of: $0.operation))
    }
    .sorted { $0.features.count < $1.features.count }
    for (position, entry) in entries.enumerated() {
      for feature in entry.features { byFeature[feature, default: []].append(position) }
      byFeatureSet[entry.features, default: []].append(position)
      guard let name = entry.app.operation.name else { continue }
      byName[NameLikeness.stem(of: name.description).joined(), default: []].append(position)
    }
  }

  /// The likeliest of the operations that select a root key of the reply.
  func shortlist(for keys: Keys, names: NameLikeness) -> [AppOperation] {
    let named = names.stems.flatMap { byName[$0]?.prefix(4) ?? [] }
    var found = Set((byFeatureSet[keys.all] ?? []).prefix(Self.weighLimit / 4) + named)
    for feature in keys.roots { found.formUnion(byFeature[feature]?.prefix(Self.checkLimit) ?? []) }
    for list in lists(for: keys) where found.count < Self.weighLimit { found.formUnion(list.prefix(Self.weighLimit)) }
    let candidates = found.filter { !entries[$0].features.isDisjoint(with: keys.roots) }.sorted()
    guard candidates.count > Self.checkLimit else { return candidates.map { entries[$0].app } }
    let ranked = candidates.map { position -> (position: Int, rank: Rank) in
      let entry = entries[position]
      return (
        position, [keys.all.count(where: entry.features.contains), names.score(entry.app.operation.title), -position]
      )
    }
    let best = ranked.sorted { $0.rank > $1.rank }.prefix(Self.checkLimit).map(\.position)
    return Set(best + (byFeatureSet[keys.all] ?? []).prefix(2) + named.filter(candidates.contains)).sorted().map {
      entries[$0].app
    }
  }

  /// The operations that `name` is named after, as `book_page_response` and `BookPage.empty` are after `BookPageQuery`.
  func namesakes(of name: String) -> [AppOperation] {
    let first = NameLikeness.stem(of: NameLikeness.firstPart(of: name))
    let positions = byName[NameLikeness.stem(of: name).joined()] ?? (first.count > 1 ? byName[first.joined()] : nil)
    return (positions ?? []).map { entries[$0].app }
  }

  /// The operations that have every feature of the reply that any has. Only those can fit it.
  func covering(_ keys: Keys) -> some Sequence<AppOperation> {
    let known = keys.all.filter { byFeature[$0] != nil }
    return (lists(for: keys).first ?? []).lazy.filter { [entries] in entries[$0].features.isSuperset(of: known) }.map {
      [entries] in entries[$0].app
    }
  }

  /// The operations of each feature, the rarest first.
  private func lists(for keys: Keys) -> [[Int]] {
    keys.all.compactMap { byFeature[$0] }.sorted {
      $0.count == $1.count
        ? $0.prefix(Self.weighLimit).lexicographicallyPrecedes($1.prefix(Self.weighLimit)) : $0.count < $1.count
    }
  }

  private static func feature(_ key: Name, under parent: Name?) -> Int {
    Features.mix(parent?.fingerprint ?? 0, key.fingerprint)
  }

  private static func features(of operation: ResolvedOperation) -> Set<Int> {
    var features: Set<Int> = []
    var visited: Set<PlacedSelections> = []
    var pending: [(set: SelectionSet, parent: Name?)] = [(operation.definition.selectionSet, nil)]
    while let (set, parent) = pending.popLast() {
      guard visited.insert(PlacedSelections(set: ObjectIdentifier(set), parent: parent)).inserted else { continue }
      for field in operation.fragments.fields(in: [set]) where field.key != .typename {
        features.insert(feature(field.key, under: parent))
        if let children = field.selectionSet { pending.append((children, field.key)) }
      }
    }
    return features
  }
}

extension PairingIndex.ByRole {
  init(_ catalog: OperationCatalog) {
    let others = catalog.files.flatMap(\.operations).filter { ![.app, .variant, .copy].contains($0.role) }
    let byFile = Dictionary(grouping: others, by: \.operation.definition.location.source.path)
    self.init(
      app: PairingIndex(catalog.operations), tests: PairingIndex(others),
      testsByFile: byFile.mapValues(PairingIndex.init))
  }
}
