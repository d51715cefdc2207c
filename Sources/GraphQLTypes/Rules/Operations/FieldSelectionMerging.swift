import ContractBase
import GraphQLSyntax

/// Fields that share a response key can be merged (spec 5.3.2).
///
/// The specification compares pairs, which is quadratic. This compares each field with the first of its group, then
/// checks the group's sub-selections as one set, and no set twice. A work list stands in for recursion.
struct FieldSelectionMerging {
  private struct Scope {
    let set: SelectionSet
    let parent: NamedType?
  }

  private struct Occurrence {
    let field: Field
    let parent: NamedType?

    /// Most fields share their key with none, and have no selections, so it is seldom looked up.
    func definition(in schema: Schema) -> MemberDefinition? { parent.flatMap { schema.field(field.name, of: $0) } }
  }

  private struct Task {
    var scopes: [Scope]
    /// Shapes must agree everywhere; names and arguments only where one object can have both fields.
    var checksShapes = true
    var checksNames = true
    /// Whether another path can lead to the same sets.
    var mayRepeat = true
  }

  /// Selection sets, or a group of fields, and the checks that they have had.
  private struct TaskKey: Hashable {
    let nodes: [ObjectIdentifier]
    let checksShapes: Bool
    let checksNames: Bool
  }

  /// Only documents built to explode the number of distinct sets come near this.
  private static var stepLimit: Int { 20_000_000 }

  private let schema: Schema
  private let fragments: FragmentSet
  private var pending: [Task] = []
  private var done: Set<TaskKey> = []
  /// For each fragment, the last collection that entered it.
  private var entries: [Int]
  private var collections = 0
  private var steps = 0
  private var occurrences: [Occurrence] = []
  /// Told of each two fields of the schema that share a response key, and so must keep one shape.
  var observer: ((Coordinate, Coordinate) -> Void)?

  init(schema: Schema, fragments: FragmentSet) {
    self.schema = schema
    self.fragments = fragments
    entries = [Int](repeating: 0, count: fragments.definitions.count)
  }

  func hasEntered(_ fragment: Name) -> Bool { fragments.position(of: fragment).map { entries[$0] > 0 } ?? false }

  mutating func check(_ set: SelectionSet, on parent: NamedType?, in context: inout RuleContext) {
    guard set.mayMergeFields else { return }
    pending = [Task(scopes: [Scope(set: set, parent: parent)], mayRepeat: false)]
    while steps < Self.stepLimit, var task = pending.popLast() {
      if task.mayRepeat {
        let sets = task.scopes.map { ObjectIdentifier($0.set) }.sorted()
        let key = TaskKey(nodes: sets, checksShapes: task.checksShapes, checksNames: task.checksNames)
        guard done.insert(key).inserted else { continue }
      }
      if collect(task.scopes) { task.mayRepeat = true }
      check(task, in: &context)
      if steps >= Self.stepLimit, let field = occurrences.first?.field {
        let message = "merging these fields takes more than the limit of \(Self.stepLimit) steps"
        context.report(.limitExceeded, at: field.location, message)
      }
    }
  }

  /// Fills `occurrences`, and returns whether any came from a named fragment.
  private mutating func collect(_ scopes: [Scope]) -> Bool {
    var (scopes, next, didSpread) = (scopes, 0, false)
    occurrences.removeAll(keepingCapacity: true)
    collections += 1
    while next < scopes.count {
      let scope = scopes[next]
      next += 1
      steps += scope.set.selections.count
      for selection in scope.set.selections where !Conventions.isClientOnly(selection.directives) {
        switch selection {
        case .field(let field):
          occurrences.append(Occurrence(field: field, parent: scope.parent))
        case .inline(let inline):
          let parent = inline.typeCondition == nil ? scope.parent : schema.composite(inline.typeCondition?.name)
          scopes.append(Scope(set: inline.selectionSet, parent: parent))
        case .spread(let spread):
          guard let position = fragments.position(of: spread.name), entries[position] != collections else { continue }
          let fragment = fragments.definitions[position]
          guard !Conventions.isClientOnly(fragment.directives) else { continue }
          entries[position] = collections
          didSpread = true
          scopes.append(Scope(set: fragment.selectionSet, parent: schema.composite(fragment.typeCondition.name)))
        }
      }
    }
    return didSpread
  }

  private mutating func check(_ task: Task, in context: inout RuleContext) {
    var keys = NameIndex(capacity: occurrences.count)
    for occurrence in occurrences { keys.add(occurrence.field.key) }
    if keys.count == occurrences.count {
      for occurrence in occurrences where occurrence.field.selectionSet?.mayMergeFields == true {
        descend(into: [occurrence], task)
      }
      return
    }
    var groups = [[Occurrence]](repeating: [], count: keys.count)
    for occurrence in occurrences { groups[keys[occurrence.field.key] ?? 0].append(occurrence) }
    for group in groups { check(group, task, in: &context) }
  }

  private mutating func check(_ group: [Occurrence], _ task: Task, in context: inout RuleContext) {
    // A fragment that is spread in many places brings the same group to each.
    if task.mayRepeat, group.count > 8 {
      let key = TaskKey(
        nodes: group.map { ObjectIdentifier($0.field) }, checksShapes: task.checksShapes, checksNames: task.checksNames)
      guard done.insert(key).inserted else { return }
    }
    let rivals = task.checksNames && group.count > 1 ? setsOfRivals(in: group) : [group]
    if task.checksNames, rivals.contains(where: { hasNameConflict($0, in: &context) }) { return }
    if task.checksShapes, hasShapeConflict(group, in: &context) { return }
    if task.checksShapes, context.hasIncrementalParts, hasStreamConflict(group, in: &context) { return }
    guard rivals.count > 1 else { return descend(into: group, task) }
    if task.checksShapes { descend(into: group, Task(scopes: [], checksNames: false)) }
    for set in rivals { descend(into: set, Task(scopes: [], checksShapes: false)) }
  }

  /// Splits a group into the sets whose fields can meet in one object: those of one object type, and all the abstract.
  private mutating func setsOfRivals(in group: [Occurrence]) -> [[Occurrence]] {
    var (objects, sets, abstract) = (NameIndex(), [[Occurrence]](), [Occurrence]())
    for occurrence in group {
      guard let parent = occurrence.parent, parent.kind == .object else {
        abstract.append(occurrence)
        continue
      }
      if let known = objects.add(parent.name) { sets[known].append(occurrence) } else { sets.append([occurrence]) }
    }
    steps += sets.count * abstract.count
    return sets.count <= 1 ? [group] : sets.map { abstract + $0 }
  }

  private mutating func descend(into group: [Occurrence], _ task: Task) {
    var task = task
    let scopes: [Scope] = group.compactMap { occurrence in
      guard let set = occurrence.field.selectionSet else { return nil }
      // A set that only spreads a fragment is that fragment's set, which may then be known already.
      guard set.selections.count == 1, case .spread(let spread) = set.selections[0],
        fragments.serverFragment(for: spread) != nil,
        let position = fragments.position(of: spread.name)
      else { return Scope(set: set, parent: schema.composite(occurrence.definition(in: schema)?.type.name)) }
      let fragment = fragments.definitions[position]
      (task.mayRepeat, entries[position]) = (true, collections)
      return Scope(set: fragment.selectionSet, parent: schema.composite(fragment.typeCondition.name))
    }
    var seen: Set<ObjectIdentifier> = []
    task.scopes = scopes.count < 2 ? scopes : scopes.filter { seen.insert(ObjectIdentifier($0.set)).inserted }
    if task.scopes.count > 1 || task.scopes.first?.set.mayMergeFields == true { pending.append(task) }
  }

  private func hasNameConflict(_ group: [Occurrence], in context: inout RuleContext) -> Bool {
    let first = group[0].field
    for other in group.dropFirst().lazy.map(\.field) {
      if other.name != first.name {
        report(other, first, "selects both \(first.name) and \(other.name)", in: &context)
        return true
      }
      if !other.arguments.isEquivalent(to: first.arguments) {
        report(other, first, "selects \(first.name) twice, with different arguments", in: &context)
        return true
      }
    }
    return false
  }

  /// A field with `@stream` shares its key with no other, even one that streams alike or is of another type.
  private func hasStreamConflict(_ group: [Occurrence], in context: inout RuleContext) -> Bool {
    guard let streamed = group.first(where: { $0.field.directives[.stream] != nil })?.field,
      let other = group.first(where: { $0.field !== streamed })?.field
    else { return false }
    report(streamed, other, "has @stream, so it can't be selected a second time", in: &context)
    return true
  }

  private func hasShapeConflict(_ group: [Occurrence], in context: inout RuleContext) -> Bool {
    guard group.count > 1, let first = group.first(where: { $0.definition(in: schema) != nil }),
      let definition = first.definition(in: schema)
    else { return false }
    let type = definition.type
    for other in group {
      guard let otherDefinition = other.definition(in: schema), otherDefinition !== definition else { continue }
      observer?(Coordinate(first.parent?.name, first.field.name), Coordinate(other.parent?.name, other.field.name))
      guard case let otherType = otherDefinition.type, otherType != type else { continue }
      if type.hasSameWrappers(as: otherType), schema.composite(type.name) != nil,
        schema.composite(otherType.name) != nil
      {
        continue
      }
      report(other.field, first.field, "is \(type) in one place and \(otherType) in another", in: &context)
      return true
    }
    return false
  }

  private func report(_ field: Field, _ other: Field, _ conflict: String, in context: inout RuleContext) {
    context.report(
      .conflictingFields, at: field.location, naming: field.key,
      "the key \(field.key) \(conflict); give one of them an alias")
    context.note("the other is here", at: other.location)
  }
}
