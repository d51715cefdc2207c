import GraphQLSyntax

/// Finds the operations that an anonymous selector might match, without trying them all.
struct SelectionIndex: Sendable {
  /// The operations that have one feature, or else another, in order.
  private struct Holders {
    var exact: [Int]
    var open: [Int] = []

    var count: Int { exact.count + open.count }

    func contains(_ operation: Int) -> Bool { exact.hasInOrder(operation) || open.hasInOrder(operation) }
  }

  /// By each path of keys, each scalar argument with its value, and each other argument, which may take any.
  private var operations: [Int: [Int]] = [:]
  private var unindexed: [Int] = []
  private let count: Int

  init(_ all: [ResolvedOperation]) {
    count = all.count
    for (index, operation) in all.enumerated() {
      var features: [Int] = []
      let isListed = Features.forEachField(of: operation) { field, path in
        features.append(path)
        for argument in field.arguments {
          let place = Features.of(argument, at: path)
          features.append(Features.of(scalar: argument.value, under: place) ?? place)
        }
      }
      if !isListed { unindexed.append(index) }
      for feature in isListed ? features : [] where operations[feature]?.last != index {
        operations[feature, default: []].append(index)
      }
    }
  }

  func candidates(for selector: ResolvedOperation, byArguments: Bool) -> [Int] {
    var needs: [Holders] = []
    _ = Features.forEachField(of: selector) { field, path in
      needs.append(Holders(exact: operations[path] ?? []))
      for argument in byArguments ? field.arguments : [] {
        let place = Features.of(argument, at: path)
        guard let feature = Features.of(scalar: argument.value, under: place) else { continue }
        needs.append(Holders(exact: operations[feature] ?? [], open: operations[place] ?? []))
      }
    }
    needs.sort { $0.count < $1.count }
    guard let rarest = needs.first else { return Array(0..<count) }
    let found = Set(rarest.exact + rarest.open).filter { index in needs.allSatisfy { $0.contains(index) } }
    return (found + unindexed).sorted()
  }
}

extension [Int] {
  fileprivate func hasInOrder(_ number: Int) -> Bool {
    let position = partitionPoint { $0 >= number }
    return position < count && self[position] == number
  }
}
