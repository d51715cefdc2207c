import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes

/// Holds a model against all the replies that the schema allows to one operation, without making any.
final class ModelChecker {
  /// What part of the reply a model stands for. Releases store the raw values.
  enum Level: String, CaseIterable, Sendable {
    case data, envelope, rootField
  }

  /// Where in the model a step is taken.
  struct Context {
    var bindings = GenericBindings.none
    /// What is blamed. The model as a whole has none.
    var property: ModelProperty?
    /// The type whose steps these are.
    var type: ModelType?
    /// Whether a failure here would be thrown.
    var isCertain = true
    /// Whether it would surely be caught.
    var isCaught = false
    var isInEnvelope = false
    /// Whether the value at hand is one of those of the property, which is a dictionary.
    var isInDictionary = false
    var depth = 0
  }

  private struct Visit: Hashable {
    let type: ModelType
    let bindings: Int
    let shape: ObjectIdentifier
    let field: Coordinate?
    let level: Int
    let narrowed: [Name]?
    let property: ModelProperty?
    let isCertain: Bool
  }

  struct ReadKey: Hashable {
    let shape: ObjectIdentifier
    /// Nil for all of them.
    let key: Name?
  }

  /// Generics can make a model of few lines endless. Past this many steps, the rest isn't understood.
  private static var stepLimit: Int { 200_000 }

  let project: Project
  let operation: ResolvedOperation
  let plan: SelectionPlan
  let types: ModelTypes
  let setup: DecoderSetup
  var reading = ModelReading()
  var readKeys: Set<ReadKey> = []
  var missingKeys: Set<ModelProperty> = []
  private var visits: Set<Visit> = []
  private var reached: Set<TypeDeclaration> = []
  private var steps = 0

  var schema: Schema { project.schema }
  var keyStyle: DecodingHabits.KeyStyle { setup.keyStyle }

  private init(_ operation: ResolvedOperation, in project: Project, types: ModelTypes, setup: DecoderSetup) {
    self.project = project
    self.operation = operation
    self.types = types
    self.setup = setup
    plan = SelectionPlan(schema: project.schema, operation: operation)
  }

  /// Nil if the operation has no such level.
  static func reading(
    of operation: ResolvedOperation, by model: WrittenType, at level: Level, in project: Project, types: ModelTypes,
    setup: DecoderSetup
  ) -> ModelReading? {
    guard let type = project.schema.composite(project.schema.rootName(operation.definition.kind)) else {
      return nil
    }
    let checker = ModelChecker(operation, in: project, types: types, setup: setup)
    let root = ReplyPlace(rootOf: checker.plan, on: type)
    if level == .rootField {
      let slots = checker.plan.layout(of: root.shape, on: type).slots.filter { !$0.isTypename }
      guard slots.count == 1, let field = root.entering(slots[0], in: checker.plan) else { return nil }
      checker.markRead(slots[0], at: root)
      // Whatever unwraps the field decides what becomes of a null.
      checker.reading.risks.nulls.insert(slots[0].definition?.name ?? slots[0].key)
      checker.take([.value(model)], at: field, Context())
    } else {
      checker.take([.value(model)], at: root, Context(isInEnvelope: level == .envelope))
    }
    checker.findUnreadFields(below: root)
    return checker.reading
  }

  /// The value at `place` is there, and isn't null.
  func take(_ steps: [DecodingStep], at place: ReplyPlace, _ outer: Context) {
    var context = outer
    context.depth += 1
    guard hasTime(context) else { return giveUp(at: place, on: context.type.map(types.title)) }
    for step in steps {
      switch step {
      case .value(let written): take(BoundType(written, context.bindings), at: place, context)
      case .object:
        if !place.isObject { checkKind(.object, of: context.type.map(types.title) ?? "", at: place, context) }
      case .key(let read) where context.isInEnvelope: take(envelopeKey: read, at: place, context)
      case .key(let read): if place.isObject { take(read, at: place, context) }
      case .oneOf(let choices): check(choices, at: place, context)
      case .branch(let branching): if place.isObject { take(branching, at: place, context) }
      case .onType(let name, let inner): if place.isObject { take(inner, on: name, at: place, context) }
      case .unknown where context.isInEnvelope: break
      case .unknown:
        giveUp(
          at: place,
          on: context.property.flatMap { $0.owner.map(ModelType.code) == context.type ? $0.title : nil }
            ?? context.type.map(types.title))
      case .perhaps(let inner, let isCaught):
        var uncertain = context
        uncertain.isCaught = context.isCaught || isCaught
        uncertain.isCertain = false
        take(inner, at: place, uncertain)
      }
    }
  }

  func hasTime(_ context: Context) -> Bool {
    steps += 1
    return steps < Self.stepLimit && context.depth < Limits.nesting * 4
  }

  private func take(_ bound: BoundType, at place: ReplyPlace, _ outer: Context) {
    var context = outer
    func content(_ inner: BoundType) -> [DecodingStep] {
      context.bindings = inner.bindings
      return [.value(inner.written)]
    }
    let title = bound.written.type.description
    switch types.resolve(bound) {
    case .unknown:
      if !context.isInEnvelope { giveUp(at: place, on: title) }
    case .scalar(let scalar):
      checkKind(.scalar(scalar), of: title, at: place, context)
    case .optional(let inner):
      take(content(inner), at: place, context)
    case .array(let inner):
      guard let item = place.item else { return checkKind(.array, of: title, at: place, context) }
      takeOrNull(content(inner), at: item, context)
    case .dictionary(let inner):
      guard place.isObject else { return checkKind(.object, of: title, at: place, context) }
      takeEachKey(with: content(inner), at: place, context)
    case .declared(let type, let bindings):
      guard let steps = types.steps(of: type) else {
        return context.isInEnvelope ? () : giveUp(at: place, on: types.title(of: type))
      }
      if case .code(let declaration) = type {
        if reached.insert(declaration).inserted { reading.types.append(declaration) }
        if !place.path.isEmpty { reading.innerTypes.insert(declaration) }
      }
      let visit = Visit(
        type: type, bindings: bindings.digest, shape: ObjectIdentifier(place.shape), field: place.slot?.coordinate,
        level: place.level, narrowed: place.narrowed?.map(\.name), property: context.property,
        isCertain: context.isCertain)
      guard context.isInEnvelope || visits.insert(visit).inserted else { return }
      context.bindings = bindings
      context.type = type
      take(steps, at: place, context)
    }
  }

  private func take(_ steps: [DecodingStep], on name: Name, at place: ReplyPlace, _ context: Context) {
    // Apollo's generator starts each name with a capital.
    let lowered = Name(name.description.prefix(1).lowercased() + name.description.dropFirst())
    guard let condition = schema[name] ?? schema[lowered] else {
      return place.named.kind == .object ? take(steps, at: place, context) : giveUp(at: place, on: nil)
    }
    // Generated code knows only the types that the schema had then.
    reading.risks.types.insert(place.named.name)
    var inner = place
    inner.narrowed = place.objectTypes(in: schema).filter { condition.includes($0.name) }
    if inner.narrowed?.isEmpty == true { giveUp(at: place, on: nil) } else { take(steps, at: inner, context) }
  }

  /// Nothing is known of what becomes of the value, or of anything inside it.
  func giveUp(at place: ReplyPlace, on unread: String?) {
    if let unread { reading.unreadTypes.insert(unread) }
    markRisk(at: place)
    if place.type.isList, let name = place.slot?.definition?.name { reading.risks.nulls.insert(name) }
    guard place.named.kind.isComposite,
      readKeys.insert(ReadKey(shape: ObjectIdentifier(place.shape), key: nil)).inserted
    else { return }
    var whole = place
    whole.narrowed = nil
    plan.forEachSlot(below: whole) { slot, holder in
      readKeys.insert(ReadKey(shape: ObjectIdentifier(holder.shape), key: nil))
      guard let field = slot.definition else { return false }
      reading.risks.nulls.insert(field.name)
      reading.risks.values.insert(field.name)
      reading.risks.types.insert(field.type.name)
      return true
    }
  }

  func markRisk(at place: ReplyPlace) {
    reading.risks.types.insert(place.named.name)
    if let name = place.slot?.definition?.name { reading.risks.values.insert(name) }
  }

  func markRead(_ slot: Slot, at place: ReplyPlace) {
    guard readKeys.insert(ReadKey(shape: ObjectIdentifier(place.shape), key: slot.key)).inserted, !slot.isTypename
    else {
      return
    }
    if place.path.isEmpty { reading.agreement.roots += 1 } else { reading.agreement.shared += 1 }
  }

  private func findUnreadFields(below root: ReplyPlace) {
    var listed: Set<ReadKey> = []
    plan.forEachSlot(below: root) { slot, place in
      let key = ReadKey(shape: ObjectIdentifier(place.shape), key: slot.key)
      if readKeys.contains(key) { return true }
      guard !slot.isTypename, !slot.key.isHole, !readKeys.contains(ReadKey(shape: key.shape, key: nil)),
        listed.insert(key).inserted
      else { return false }
      reading.unreadFields.append((place.path.map(\.key) + [slot.key]).map(PathStep.key).dotted)
      if place.path.isEmpty { reading.agreement.unreadRoots += 1 } else { reading.agreement.unread += 1 }
      return false
    }
  }

  /// `message` is given the property's title.
  func report(
    _ code: FindingCode, as severity: Severity? = nil, at place: ReplyPlace, _ context: Context, detail: String? = nil,
    cause: String? = nil, note: Finding.Note? = nil, needsOptional: Bool = false, unexpected: [Name]? = nil,
    _ message: (String) -> String
  ) {
    guard let property = context.property, !context.isCaught else { return }
    guard context.isCertain else {
      if (severity ?? code.defaultSeverity) == .error { reading.unreadTypes.insert(property.title) }
      return
    }
    let isNamesake = property.title == place.slot?.coordinate.description
    let title = isNamesake ? "the app's \(property.title)" : property.title
    var finding = Finding(code, message(title), at: property.location).with(severity ?? code.defaultSeverity)
      .naming(property.title)
    finding.detail = detail
    finding.cause = cause
    if let slot = place.slot, let field = slot.definition, !slot.isTypename, code != .modelUnselectedKey {
      finding = finding.noting("\(slot.coordinate) is declared here", at: field.location)
    }
    finding.notes += [note].compactMap { $0 }
    let causes = unexpected ?? [place.slot?.definition?.name].compactMap { $0 }
    reading.faults.append(
      ModelFault(property: property, finding: finding, needsOptional: needsOptional, causes: causes))
  }
}
