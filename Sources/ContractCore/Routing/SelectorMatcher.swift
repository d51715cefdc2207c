import ContractBase
import GraphQLSyntax

/// Decides whether a query selector is a subset of an operation.
package struct SelectorMatcher {
  private let selector: ResolvedOperation
  private let operation: ResolvedOperation
  /// The variables' values. With `pinsVariables`, one that has none takes the literal that the selector has in its place.
  package private(set) var values: [Value.Member]
  private let pinsVariables: Bool
  private var compared: Set<[ObjectIdentifier]> = []

  private struct Task {
    let wanted: [SelectionSet]
    let offered: [SelectionSet]
    /// The last keys that lead here, for a message.
    let path: [Name]
  }

  package init(
    selector: ResolvedOperation, operation: ResolvedOperation, values: [Value.Member], pinsVariables: Bool = false
  ) {
    self.selector = selector.expanded
    self.operation = operation.expanded
    self.values = values
    self.pinsVariables = pinsVariables
  }

  package mutating func mismatch() -> Mismatch? {
    if selector === operation { return nil }
    let (wanted, offered) = (selector.definition, operation.definition)
    if let name = wanted.name, name != offered.name { return .operation(name) }
    if wanted.kind != offered.kind { return .kind(wanted.kind) }
    var pending = [Task(wanted: [wanted.selectionSet], offered: [offered.selectionSet], path: [])]
    while let task = pending.popLast() {
      // Fragments can lead to the same pair of selections by very many paths.
      if !selector.fragments.definitions.isEmpty,
        !compared.insert((task.wanted + task.offered).map(ObjectIdentifier.init)).inserted
      {
        continue
      }
      if let mismatch = compare(task, pending: &pending) { return mismatch }
    }
    return nil
  }

  private mutating func compare(_ task: Task, pending: inout [Task]) -> Mismatch? {
    let offered = Groups(operation.fragments.fields(in: task.offered))
    for fields in Groups(selector.fragments.fields(in: task.wanted)).groups {
      // Under different type conditions, one key can stand for different fields.
      var rest = fields[...]
      while let field = rest.first {
        let isSame = { (other: Field) in other.name == field.name && other.arguments.isEquivalent(to: field.arguments) }
        let children = rest.filter(isSame).compactMap(\.selectionSet)
        rest.removeAll(where: isSame)
        guard field.name != .typename else { continue }
        let path = Array(task.path.suffix(16)) + [field.key]
        var sets: [SelectionSet] = []
        var mismatch: Mismatch? = .field(path)
        for candidate in offered[field.key] where candidate.name == field.name {
          if let argument = field.arguments.first(where: { !matches($0.value, candidate.arguments[$0.key], depth: 0) })
          {
            if mismatch != nil {
              mismatch = .argument(path, argument, found: candidate.arguments[argument.key].map(filled))
            }
          } else {
            mismatch = nil
            if let set = candidate.selectionSet { sets.append(set) }
          }
        }
        if let mismatch { return mismatch }
        if !children.isEmpty { pending.append(Task(wanted: children, offered: sets, path: path)) }
      }
    }
    return nil
  }

  private func filled(_ value: Value) -> Value { value.variable.flatMap { values[$0] } ?? value }

  private mutating func matches(_ wanted: Value, _ offered: Value?, depth: Int) -> Bool {
    guard let offered else { return false }
    if wanted.variable != nil { return true }
    if let name = offered.variable {
      if let value = values[name] { return value.variable == nil && matches(wanted, value, depth: depth + 1) }
      if pinsVariables, wanted.isConstant { values.append(Value.Member(name, wanted)) }
      return pinsVariables
    }
    switch (wanted.kind, offered.kind) {
    case (.list(let wanted), .list(let offered)):
      return wanted.count == offered.count && zip(wanted, offered).allSatisfy { matches($0, $1, depth: depth + 1) }
    case (.list(let wanted), _):
      return wanted.count == 1 && !offered.isNull && matches(wanted[0], offered, depth: depth + 1)
    case (_, .list(let offered)):
      return offered.count == 1 && !wanted.isNull && matches(wanted, offered[0], depth: depth + 1)
    case (.object(let wanted), .object(let offered)):
      // A field whose variable has no value is absent.
      let isAbsent = { [values] (member: Value.Member) in member.value.variable.map { values[$0] == nil } ?? false }
      return offered.allSatisfy { wanted[$0.key] != nil || isAbsent($0) }
        && wanted.allSatisfy {
          ($0.value.variable != nil && depth > 0) || matches($0.value, offered[$0.key], depth: depth + 1)
        }
    default:
      return wanted.isSameInput(as: offered)
    }
  }

  /// Fields by response key.
  private struct Groups {
    private var keys = NameIndex()
    private(set) var groups: [[Field]] = []

    init(_ fields: [Field]) {
      for field in fields {
        if let known = keys.add(field.key) { groups[known].append(field) } else { groups.append([field]) }
      }
    }

    subscript(key: Name) -> [Field] { keys[key].map { groups[$0] } ?? [] }
  }
}

extension ResolvedOperation {
  /// Whether, as a selector, it matches a request for `other` whatever that request's variables are.
  package func matchesEveryRequest(for other: ResolvedOperation) -> Bool {
    var matcher = SelectorMatcher(selector: self, operation: other, values: [])
    return matcher.mismatch() == nil
  }

  /// A variable of `other` may stand for a literal, as one does for a credential.
  package func selectsNoMore(than other: ResolvedOperation) -> Bool {
    var matcher = SelectorMatcher(selector: self, operation: other, values: [], pinsVariables: true)
    return matcher.mismatch() == nil
  }
}

extension Value {
  fileprivate var isConstant: Bool {
    variable == nil && (items ?? members?.map(\.value) ?? []).allSatisfy(\.isConstant)
  }

  /// Equivalence, where `1` and `"1"` are also the same: no type takes both but `ID`, which reads them alike.
  func isSameInput(as other: Value) -> Bool {
    if let digits = number ?? other.number, digits == (string ?? other.string), Int(digits) != nil { return true }
    return isEquivalent(to: other)
  }

  /// Whether this has all that `wanted` has, and no other key but a credential's.
  package func isExactly(_ wanted: Value) -> Bool {
    if let members, wanted.members != nil {
      return includes(wanted) && members.allSatisfy { wanted[$0.key].map($0.value.isExactly) ?? $0.key.isCredential }
    }
    if let wanted = wanted.items { return items?.elementsEqual(wanted) { $0.isExactly($1) } == true }
    return isSameInput(as: wanted)
  }

  /// Whether this has all that `wanted` has. An object may have more keys, at any depth; a list may not have more items.
  func includes(_ wanted: Value) -> Bool {
    if let members = wanted.members {
      return self.members != nil && members.allSatisfy { self[$0.key]?.includes($0.value) == true }
    }
    if let wanted = wanted.items { return items?.elementsEqual(wanted) { $0.includes($1) } == true }
    return isSameInput(as: wanted)
  }
}
