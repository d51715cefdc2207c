import ContractBase
import GraphQLSyntax

/// Hashes of the small facts that make up a request, such as "selects `hero.name`" or "has `$id` = 7".
///
/// A contract matches only requests that have all of its features, so it can be filed under its rarest one.
package enum Features {
  /// How many fields of one operation are looked at. Fragments can make their number exponential.
  private static var fieldLimit: Int { 4096 }

  package static func mix(_ first: Int, _ second: Int) -> Int {
    let product = (first ^ (first >> 31) ^ second &* 31) &* 0x2545_F491_4F6C_DD1D
    return product ^ (product >> 29)
  }

  static func of(operation name: Name) -> Int { mix(1, name.fingerprint) }
  static func of(header: Header) -> Int { mix(header.name.lowercased().hashValue, header.value.hashValue) }
  static func of(segment: String, at index: Int) -> Int { mix(index + 4, segment.hashValue) }
  static func of(queryItem item: (name: String, value: String)) -> Int {
    mix(~item.name.hashValue, item.value.hashValue)
  }

  static func add(variables: [Value.Member], to features: inout [Int]) {
    for member in variables { add(member.value, under: mix(2, member.key.fingerprint), values: [], to: &features) }
  }

  /// Adds each path of response keys, and each argument. Returns false if there were too many.
  static func add(selectionsOf operation: ResolvedOperation, values: [Value.Member], to features: inout [Int]) -> Bool {
    forEachField(of: operation) { field, path in
      features.append(path)
      for argument in field.arguments {
        add(argument.value, under: of(argument, at: path), values: values, to: &features)
      }
    }
  }

  static func of(_ argument: Value.Member, at path: Int) -> Int { mix(path, ~argument.key.fingerprint) }

  static func of(inputField member: Value.Member, under path: Int) -> Int { mix(path, member.key.fingerprint) }

  /// Nil unless the value is a constant that holds no others.
  static func of(scalar value: Value, under path: Int) -> Int? {
    switch value.kind {
    case .variable, .list, .object: nil
    case .enumValue(let name): mix(path, name.description.hashValue)
    // An ID may be a number or its digits.
    case .string(let text): mix(path, (Int(text).map(String.init) ?? text).hashValue)
    default: mix(path, (value.canonicalNumber ?? value.json).hashValue)
    }
  }

  /// Visits each field with the hash of its path. Returns false if there were too many.
  static func forEachField(of operation: ResolvedOperation, _ visit: (Field, _ path: Int) -> Void) -> Bool {
    let operation = operation.expanded
    var pending = [(set: operation.definition.selectionSet, path: 3)]
    var next = 0
    var count = 0
    while next < pending.count {
      let (set, parent) = pending[next]
      var visited = NameIndex()
      operation.fragments.forEachField(in: set, visited: &visited) { field in
        guard field.name != .typename else { return }
        let path = mix(parent, field.key.fingerprint)
        visit(field, path)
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
        add(member.value, under: of(inputField: member, under: path), values: values, to: &features)
      }
    default: if let feature = of(scalar: value, under: path) { features.append(feature) }
    }
  }
}
