import ContractBase
import GraphQLSyntax

/// Which object stands at a place, what is known of it, and what a mutation changes of it.
extension Filler {
  /// What is said of one value, from the weightiest down.
  struct Sources {
    /// By the stub, under response keys or the names of fields.
    var given: Value?
    /// By objects, under the names of fields.
    var known: Value?
    /// By the request, at the field that returns it.
    var arguments = FieldArguments()
    /// The id that the request has for it under the name of its field.
    var id: Value?

    var value: Value? { given ?? known }
  }

  /// One object that is being filled in.
  struct Subject {
    var given: [Value.Member]
    var entry = KnownObjects.Entry()
    var arguments: FieldArguments
    /// Nil unless the object has an id, or is the root of queries.
    var key: ObjectStore.Key?
    var connection: Connection?
    /// In a mutation's payload: the field with the object that was changed.
    var changed: Name?
  }

  var isOfMutation: Bool { plan.operation?.definition.kind == .mutation }

  func objectType(of declared: NamedType, _ shape: Shape, from sources: Sources) -> NamedType {
    guard declared.kind.isAbstract else { return declared }
    var members = sources.value?.members ?? []
    if members[.typename] == nil {
      let asked = declared.objectTypes.first.flatMap { plan.schema[$0] }.flatMap {
        sources.id ?? sources.arguments.id(of: $0, in: plan.schema, samples.conventions)
      }
      let holder = (members.id ?? sources.known?.members?.id ?? asked?.string ?? asked?.number).flatMap {
        objects?.type(of: $0, among: declared.objectTypes)
      }
      if let holder { members.append(Value.Member(.typename, Value(holder.description))) }
    }
    return givenValues.objectType(of: declared, shape, given: members)
  }

  /// It moves `place` to where the object was first made, if it has been.
  mutating func subject(_ layout: Layout, from sources: Sources) throws -> Subject {
    let type = layout.type
    var subject = Subject(given: sources.given?.members ?? [], arguments: sources.arguments)
    var isNew = false
    var own = sources.known?.members ?? []
    let slot = type[.idField] == nil ? nil : layout.slots.first { $0.coordinate.member == .idField }
    let givenID = slot.flatMap { layout.value(for: $0, among: subject.given) } ?? subject.given[.idField]
    if let field = type[.idField], !field.type.isList, let scalar = plan.schema[field.type.name], scalar.kind.isLeaf {
      let asked = givenID == nil ? sources.id ?? askedID(of: type, by: sources.arguments) : nil
      var id = givenID ?? asked ?? own[.idField]
      // What its parent says is then about another object.
      if let id, own[.idField]?.isEquivalent(to: id) == false { own = [] }
      let isMadeUp = id == nil
      if isMadeUp, objects != nil, slot != nil || isOfMutation {
        id = samples.leaf(scalar, named: .idField, at: place.steps + [.key(.idField)], salt: place.salt)
      }
      if let id { own = [Value.Member(.idField, id)].adding(own) }
      subject.key = own.id.map { ObjectStore.Key(type: type.name, id: $0) }
      // A scalar with an example has the same value everywhere, which makes no two objects one.
      if isMadeUp, samples.conventions.examples[scalar.name] != nil { subject.key = nil }
      isNew = isMadeUp || asked != nil
      if isMadeUp, let key = subject.key, case let echoes = echoes(of: sources.arguments, in: type), !echoes.isEmpty {
        learned.echoed.set(echoes, of: key, replacing: true)
      }
    } else if type.name == plan.schema.rootName(.query) {
      subject.key = ObjectStore.Key(type: type.name, id: nil)
    }
    subject.entry =
      objects?.entry(for: subject.key ?? ObjectStore.Key(type: type.name, id: nil), own: own) ?? .init(fields: own)
    if objects != nil, let key = subject.key {
      place = subject.entry.place ?? learned.origins[key] ?? place
      if isNew, subject.entry.place == nil { learned.origins[key] = place }
    }
    if isOfMutation, path.count == 1, type[.idField] == nil {
      subject.changed = changedField(of: type, by: sources.arguments)
    }
    if isOfMutation { keep(subject, layout) }
    if !isSparing, let connection = Connection(type, in: plan.schema) { try turn(&subject, into: connection, layout) }
    return subject
  }

  func sources(for slot: Slot, in subject: Subject, _ layout: Layout) -> Sources {
    var sources = Sources(given: layout.value(for: slot, among: subject.given))
    guard let field = slot.definition else { return sources }
    if slot.isTypename { sources.given = sources.given ?? Value(layout.type.name.description) }
    sources.known = subject.entry.fields[field.name]
    guard let named = plan.schema[field.type.name], named.kind.isComposite else {
      if sources.value == nil, !subject.arguments.isEmpty {
        sources.known = subject.arguments.echo(for: field, in: plan, samples.conventions)
      }
      sources.known = sources.known ?? subject.entry.echoed[field.name]
      if field.type.isList { sources.arguments = FieldArguments(of: slot, in: plan, isOfMutation: false) }
      return sources
    }
    let isInList = field.name == .node || (subject.connection != nil && [.nodes, .edges].contains(field.name))
    if slot.field?.arguments.isEmpty == false {
      sources.arguments = FieldArguments(of: slot, in: plan, isOfMutation: isOfMutation && path.count == 1)
    } else if isInList || field.name == subject.changed {
      sources.arguments = subject.arguments
      sources.arguments.isPaging = false
    }
    if field.type.isList { sources.arguments.namesObject = false }
    if field.type.isList, slot.field?.arguments.isEmpty == false,
      let ids = sources.arguments.ids(of: named, in: plan.schema, samples.conventions)
    {
      sources.known = Value(ids.map { Value(.object([Value.Member(.idField, $0)])) })
    }
    if !field.type.isList, !subject.arguments.isEmpty {
      sources.id = subject.arguments.id(of: named, as: field.name, in: plan.schema, samples.conventions)
    }
    return sources
  }

  /// By its id, or else by another field that a declared object has, as in `user(login: "ada")`.
  private func askedID(of type: NamedType, by arguments: FieldArguments) -> Value? {
    guard !arguments.isEmpty, arguments.namesObject else { return nil }
    if let id = arguments.id(of: type, in: plan.schema, samples.conventions) { return id }
    guard !isOfMutation, let objects, objects.declared.ids[type.name] != nil else { return nil }
    return objects.id(of: type.name, with: echoes(of: arguments, in: type))
  }

  private func echoes(of arguments: FieldArguments, in type: NamedType) -> [Value.Member] {
    (arguments.isEmpty ? [] : type.members).compactMap { field in
      arguments.echo(for: field, in: plan, samples.conventions).map { Value.Member(field.name, $0) }
    }
  }

  /// Among several objects with ids, it is the one that the mutation is named after, or else that echoes the most.
  private func changedField(of payload: NamedType, by arguments: FieldArguments) -> Name? {
    let candidates = payload.members.filter {
      !$0.type.isList && plan.schema.composite($0.type.name)?[.idField] != nil && !$0.name.isSpelled("viewer")
    }
    let mutation = place.steps.prefix(1).map { [$0].dotted.lowercased() }.joined()
    return candidates.best { field -> Rank in
      let echoed = plan.schema[field.type.name].map { echoes(of: arguments, in: $0).count } ?? 0
      return [mutation.hasSuffix(field.name.description.lowercased()).score, echoed]
    }.first?.name
  }

  private mutating func turn(_ subject: inout Subject, into connection: Connection, _ layout: Layout) throws {
    let aliased = layout.slots.compactMap { slot in
      slot.definition.flatMap { field in subject.given[slot.key].map { Value.Member(field.name, $0) } }
    }
    let page = try connection.page(
      given: subject.given.adding(aliased), known: subject.entry.fields, arguments: subject.arguments,
      conventions: samples.conventions
    ) { [samples, place] type, steps, isFixed in
      samples.leaf(type, named: .cursor, at: (isFixed ? [] : place.steps) + steps, salt: isFixed ? 0 : place.salt)
    }
    (subject.given, subject.entry.fields, subject.connection) = (page.given, page.known, connection)
  }

  private mutating func keep(_ subject: Subject, _ layout: Layout) {
    guard objects != nil else { return }
    let given = subject.given.map { member in
      let name = layout.slot(forGiven: member.key)?.definition?.name ?? member.key
      let type = name == subject.changed ? layout.type[name].flatMap { plan.schema[$0.type.name] } : nil
      let asked = type.flatMap { subject.arguments.id(of: $0, in: plan.schema, samples.conventions) }
      let held = asked.map { Value(.object([Value.Member(.idField, $0)])) } ?? subject.entry.fields[name]
      return Value.Member(name, member.value.changing(held))
    }
    guard let key = subject.key else {
      return learned.given.addObjects(inside: given, of: layout.type, in: plan.schema)
    }
    if !given.isEmpty { learned.given.add(given, of: key, in: plan.schema, replacing: true) }
    if case let echoes = echoes(of: subject.arguments, in: layout.type), !echoes.isEmpty {
      learned.echoed.set(echoes, of: key, replacing: true)
    }
  }
}

extension Value {
  /// An object that doesn't say which it is, or of what type, is a change to the one that its field holds already.
  func changing(_ held: Value?) -> Value {
    guard let members, let held = held?.members, members.id == nil,
      members[.typename].flatMap({ held[.typename]?.isEquivalent(to: $0) }) != false
    else { return self }
    // A list under either key of a connection replaces both.
    let isPage = members[.nodes] ?? members[.edges] != nil
    let rest = held.filter { !isPage || ($0.key != .nodes && $0.key != .edges) }
    return Value(.object(members.map { Member($0.key, $0.value.changing(held[$0.key])) }.adding(rest)))
  }
}
