import ContractBase
import GraphQLSyntax

/// What a request says at one field, for the reply to agree with: its arguments, and the fields of their input objects.
struct FieldArguments {
  private struct Entry {
    let name: Name
    let type: TypeReference
    let value: Value
    /// Whether it stands in no input object.
    let isDirect: Bool
  }

  /// Inputs that say nothing of the reply's values: they rule one out, are one choice of several, or are a difference.
  private static let indirect: Set<String> = [
    "not", "_not", "or", "_or", "except", "exclude", "_inc", "_append", "_prepend", "increment", "decrement",
  ]

  /// The outermost first.
  private var entries: [Entry] = []
  private var isOfMutation = false
  /// Whether the object that the field returns is the one that an `id` names.
  var namesObject = true
  /// Whether a list here is the one that `first` and the like are about.
  var isPaging = true

  init() {}

  init(of slot: Slot, in plan: SelectionPlan, isOfMutation: Bool) {
    self.isOfMutation = isOfMutation
    var level = [(values: slot.field?.arguments ?? [], definitions: slot.definition?.arguments ?? [])]
    for depth in 0..<(isOfMutation ? 3 : 2) {
      let outer = level
      level = []
      for (values, definitions) in outer {
        for member in values {
          guard let value = plan.variables.resolve(member.value), value.variable == nil,
            let type = definitions.first(where: { $0.name == member.key })?.type
          else { continue }
          guard let input = plan.schema[type.name], input.kind == .input else {
            entries.append(Entry(name: member.key, type: type, value: value, isDirect: depth == 0))
            continue
          }
          guard !Self.indirect.contains(member.key.description.lowercased()) else { continue }
          if let members = value.members { level.append((members, input.members)) }
        }
      }
    }
  }

  var isEmpty: Bool { entries.isEmpty }

  // MARK: Paging

  private func direct(_ name: String) -> Value? {
    entries.first { isPaging && $0.isDirect && $0.name.isSpelled(name) }?.value
  }

  func count(_ name: String) -> Int? { direct(name)?.integer.map { max($0, 0) } }
  /// Clients send an empty one for the first page.
  func cursor(_ name: String) -> Value? { direct(name).flatMap { $0.isNull || $0.string == "" ? nil : $0 } }
  var offset: Int { count("offset") ?? count("skip") ?? 0 }
  var limit: Int? { count("limit") ?? count("take") }

  /// The part of a plain list that is asked for.
  func range(of count: Int, skipping: Bool) -> Range<Int> {
    (0..<count).dropFirst(skipping ? offset : 0).prefix(self.count("first") ?? limit ?? .max)
      .suffix(self.count("last") ?? .max)
  }

  // MARK: Echoes

  /// What a field of that name and type is to hold. No credential is echoed.
  func echo(for field: MemberDefinition, in plan: SelectionPlan, _ conventions: Conventions) -> Value? {
    guard field.name != .idField, !field.name.isCredential, let named = plan.schema[field.type.name], named.kind.isLeaf,
      let entry = entries.first(where: { $0.name == field.name && $0.type.name == field.type.name })
    else { return nil }
    func result(_ written: Value, as type: TypeReference) -> Value? {
      guard let value = plan.variables.resolve(written) else { return nil }
      if value.isNull { return isOfMutation && !type.isNonNull ? value : nil }
      guard let item = type.item else { return Self.leaf(value, as: named, conventions) }
      let items = (value.items ?? [value]).compactMap { result($0, as: item) }
      return items.count == value.items?.count ?? 1 ? Value(items) : nil
    }
    return result(entry.value, as: field.type)
  }

  /// The argument `id`, or else `userId` for a `User`. With `field`, only one that is named after that.
  func id(of type: NamedType, as field: Name? = nil, in schema: Schema, _ conventions: Conventions) -> Value? {
    guard namesObject || field != nil, let definition = type[.idField], !definition.type.isList,
      let scalar = schema[definition.type.name]
    else { return nil }
    for name in field.map({ ["\($0)id"] }) ?? ["id", "\(type.name)id"] {
      let name = name.lowercased()
      guard let value = entries.first(where: { $0.name.description.lowercased().filter { $0 != "_" } == name })?.value,
        let id = Self.id(value, as: scalar, conventions)
      else { continue }
      return id
    }
    return nil
  }

  /// The argument `ids`, for a list of objects that have one each.
  func ids(of type: NamedType, in schema: Schema, _ conventions: Conventions) -> [Value]? {
    guard let items = direct("ids")?.items, let scalar = type[.idField].flatMap({ schema[$0.type.name] }),
      case let ids = items.compactMap({ Self.id($0, as: scalar, conventions) }), ids.count == items.count
    else { return nil }
    return ids
  }

  private static func id(_ value: Value, as scalar: NamedType, _ conventions: Conventions) -> Value? {
    guard let text = value.string ?? value.number else { return nil }
    let forms = [scalar.name == .id ? Value(text) : value, Value(text), Int(text).map(Value.init)]
    return forms.compactMap { $0 }.first { conventions.accepts($0, asLeaf: scalar) }
  }

  /// An input, as a reply has it.
  private static func leaf(_ value: Value, as type: NamedType, _ conventions: Conventions) -> Value? {
    var result = value
    if case .enumValue(let name) = value.kind { result = Value(name.description) }
    if type.name == .id, let digits = value.number { result = Value(digits) }
    return result.isJSON && conventions.accepts(result, asLeaf: type) ? result.placed(at: .none) : nil
  }
}

extension Value {
  fileprivate var isJSON: Bool {
    if case .enumValue = kind { return false }
    return variable == nil && (items ?? members?.map(\.value) ?? []).allSatisfy(\.isJSON)
  }
}
