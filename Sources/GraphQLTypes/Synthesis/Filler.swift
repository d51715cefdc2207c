import ContractBase
import GraphQLSyntax

/// Makes the `data` of a reply from what is given of it, with a made-up value for every other key that is selected.
package struct Filler {
  private enum Extent {
    case whole
    /// As `whole`, but it only adds up the size, and that of each kind of made-up object once.
    case measured
    /// Whole up to a size that is still fit to be read, and from there `least`.
    case readable
    /// Nullable fields are null and lists empty.
    case least
  }

  private struct Kind: Hashable {
    let shape: ObjectIdentifier
    let type: Name
  }

  /// Thrown on passing `valueLimit`.
  private struct TooMany: Error {}

  /// The most values that the least value of a key has.
  package static var leastLimit: Int { 1_000 }
  /// Lists and fragments make a reply exponential in its operation, so one past this size is measured before it is made.
  private static var smallLimit: Int { 20_000 }
  private static var depthLimit: Int { Limits.nesting - 8 }

  private let plan: SelectionPlan
  private let samples: SampleValues
  private let givenValues: GivenValues
  private let extent: Extent
  private let valueLimit: Int
  private var addsTypenames: Bool
  /// The paths of the fields that errors say failed.
  private var failures: Set<[PathStep]> = []
  private var path: [PathStep] = []
  /// A digest of the arguments on the way to `path`, so that another page or another parent has other ids.
  private var salt: UInt64 = 0
  private var values = 0
  private var bytes = 0
  private var sizes: [Kind: Int] = [:]

  private init(_ plan: SelectionPlan, samples: SampleValues, extent: Extent, valueLimit: Int) {
    self.plan = plan
    self.samples = samples
    givenValues = GivenValues(plan: plan, conventions: samples.conventions)
    self.extent = extent
    self.valueLimit = valueLimit
    addsTypenames = samples.conventions.client == .apolloIOS
  }

  /// A field that one of `errors` names is null, unless it is given. It throws if the reply would be too large.
  package static func data(
    for operation: ResolvedOperation, given: Value, errors: Value? = nil, variables: [Value.Member],
    samples: SampleValues, addingTypenames: Bool = false
  ) throws -> Value {
    func fill(_ extent: Extent, valueLimit: Int) throws -> Value {
      let plan = SelectionPlan(schema: samples.schema, operation: operation, variables: variables)
      var filler = Filler(plan, samples: samples, extent: extent, valueLimit: valueLimit)
      filler.addsTypenames = filler.addsTypenames || addingTypenames
      filler.failures = Set(
        errors?.items?.compactMap {
          $0[.path]?.items?.map { $0.integer.map(PathStep.index) ?? .key(Name($0.string ?? "")) }
        } ?? [])
      return try filler.root(given)
    }
    do { return try fill(.whole, valueLimit: smallLimit) } catch is TooMany {
      _ = try fill(.measured, valueLimit: .max)
      return try fill(.whole, valueLimit: .max)
    }
  }

  /// The data of a contract that is to be written down. With no `choice`, it has every conditional key. With one, each
  /// Boolean variable is taken to be that.
  package static func example(for operation: ResolvedOperation, samples: SampleValues, choice: Bool?) throws -> Value {
    let names =
      operation.definition.variables.filter { $0.type.name == .boolean }.map(\.name)
      + operation.fragments.definitions.flatMap(\.parameters)
    let variables = choice.map { choice in names.map { Value.Member($0, Value(.boolean(choice))) } } ?? []
    let plan = SelectionPlan(schema: samples.schema, operation: operation, variables: variables)
    var filler = Filler(plan, samples: samples, extent: .readable, valueLimit: smallLimit * 10)
    do { return try filler.root(Value(.object([]))) } catch is TooMany {
      throw Finding(
        .limitExceeded, "the least reply to \(operation.title) has more than \(smallLimit * 10) values",
        at: operation.definition.location)
    }
  }

  /// The least value of `type` for a key at `path` from `data`. Nil if even that has too many values.
  package static func least(
    _ type: TypeReference, in slot: Slot, at path: [PathStep], plan: SelectionPlan, samples: SampleValues
  ) -> (value: Value, count: Int)? {
    var filler = Filler(plan, samples: samples, extent: .least, valueLimit: leastLimit)
    filler.path = path
    guard !slot.isTypename else { return (Value(slot.owner.name.description), 1) }
    return (try? filler.value(type, in: slot, given: nil)).map { ($0, filler.values) }
  }

  private mutating func root(_ given: Value) throws -> Value {
    guard let kind = plan.operation?.definition.kind, let root = plan.schema.root(kind), given.members != nil else {
      return given
    }
    return try object(plan.layout(of: plan.rootShape(on: root), on: root), given: given, echoing: nil) ?? Value(.null)
  }

  private var isSparing: Bool {
    extent == .least || (extent == .readable && (values > Self.smallLimit || path.count > Self.depthLimit / 2))
  }

  /// Nil if it has failed and can't be null, so that what holds it is null instead.
  private mutating func value(_ type: TypeReference, in slot: Slot, given: Value?) throws -> Value? {
    values += 1
    try spend(12)
    guard path.count < Self.depthLimit else { throw Limits.tooDeep(at: slot.field?.location) }
    guard let named = plan.schema[type.name] else { return given ?? Value(.null) }
    if let given, type.isList ? given.items == nil : given.members == nil || !named.kind.isComposite { return given }
    if given == nil, isSparing, !type.isNonNull, !plan.schema.isSemanticallyNonNull(type, in: slot) {
      return Value(.null)
    }
    let hasFailed = given == nil && !failures.isEmpty && failures.contains(path)
    return try (hasFailed ? nil : content(type, named: named, in: slot, given: given))
      ?? (type.isNonNull ? nil : Value(.null))
  }

  private mutating func content(_ type: TypeReference, named: NamedType, in slot: Slot, given: Value?) throws -> Value?
  {
    let hasNoObjects = named.kind.isAbstract && named.possibleTypes.count == 0
    if let item = type.item {
      var items: [Value] = []
      for index in 0..<(given?.items?.count ?? (isSparing || hasNoObjects ? 0 : 2)) {
        path.append(.index(index))
        defer { path.removeLast() }
        guard let value = try value(item, in: slot, given: given?.items?[index]) else { return nil }
        items.append(value)
      }
      return Value(items)
    }
    guard named.kind.isComposite else {
      return samples.leaf(named, named: slot.coordinate.member ?? slot.key, at: path, salt: salt)
    }
    guard given != nil || !hasNoObjects else { return nil }
    let shape = plan.shape(inside: slot, sharing: extent == .measured)
    let layout = plan.layout(of: shape, on: givenValues.objectType(of: named, shape, given: given?.members ?? []))
    guard extent == .measured, given == nil else {
      let arguments = slot.field?.arguments ?? []
      guard !arguments.isEmpty else { return try object(layout, given: given, echoing: nil) }
      let outer = salt
      defer { salt = outer }
      salt = salt &* 31 &+ digest(of: arguments)
      let id = slot.definition?.type.isList == false ? Self.id(of: named, among: arguments) : nil
      return try object(layout, given: given, echoing: id)
    }
    let kind = Kind(shape: ObjectIdentifier(shape), type: layout.type.name)
    if let size = sizes[kind] {
      try spend(size)
    } else {
      let before = bytes
      _ = try object(layout, given: nil, echoing: nil)
      sizes[kind] = bytes - before
    }
    return Value(.null)
  }

  /// `argument` is the `id` that the object was asked for by.
  private mutating func object(_ layout: Layout, given: Value?, echoing argument: Value?) throws -> Value? {
    var members: [Value.Member] = []
    if addsTypenames, !path.isEmpty || plan.operation?.spreadsAtRoot == true, !layout.keys.contains(.typename) {
      members.append(Value.Member(.typename, given?[.typename] ?? Value(layout.type.name.description)))
    }
    for slot in layout.slots where !slot.key.isHole && (extent != .least || !slot.isOptional) {
      path.append(.key(slot.key))
      defer { path.removeLast() }
      try spend(slot.key.utf8.count)
      var own = given?.members.flatMap { layout.value(for: slot, among: $0) }
      if own == nil, slot.isTypename { own = Value(layout.type.name.description) }
      if own == nil, let argument, slot.coordinate.member == .idField { own = echo(argument, in: slot) }
      guard let type = slot.definition?.type else {
        members.append(Value.Member(slot.key, own ?? Value(.null)))
        continue
      }
      guard let value = try value(type, in: slot, given: own) else { return nil }
      members.append(Value.Member(slot.key, value))
    }
    return Value(.object(members))
  }

  /// The argument `id`, or else `userId` for a `User`.
  private static func id(of type: NamedType, among arguments: [Value.Member]) -> Value? {
    if let id = arguments[.idField] { return id }
    let name = "\(type.name)id".lowercased()
    return arguments.first { $0.key.description.lowercased() == name }?.value
  }

  private func echo(_ argument: Value, in slot: Slot) -> Value? {
    guard let type = slot.definition?.type, !type.isList, let named = plan.schema[type.name],
      let value = plan.variables.resolve(argument), let text = value.string ?? value.number
    else { return nil }
    return [named.name == .id ? Value(text) : value, Value(text), Int(text).map(Value.init)].compactMap { $0 }.first {
      samples.conventions.accepts($0, asLeaf: named)
    }
  }

  /// Neither their order counts, nor one that is null or unknown.
  private func digest(of members: [Value.Member]) -> UInt64 {
    members.reduce(0) { $0 &+ (Array($1.key.utf8).stableHash | 1) &* digest(of: $1.value) }
  }

  private func digest(of written: Value) -> UInt64 {
    guard let value = plan.variables.resolve(written), !value.isNull, value.variable == nil else { return 0 }
    if let items = value.items { return items.reduce(1) { $0 &* 31 &+ digest(of: $1) } }
    return value.members.map(digest) ?? Array((value.string ?? value.literal).utf8).stableHash
  }

  private mutating func spend(_ size: Int) throws {
    bytes += size
    if values > valueLimit { throw TooMany() }
    if bytes > Limits.fileBytes {
      let title = plan.operation?.title ?? ""
      throw Limits.tooLarge("the filled reply to \(title)", at: nil).noting(
        "each list that isn't given gets two items; give shorter ones", at: nil)
    }
  }
}

extension ResolvedOperation {
  /// Whether a named fragment stands at the root, where a client's added `__typename` is then selected too.
  fileprivate var spreadsAtRoot: Bool {
    var spread = NameIndex()
    FragmentSet().forEachField(in: definition.selectionSet, visited: &spread) { _ in }
    return spread.count > 0
  }
}

extension Name {
  fileprivate static let idField = Name("id")
}
