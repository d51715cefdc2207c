import ContractBase
import ContractCore

/// What a template's names stand for: the open sections, then `templateData`, the request, and the cache.
struct TemplateScope {
  struct Frame {
    let value: Value
    /// For an item of a list.
    let place: (index: Int, count: Int)?
  }

  let data: Value
  let context: RenderContext
  let dialect: Dialect
  var frames: [Frame] = []
  /// Whether another request could find other values.
  private(set) var dependsOnRequest = false
  /// Whether a value was unknown, and so stands in the result as a variable.
  private(set) var hasStandIns = false
  /// Whether a request may enter a section that the dry run has skipped, or the reverse.
  private(set) var hasOpenSections = false
  /// How many values transforms have gone through.
  private(set) var work = 0
  /// The templates that the body brings in, each read once.
  private(set) var partials: [String: [MustacheNode]?] = [:]

  /// A script can put a client's words in a tag, so no name leads out of the project.
  mutating func partial(_ name: String) throws -> [MustacheNode]? {
    if let known = partials[name] { return known }
    let settings = context.environment.settings
    var folder: String?
    if case .template(_, let named, _) = context.contract.reply?.body.content { folder = named }
    let path = settings.locate(template: name, in: folder, near: context.contract.location.path)
    let isReadable =
      context.contract.origin != .posted && context.isInProject(path, or: folder) && settings.reader.has(path)
    let grammar: MustacheScanner.Grammar = dialect.isAlwaysMustache ? .strict : .lenient
    let nodes = isReadable ? try MustacheParser.parse(settings.reader.text(path), grammar) : nil
    partials[name] = .some(nodes)
    return nodes
  }

  /// Whether a section of that name can't be prose.
  mutating func knows(_ name: String) -> Bool {
    let root = String((Self.call(in: name)?.argument ?? name).prefix { $0 != "." })
    return root == "variables" || name.hasPrefix("cache.") || value(named: root) != nil
  }

  func isUndeclaredVariable(_ name: String) -> Bool {
    let steps = name.split(separator: ".")
    guard steps.count > 1, steps[0] == "variables", data[spelled: "variables"] == nil else { return false }
    return context.operation?.definition.variables.contains { $0.name.isSpelled(String(steps[1])) } == false
  }

  /// What a section is rendered for. One that only a request can decide is entered once, or else skipped.
  mutating func frames(ofSection name: String) -> [Frame] {
    var value = value(named: name, isSection: true)
    if context.hasStandIns, let entered = standIn(forSection: name, value: value) {
      hasOpenSections = true
      guard context.dryRunMode != .skippingOpenSections else { return [] }
      guard entered.variable == nil else { return [Frame(value: entered, place: (0, 1))] }
      value = entered
    }
    guard let value, !value.isNull, value.boolean != false else { return [] }
    guard let items = value.items else { return [Frame(value: value, place: nil)] }
    return items.enumerated().map { Frame(value: $1, place: ($0, items.count)) }
  }

  private func standIn(forSection name: String, value: Value?) -> Value? {
    guard let value else {
      // With nothing else that could give the name, it is the cache's.
      let isCaches = frames.isEmpty && data.members?.isEmpty != false && !name.hasPrefix("variables.")
      return isCaches && Self.call(in: name) == nil ? Value(.variable(Name(name))) : nil
    }
    if value.variable != nil { return value }
    let declared = context.operation?.definition.variables.first { name == "variables.\($0.name)" }
    guard let declared, context.contract.variables[declared.name] == nil else { return nil }
    return value.boolean != nil ? Value(.boolean(true)) : !declared.type.isNonNull || declared.type.isList ? value : nil
  }

  /// In Voodoo's dialect, the cache may have any name by the time of a request.
  mutating func textOfUnknownName() -> Value? {
    guard context.hasStandIns, frames.isEmpty else { return nil }
    dependsOnRequest = true
    return Value(Hole.text)
  }

  mutating func value(named name: String, isSection: Bool = false) -> Value? {
    if !dialect.isAlwaysMustache, frames.isEmpty, let value = data[spelled: name] { return value }
    if let (transform, argument) = Self.call(in: name) {
      guard !argument.isEmpty else {
        return frames.last { $0.place != nil }?.place.flatMap { Transform.apply(transform, toItemAt: $0) }
      }
      guard let value = value(named: argument) else { return nil }
      work += (value.items?.count ?? value.members?.count ?? 0) + (value.string?.utf8.count ?? 0) / 8
      return value.variable == nil
        ? Transform.apply(transform, to: value) : Transform.apply(transform, toStandIn: value)
    }
    guard name != "." else { return frames.last?.value ?? (dialect.isAlwaysMustache ? data : nil) }
    var steps = name.split(separator: ".").map(String.init)[...]
    guard let first = steps.popFirst() else { return nil }
    var value =
      frames.reversed().lazy.compactMap { $0.value[spelled: first] }.first
      ?? root(first, rest: &steps, isSection: isSection)
    if value == nil, frames.last?.value.variable != nil { value = frames.last?.value }
    for step in steps where value?.variable == nil {
      let item = Int(step).flatMap { index in value?.items.flatMap { $0.indices.contains(index) ? $0[index] : nil } }
      value = value?[spelled: step] ?? item
    }
    if value?.variable != nil { hasStandIns = true }
    return value
  }

  private mutating func root(_ name: String, rest: inout ArraySlice<String>, isSection: Bool) -> Value? {
    let given = data[spelled: name].flatMap { dialect.isAlwaysMustache && $0.isNull ? nil : $0 }
    if let given, name != "variables" || rest.isEmpty || dialect.isAlwaysMustache { return given }
    dependsOnRequest = true
    switch name {
    case "variables" where !rest.isEmpty:
      return context.value(ofVariable: Name(rest.removeFirst()), reaching: rest)
    case "variables" where isSection:
      let names = context.operation?.definition.variables.map(\.name) ?? []
      return Value(
        .object(
          names.compactMap { name in context.value(ofVariable: name, reaching: []).map { Value.Member(name, $0) } }))
    case "cache" where !rest.isEmpty && context.cache?[name] == nil:
      let key = rest.removeFirst()
      return context.hasStandIns ? Value(.variable(Name("cache.\(key)"))) : context.cache?[key]
    case "mockServer":
      return Value(context.request.host)
    default:
      return context.cache?[name]
    }
  }

  /// `transform(argument)`. Calls may be nested, but not without end.
  private static func call(in name: String) -> (transform: String, argument: String)? {
    guard name.utf8.last == UInt8(ascii: ")"), name.utf8.count <= 200, let open = name.firstIndex(of: "(") else {
      return nil
    }
    return (String(name[..<open]), String(name[open...].dropFirst().dropLast()).trimmed)
  }
}

extension Value {
  /// To look for a key this way stores no name.
  fileprivate subscript(spelled key: String) -> Value? { members?.first { $0.key.isSpelled(key) }?.value }
}
