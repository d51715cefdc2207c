import ContractBase
import GraphQLSyntax

/// A reply's whole `data`, split at its operation's `@defer`s, and if asked at its `@stream`s.
///
/// Each patch has all the fields of its fragment, even those that came before, since Apollo iOS reads them from there.
package struct DeferredParts {
  enum Content {
    case fragment
    /// One of a list's items after its `initialCount`. They follow each other.
    case item(isFirst: Bool, isLast: Bool)
  }

  struct Patch {
    let content: Content
    let directive: Directive
    /// The position of the patch that brings its directive's place; nil for the first result.
    let parent: Int?
    let path: [PathStep]
    var data: Value
    /// False if its `if` is a variable of unknown value.
    let isCertain: Bool

    var label: Value? { directive.arguments[.label].flatMap { $0.string == nil ? nil : $0 } }
  }

  /// An object of the data, with all that selects from it in any part.
  private struct Object {
    var value: Value
    let declared: NamedType?
    let selectors: [SelectionSet]
    let path: [PathStep]

    func item(_ item: Value, at index: Int) -> Object {
      Object(value: item, declared: declared, selectors: selectors, path: path + [.index(index)])
    }
  }

  private struct Selected {
    /// By response key.
    var fields: [Name: [Field]] = [:]
    var deferred: [(directive: Directive, set: SelectionSet)] = []
  }

  private struct Waiting {
    let content: Content
    let directive: Directive
    let parent: Int?
    let object: Object
    let sets: [SelectionSet]
  }

  private struct Deferral: Hashable {
    let directive: Location
    let path: [PathStep]
  }

  /// Fragments that overlap can make the parts far larger than the whole.
  private static var stepLimit: Int { 5_000_000 }

  private(set) var initial = Value(.null)
  /// Each comes after the one that brings its object.
  private(set) var patches: [Patch] = []
  private let operation: ResolvedOperation
  private let variables: [Value.Member]
  private let schema: Schema?
  private let splitsLists: Bool
  private var waiting: [Waiting] = []
  /// The position of the patch that is being made.
  private var current: Int?
  private var met: Set<Deferral> = []
  private var steps = 0

  /// Nil if it is too large to split. With no schema, a fragment applies to an object that has its type or its keys.
  package init?(
    of data: Value, for operation: ResolvedOperation, variables: [Value.Member], in schema: Schema?,
    splittingLists: Bool = false
  ) {
    self.operation = operation.expanded
    splitsLists = splittingLists
    self.variables = variables
    self.schema = schema
    let sets = [self.operation.definition.selectionSet]
    let root = Object(value: data, declared: schema?.root(operation.definition.kind), selectors: sets, path: [])
    initial = part(of: root, selectedBy: sets, keepsStrays: true)
    var next = 0
    while next < waiting.count, steps < Self.stepLimit {
      add(waiting[next])
      next += 1
    }
    guard steps < Self.stepLimit else { return nil }
  }

  private mutating func add(_ later: Waiting) {
    let (object, directive) = (later.object, later.directive)
    var isItem = true
    if case .fragment = later.content {
      isItem = false
      let wanted = select(later.sets, from: object, entersDeferred: true).fields.keys.filter { $0 != .typename }
      // The body leaves this fragment out, which its check reports.
      guard wanted.isEmpty || wanted.contains(where: { object.value[$0] != nil }) else { return }
    }
    current = patches.count
    let data = part(of: object, selectedBy: later.sets, keepsStrays: isItem)
    patches.append(
      Patch(
        content: later.content, directive: directive, parent: later.parent, path: object.path, data: data,
        isCertain: directive.arguments[.if]?.variable.map { variables[$0] != nil } ?? true))
  }

  /// The errors of `body` by the position of the patch that they go with, or nil for the first result.
  func errors(of body: Value) -> [Int?: [Value]] {
    Dictionary(grouping: body[.errors]?.items ?? [], by: patch(raising:))
  }

  /// The position of the patch that first brings an error's field; nil for the first result.
  private func patch(raising error: Value) -> Int? {
    guard let path = error[.path]?.items, !initial.reaches(path[...]) else { return nil }
    return patches.firstIndex { patch in
      path.starts(with: patch.path) { $0.isEquivalent(to: $1.value) } && patch.data.reaches(path[patch.path.count...])
    }
  }

  /// A stray is a key that nothing selects. It is sent as it is written, with its object.
  private mutating func part(of object: Object, selectedBy sets: [SelectionSet], keepsStrays: Bool) -> Value {
    guard steps < Self.stepLimit else { return object.value }
    if let items = object.value.items {
      let parts = items.enumerated().map { part(of: object.item($1, at: $0), selectedBy: sets, keepsStrays: true) }
      return Value(.list(parts), object.value.span)
    }
    guard let members = object.value.members, !sets.isEmpty else { return object.value }
    let own = select(sets, from: object, entersDeferred: false)
    let all = select(object.selectors, from: object, entersDeferred: true)
    for (directive, set) in own.deferred
    where met.insert(Deferral(directive: directive.location, path: object.path)).inserted {
      waiting.append(Waiting(content: .fragment, directive: directive, parent: current, object: object, sets: [set]))
    }
    let type = type(of: object) ?? object.declared
    let kept = members.compactMap { member -> Value.Member? in
      guard let fields = own.fields[member.key] else {
        return keepsStrays && (all.fields[member.key] == nil || member.key == .typename) ? member : nil
      }
      let inner = Object(
        value: member.value, declared: type?[fields[0].name].flatMap { schema?[$0.type.name] },
        selectors: all.fields[member.key]?.compactMap(\.selectionSet) ?? [], path: object.path + [.key(member.key)])
      let value = part(
        of: splitsLists ? start(of: inner, selectedBy: fields) : inner, selectedBy: fields.compactMap(\.selectionSet),
        keepsStrays: true)
      return Value.Member(member.key, value, keySpan: member.keySpan)
    }
    return Value(.object(kept), object.value.span)
  }

  /// The items of a list that aren't streamed. The others are left waiting.
  private mutating func start(of list: Object, selectedBy fields: [Field]) -> Object {
    guard let directive = fields[0].directives[.stream], directive.condition(given: variables) != false,
      let items = list.value.items
    else { return list }
    let count = max(directive.arguments[Name("initialCount")].flatMap(variables.resolve)?.integer ?? 0, 0)
    if met.insert(Deferral(directive: directive.location, path: list.path)).inserted {
      waiting += items.indices.dropFirst(count).map { index in
        Waiting(
          content: .item(isFirst: index == count, isLast: index + 1 == items.count), directive: directive,
          parent: current, object: list.item(items[index], at: index), sets: fields.compactMap(\.selectionSet))
      }
    }
    var start = list
    start.value.kind = .list(Array(items.prefix(count)))
    return start
  }

  private mutating func select(_ sets: [SelectionSet], from object: Object, entersDeferred: Bool) -> Selected {
    var selected = Selected()
    var entered = NameIndex()
    sets.flatMap(\.selections).walk { selection in
      steps += 1
      guard isIncluded(selection.directives) else { return nil }
      if case .field(let field) = selection { selected.fields[field.key, default: []].append(field) }
      guard let fragment = operation.fragment(appliedBy: selection), applies(fragment, to: object) else { return nil }
      if !entersDeferred, let directive = selection.directives[.defer], directive.condition(given: variables) != false {
        selected.deferred.append((directive, fragment.set))
        return nil
      }
      if let name = fragment.name, entered.add(name) != nil { return nil }
      return fragment.set
    }
    return selected
  }

  private func isIncluded(_ directives: [Directive]) -> Bool {
    directives[.skip]?.condition(given: variables) != true && directives[.include]?.condition(given: variables) != false
  }

  /// The object type, if it is known.
  private func type(of object: Object) -> NamedType? {
    if object.declared?.kind == .object { return object.declared }
    return object.value[.typename]?.string.flatMap(Name.init(known:)).flatMap { schema?[$0] }
  }

  private func applies(_ fragment: AppliedFragment, to object: Object) -> Bool {
    guard let condition = fragment.condition, condition != object.declared?.name else { return true }
    if let type = type(of: object) { return schema?[condition]?.includes(type.name) == true }
    return object.value[.typename]?.string.map(condition.isSpelled) == true
      || fragment.set.selections.allSatisfy {
        guard case .field(let field) = $0, field.directives.isEmpty else { return true }
        return object.value[field.key] != nil
      }
  }
}

extension Value {
  /// Whether it has the value at an error's path, or the null that stands for it.
  fileprivate func reaches(_ path: ArraySlice<Value>) -> Bool {
    guard let step = path.first, !isNull else { return true }
    let item = step.integer.flatMap { items?.indices.contains($0) == true ? items?[$0] : nil }
    return (item ?? members?.first { step.string.map($0.key.isSpelled) == true }?.value)?.reaches(path.dropFirst())
      ?? false
  }
}
