import ContractBase
import GraphQLSyntax

/// Makes the `data` of a reply from what is given of it, and from what objects and the request say. Every other
/// key that is selected gets a made-up value.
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

  let plan: SelectionPlan
  let samples: SampleValues
  let givenValues: GivenValues
  private(set) var objects: KnownObjects?
  /// What the reply says that later ones must agree with.
  var learned = ObjectMemory.Facts()
  private let extent: Extent
  private let valueLimit: Int
  private var addsTypenames: Bool
  /// The paths of the fields that errors say failed.
  private var failures: Set<[PathStep]> = []
  /// Whether such a field is null whatever its type.
  private var leavesNulls = false
  /// By response keys.
  private(set) var path: [PathStep] = []
  var place = FillPlace()
  /// Whether the innermost connection has `nodes`, whose objects are then those of its edges too.
  private var sharesNodes = false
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
    samples: SampleValues, objects: KnownObjects? = nil, addingTypenames: Bool = false,
    onError: ErrorBehavior = .propagate
  ) throws -> Value {
    func fill(_ extent: Extent, valueLimit: Int) throws -> Value {
      let plan = SelectionPlan(schema: samples.schema, operation: operation, variables: variables)
      var filler = Filler(plan, samples: samples, extent: extent, valueLimit: valueLimit)
      filler.addsTypenames = filler.addsTypenames || addingTypenames
      filler.failures = Set(
        errors?.items?.compactMap {
          $0[.path]?.items?.map { $0.integer.map(PathStep.index) ?? .key(Name($0.string ?? "")) }
        } ?? [])
      filler.leavesNulls = onError.leavesNulls(in: operation)
      filler.objects = objects
      if let objects, filler.isOfMutation { filler.learned.given.holdings = { objects.entry(for: $0, own: []).fields } }
      let data = try filler.root(given)
      if extent == .whole { objects?.learn(filler.learned) }
      return data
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
    filler.place.steps = path
    guard !slot.isTypename else { return (Value(slot.owner.name.description), 1) }
    return (try? filler.value(type, in: slot, from: Sources())).map { ($0, filler.values) }
  }

  private mutating func root(_ given: Value) throws -> Value {
    guard let kind = plan.operation?.definition.kind, let root = plan.schema.root(kind), given.members != nil else {
      return given
    }
    return try object(plan.layout(of: plan.rootShape(on: root), on: root), from: Sources(given: given)) ?? Value(.null)
  }

  var isSparing: Bool {
    extent == .least || (extent == .readable && (values > Self.smallLimit || path.count > Self.depthLimit / 2))
  }

  /// Nil if it has failed and can't be null, so that what holds it is null instead.
  private mutating func value(_ type: TypeReference, in slot: Slot, from sources: Sources) throws -> Value? {
    values += 1
    try spend(12)
    guard path.count < Self.depthLimit else { throw Limits.tooDeep(at: slot.field?.location, limit: Self.depthLimit) }
    guard let named = plan.schema[type.name] else { return sources.value ?? Value(.null) }
    if sources.given == nil, !failures.isEmpty, failures.contains(path) {
      return type.isNonNull && !leavesNulls ? nil : Value(.null)
    }
    if let value = sources.value, type.isList ? value.items == nil : value.members == nil || !named.kind.isComposite {
      return value
    }
    if sources.value == nil, isSparing, !type.isNonNull, !plan.schema.isSemanticallyNonNull(type, in: slot) {
      return Value(.null)
    }
    let content =
      try type.item.map { try list(of: $0, named: named, in: slot, from: sources) }
      ?? single(named, in: slot, from: sources)
    return content ?? (type.isNonNull ? nil : Value(.null))
  }

  private mutating func list(of item: TypeReference, named: NamedType, in slot: Slot, from sources: Sources) throws
    -> Value?
  {
    let (given, known) = (sources.given?.items, sources.known?.items)
    let madeUp = isSparing || (named.kind.isAbstract && named.possibleTypes.count == 0) ? 0 : 2
    // A connection says what it has worked out of the stub's own items. Any other list of the stub's stands alone.
    let isOfPage = slot.coordinate.member == .edges && known?.count == given?.count && !sources.arguments.isPaging
    var inner = Sources(arguments: sources.arguments)
    inner.arguments.isPaging = false
    var items: [Value] = []
    for index in given?.indices ?? sources.arguments.range(of: known?.count ?? madeUp, skipping: known != nil) {
      path.append(.index(items.count))
      place.steps.append(.index(index))
      defer {
        path.removeLast()
        place.steps.removeLast()
      }
      (inner.given, inner.known) = (given?[index], given == nil || isOfPage ? known?[index] : nil)
      guard let value = try value(item, in: slot, from: inner) else { return nil }
      items.append(value)
    }
    return Value(items)
  }

  private mutating func single(_ named: NamedType, in slot: Slot, from sources: Sources) throws -> Value? {
    guard named.kind.isComposite else {
      return samples.leaf(named, named: slot.coordinate.member ?? slot.key, at: place.steps, salt: place.salt)
    }
    guard sources.value != nil || !named.kind.isAbstract || named.possibleTypes.count > 0 else { return nil }
    let shape = plan.shape(inside: slot, sharing: extent == .measured)
    let layout = plan.layout(of: shape, on: objectType(of: named, shape, from: sources))
    let outer = (place, sharesNodes)
    defer { (place, sharesNodes) = outer }
    if let arguments = slot.field?.arguments, !arguments.isEmpty {
      place.salt = place.salt &* 31 &+ digest(of: arguments)
    }
    if sharesNodes, slot.coordinate.member == .node, place.steps.dropLast(2).last == .key(.edges) {
      place.steps.removeLast()
      place.steps[place.steps.count - 2] = .key(.nodes)
    }
    guard extent == .measured, sources.given == nil, sources.known?.members?.isEmpty != false else {
      return try object(layout, from: sources)
    }
    let kind = Kind(shape: ObjectIdentifier(shape), type: layout.type.name)
    if let size = sizes[kind] {
      try spend(size)
    } else {
      let before = bytes
      _ = try object(layout, from: sources)
      sizes[kind] = bytes - before
    }
    return Value(.null)
  }

  private mutating func object(_ layout: Layout, from sources: Sources) throws -> Value? {
    let subject = try subject(layout, from: sources)
    if let connection = subject.connection { sharesNodes = connection.hasNodes }
    var members: [Value.Member] = []
    if addsTypenames, !path.isEmpty || plan.operation?.spreadsAtRoot == true, !layout.keys.contains(.typename) {
      members.append(Value.Member(.typename, subject.given[.typename] ?? Value(layout.type.name.description)))
    }
    for slot in layout.slots where !slot.key.isHole && (extent != .least || !slot.isOptional) {
      path.append(.key(slot.key))
      place.steps.append(.key(slot.definition?.name ?? slot.key))
      defer {
        path.removeLast()
        place.steps.removeLast()
      }
      try spend(slot.key.utf8.count)
      let own = self.sources(for: slot, in: subject, layout)
      guard let type = slot.definition?.type else {
        members.append(Value.Member(slot.key, own.given ?? Value(.null)))
        continue
      }
      guard let value = try value(type, in: slot, from: own) else { return nil }
      members.append(Value.Member(slot.key, value))
    }
    return Value(.object(members))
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
