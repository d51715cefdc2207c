import ContractBase
import GraphQLSyntax

/// Finds the operations that an anonymous selector might match, without trying them all.
struct SelectionIndex: Sendable {
  /// The operations that have one of several features. Each list is in order.
  private struct Holders {
    let lists: [[Int]]

    var count: Int { lists.reduce(0) { $0 + $1.count } }

    func contains(_ operation: Int) -> Bool { lists.contains { $0.hasInOrder(operation) } }
  }

  /// By each path of keys, each scalar in an argument with its value, and each place of a variable, which may take any.
  private var operations: [Int: [Int]] = [:]
  private var unindexed: [Int] = []
  private let count: Int

  init(_ all: [ResolvedOperation]) {
    count = all.count
    for (index, operation) in all.enumerated() {
      var features: [Int] = []
      let isListed = Features.forEachField(of: operation) { field, path in
        features.append(path)
        Self.forEachLeaf(inArgumentsOf: field, at: path) { scalar, places in features.append(scalar ?? places[0]) }
      }
      if !isListed { unindexed.append(index) }
      for feature in isListed ? features : [] where operations[feature]?.last != index {
        operations[feature, default: []].append(index)
      }
    }
  }

  /// The positions of the first `limit` operations that it might match.
  func candidates(for selector: ResolvedOperation, byArguments: Bool, limit: Int) -> [Int] {
    var needs: [Holders] = []
    func need(oneOf features: [Int]) { needs.append(Holders(lists: features.compactMap { operations[$0] })) }
    _ = Features.forEachField(of: selector) { field, path in
      need(oneOf: [path])
      guard byArguments else { return }
      Self.forEachLeaf(inArgumentsOf: field, at: path) { scalar, places in
        if let scalar { need(oneOf: [scalar] + places) }
      }
    }
    needs.sort { $0.count < $1.count }
    guard let rarest = needs.first else { return Array(0..<min(count, limit)) }
    var found = Set(unindexed)
    for list in rarest.lists {
      var taken = 0
      for index in list where needs.allSatisfy({ $0.contains(index) }) {
        found.insert(index)
        taken += 1
        if taken == limit { break }
      }
    }
    return Array(found.sorted().prefix(limit))
  }

  /// Visits each scalar's feature, or nil for a variable, with its place and those of the input objects around it.
  /// A list adds no place, since it may be written as its one item.
  private static func forEachLeaf(
    inArgumentsOf field: Field, at path: Int, _ visit: (_ scalar: Int?, _ places: [Int]) -> Void
  ) {
    func walk(_ value: Value, _ places: [Int]) {
      switch value.kind {
      case .list(let items): for item in items { walk(item, places) }
      case .object(let members):
        for member in members { walk(member.value, [Features.of(inputField: member, under: places[0])] + places) }
      default: visit(Features.of(scalar: value, under: places[0]), places)
      }
    }
    for argument in field.arguments { walk(argument.value, [Features.of(argument, at: path)]) }
  }
}

extension [Int] {
  fileprivate func hasInOrder(_ number: Int) -> Bool {
    let position = partitionPoint { $0 >= number }
    return position < count && self[position] == number
  }
}
