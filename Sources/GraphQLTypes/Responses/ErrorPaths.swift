import ContractBase
import GraphQLSyntax

/// The `path`s of a reply's errors (specification, section 7.1.6).
struct ErrorPaths {
  /// Every start of every path. One that leaves out a list's index stands for all its items, and is kept without any.
  private var exact: Set<[PathStep]> = []
  private var general: Set<[PathStep]> = []
  private var failedFields: Set<[PathStep]> = []
  /// Whether an error doesn't say where it arose, so that it may explain any null.
  var hasUnplaced = false

  /// Whether an error arose at this path, which starts with `data`, or bubbled up to it.
  func explain(nullAt path: [PathStep]) -> Bool {
    let steps = Array(path.dropFirst())
    return hasUnplaced || exact.contains(steps) || general.contains(steps.withoutIndices)
  }

  /// Whether an error arose at just this path, which starts with `data`.
  func end(at path: [PathStep]) -> Bool { !failedFields.isEmpty && failedFields.contains(Array(path.dropFirst())) }

  /// Adds a path, and says what is wrong with it. What real servers send, though they shouldn't, is a warning.
  mutating func add(_ path: Value, beside data: Value?, selectedBy operation: ResolvedOperation?)
    -> (complaint: String, severity: Severity)?
  {
    guard let steps = path.items, steps.allSatisfy({ $0.string != nil || ($0.integer ?? -1) >= 0 }) else {
      return ("must be a list of response keys and list indices", .error)
    }
    // With no data, execution never began, and some servers then give a path into the document instead.
    guard let data else { return nil }
    var walk = Walk(
      value: data.isHole ? Value(.null) : data, operation: operation,
      sets: operation.map { [$0.definition.selectionSet] })
    for step in steps {
      if let fault = walk.take(step) { return (fault, .error) }
      if walk.value.isHole { walk.value = Value(.null) }
    }
    for length in 0...min(walk.steps.count, Limits.nesting) {
      let start = Array(walk.steps.prefix(length))
      if walk.quirk == nil { exact.insert(start) } else { general.insert(start.withoutIndices) }
    }
    failedFields.insert(walk.steps)
    if steps.isEmpty { hasUnplaced = true }
    if let quirk = walk.quirk { return (quirk, .warning) }
    guard !steps.isEmpty, !walk.value.isNull else { return nil }
    return ("says that this field failed, so it must be null, but data has \(walk.value.summary) there", .warning)
  }
}

/// Follows a path through a reply's data and its operation.
private struct Walk {
  /// Null once the path has passed a null, or has no one place.
  var value: Value
  let operation: ResolvedOperation?
  var sets: [SelectionSet]?
  var steps: [PathStep] = []
  /// The first way in which the path is one that some servers send, and the specification doesn't allow.
  var quirk: String?

  /// Returns why no server would send this step.
  mutating func take(_ step: Value) -> String? {
    guard let text = step.string else { return take(index: step.integer ?? 0) }
    if let index = Int(text), index >= 0 {
      quirk = quirk ?? "has the index \(index) as a string"
      return take(index: index)
    }
    let key = Name(text)
    // Routers put "@" for every item of a list, and some servers start with the operation: "query Name".
    guard key.isGraphQLName else {
      quirk = quirk ?? "has \(Value(text.shortened()).json), which is neither a response key nor an index"
      if value.items != nil { value = Value(.null) }
      return nil
    }
    if value.items != nil {
      quirk = quirk ?? "has the key \(key) where data has a list, with no index"
      value = Value(.null)
    }
    return take(key: key)
  }

  private mutating func take(index: Int) -> String? {
    steps.append(.index(index))
    guard !value.isNull else { return nil }
    guard let items = value.items else { return "has the index \(index) where data has \(value.summary)" }
    guard index < items.count else {
      return "has the index \(index), but that list has \(counted(items.count, "item"))"
    }
    value = items[index]
    return nil
  }

  private mutating func take(key written: Name) -> String? {
    var key = written
    if let operation, let parents = sets {
      let fields = operation.fragments.fields(in: parents)
      if let field = fields.first(where: { $0.key == key }) ?? fields.first(where: { $0.name == key }) {
        if field.key != key { quirk = quirk ?? "names the field \(key), and not its alias \(field.key)" }
        key = field.key
        sets = fields.filter { $0.key == key }.compactMap(\.selectionSet)
      } else if fields.contains(where: \.key.isHole) {
        sets = nil
      } else if key.description == "_entities" {
        quirk = quirk ?? "is a path in a subgraph's reply"
        sets = nil
      } else {
        return "names \(key), which isn't selected there\(Suggestions.hint(for: key, among: Set(fields.map(\.key))))"
      }
    }
    steps.append(.key(key))
    value = value[key] ?? Value(.null)
    return nil
  }
}
