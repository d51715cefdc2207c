import ContractBase
import GraphQLSyntax

/// What is known of objects, by type and id. Inside a value, an object that has an id is only a reference to its entry.
package struct ObjectStore: Sendable {
  struct Key: Hashable, Sendable {
    let type: Name
    /// Nil for the defaults of the type.
    let id: String?
  }

  private(set) var fields: [Key: [Value.Member]] = [:]
  /// The ids of each type, in the order in which they came.
  private(set) var ids: [Name: [String]] = [:]
  private(set) var positions: [Key: Int] = [:]

  /// For a store of changes: what the fields of each object held before.
  var holdings: (@Sendable (Key) -> [Value.Member])?

  package init() {}

  /// Each declaration has an object or a list of them under the name of each type. The first that gives a field wins.
  package init(_ declarations: [[Value.Member]], in schema: Schema) {
    let objects = declarations.joined().flatMap { entry in
      (entry.value.items ?? [entry.value]).compactMap { object in
        schema.composite(entry.key).flatMap { type in object.members.map { (type: type, members: $0) } }
      }
    }
    // A reference in a union's place finds its type among all the ids.
    for (type, members) in objects { set([], of: Key(type: type.name, id: members.id), replacing: false) }
    for (type, members) in objects {
      add(members, of: Key(type: type.name, id: members.id), in: schema, replacing: false)
    }
  }

  var isEmpty: Bool { fields.isEmpty }

  /// The keys of `members` are the names of fields. Any other is dropped.
  mutating func add(_ members: [Value.Member], of key: Key, in schema: Schema, replacing: Bool) {
    set(references(in: members, of: schema[key.type], schema, replacing), of: key, replacing: replacing)
  }

  /// The same, for the fields of an object that has no id itself.
  mutating func addObjects(inside members: [Value.Member], of type: NamedType, in schema: Schema) {
    _ = references(in: members, of: type, schema, true)
  }

  mutating func set(_ members: [Value.Member], of key: Key, replacing: Bool) {
    if let id = key.id, positions[key] == nil {
      positions[key] = ids[key.type]?.count ?? 0
      ids[key.type, default: []].append(id)
    }
    let known = fields[key] ?? []
    fields[key] = replacing ? members.adding(known) : known.adding(members)
  }

  /// Drops the fields that `other` gives, unless `earlier` gave the same.
  mutating func forget(_ other: ObjectStore, since earlier: ObjectStore = ObjectStore()) {
    for (key, members) in isEmpty ? [:] : other.fields {
      fields[key]?.removeAll { kept in
        members[kept.key].map { earlier.fields[key]?[kept.key]?.isEquivalent(to: $0) != true } ?? false
      }
    }
  }

  private mutating func references(
    in members: [Value.Member], of type: NamedType?, _ schema: Schema, _ replacing: Bool
  ) -> [Value.Member] {
    members.compactMap { member in
      guard let field = type?[member.key], let named = schema[field.type.name] else { return nil }
      let value = field.type.isList ? member.value : Connection(named, in: schema)?.spelledOut(member.value)
      return Value.Member(field.name, reference(to: value ?? member.value, of: named, schema, replacing))
    }
  }

  private mutating func reference(to value: Value, of declared: NamedType, _ schema: Schema, _ replacing: Bool) -> Value
  {
    guard declared.kind.isComposite else { return value }
    if let items = value.items { return Value(items.map { reference(to: $0, of: declared, schema, replacing) }) }
    guard let members = value.members else { return value }
    let candidates = declared.objectTypes.filter { name in
      declared.kind == .object
        || members[.typename]?.string.map(name.isSpelled) ?? members.allSatisfy { schema[name]?[$0.key] != nil }
    }
    let holder = members.id.flatMap { id in candidates.first { positions[Key(type: $0, id: id)] != nil } }
    guard let type = holder ?? (candidates.count == 1 ? candidates.first : nil) else { return value }
    let typename = [Value.Member(.typename, Value(type.description))]
    // A payload may lead back to the root, of which there is only one.
    guard members.id != nil || (holdings != nil && type == schema.rootName(.query)) else {
      return Value(.object(typename + references(in: members, of: schema[type], schema, replacing)))
    }
    let key = Key(type: type, id: members.id)
    let held = holdings?(key) ?? []
    add(
      members.map { Value.Member($0.key, $0.value.changing(held[$0.key])) }, of: key, in: schema, replacing: replacing)
    return Value(.object(typename + members.filter { $0.key == .idField }))
  }
}

extension [Value.Member] {
  var id: String? { self[.idField].flatMap { $0.string ?? $0.number } }

  /// These, and those of `others` that have other keys.
  func adding(_ others: [Value.Member]) -> [Value.Member] {
    isEmpty ? others : self + others.filter { self[$0.key] == nil }
  }
}

extension Name {
  static let idField = Name("id")
}
