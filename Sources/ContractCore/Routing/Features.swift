import GraphQLSyntax

/// Hashes of the small facts that make up a request, such as "selects `hero.name`" or "has `$id` = 7".
///
/// A contract matches only requests that have all of its features, so it can be filed under its rarest one.
enum Features {
  /// How many fields of one operation are looked at. Fragments can make their number exponential.
  private static var fieldLimit: Int { 4096 }

  static func mix(_ first: Int, _ second: Int) -> Int {
    let product = (first ^ (first >> 31) ^ second &* 31) &* 0x2545_F491_4F6C_DD1D
    return product ^ (product >> 29)
  }

  static func of(operation name: Name) -> Int { mix(1, name.fingerprint) }
  static func of(header: Header) -> Int { mix(header.name.lowercased().hashValue, header.value.hashValue) }
  static func of(segment: String, at index: Int) -> Int { mix(index + 4, segment.hashValue) }

  static func add(variables: [Value.Member], to features: inout [Int]) {
    for member in variables { add(member.value, under: mix(2, member.key.fingerprint), values: [], to: &features) }
  }

  /// Adds each path of response keys and, given `values`, each argument. Returns false if there were too many.
  static func add(selectionsOf operation: ResolvedOperation, values: [Value.Member]?, to features: inout [Int]) -> Bool
  {
    var pending = [(set: operation.definition.selectionSet, path: 3)]
    var next = 0
    var count = 0
    while next < pending.count {
      let (set, parent) = pending[next]
      var visited = NameIndex()
      operation.fragments.forEachField(in: set, visited: &visited) { field in
        guard field.name != .typename else { return }
        let path = mix(parent, field.key.fingerprint)
        features.append(path)
        for argument in field.arguments {
          if let values {
            add(argument.value, under: mix(path, ~argument.key.fingerprint), values: values, to: &features)
          }
        }
        if let children = field.selectionSet { pending.append((children, path)) }
        count += 1
      }
      next += 1
      count += visited.count
      if count > fieldLimit { return false }
    }
    return true
  }

  private static func add(_ value: Value, under path: Int, values: [Value.Member], to features: inout [Int]) {
    switch value.kind {
    case .variable(let name): if let value = values[name] { add(value, under: path, values: [], to: &features) }
    case .list(let items): for item in items { add(item, under: path, values: values, to: &features) }
    case .object(let members):
      for member in members {
        add(member.value, under: mix(path, member.key.fingerprint), values: values, to: &features)
      }
    case .enumValue(let name): features.append(mix(path, name.description.hashValue))
    default: features.append(mix(path, (value.string ?? value.canonicalNumber ?? value.json).hashValue))
    }
  }
}

/// Finds the operations that an anonymous selector might match, without trying them all.
struct SelectionIndex: Sendable {
  private var operations: [Int: [Int]] = [:]
  private var unindexed: [Int] = []
  private let count: Int

  init(_ all: [ResolvedOperation]) {
    count = all.count
    for (index, operation) in all.enumerated() {
      var features: [Int] = []
      guard Features.add(selectionsOf: operation, values: nil, to: &features) else {
        unindexed.append(index)
        continue
      }
      for feature in features where operations[feature]?.last != index {
        operations[feature, default: []].append(index)
      }
    }
  }

  func candidates(for selector: ResolvedOperation) -> [Int] {
    var features: [Int] = []
    _ = Features.add(selectionsOf: selector, values: nil, to: &features)
    let lists = features.map { operations[$0] ?? [] }.sorted { $0.count < $1.count }
    guard let rarest = lists.first else { return Array(0..<count) }
    let found = rarest.filter { index in
      lists.allSatisfy { list in
        let position = list.partitionPoint { $0 >= index }
        return position < list.count && list[position] == index
      }
    }
    return (found + unindexed).sorted()
  }
}
