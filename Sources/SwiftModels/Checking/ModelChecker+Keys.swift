import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes

/// Whether each key that a model asks for is there.
extension ModelChecker {
  func take(_ read: KeyRead, at place: ReplyPlace, _ outer: Context) {
    var context = outer
    context.property = read.property
    context.isInDictionary = false
    var slots: [Slot] = []
    var lacking: [Name] = []
    for type in place.objectTypes(in: schema) {
      let layout = plan.layout(of: place.shape, on: type)
      if let slot = slot(for: read.key, in: layout) {
        slots.append(slot)
      } else if mayHave(read.key, in: layout, at: place) {
        reading.set.insert(read.property)
        markRisk(at: place)
      } else {
        lacking.append(type.name)
      }
    }
    guard let first = slots.first else { return lacking.isEmpty ? () : reportUnselected(read, at: place, context) }
    reading.set.insert(read.property)
    // Every type's `__typename` is judged at once.
    for slot in first.isTypename ? [first] : slots {
      markRead(slot, at: place)
      guard let inner = place.entering(slot, in: plan) else { continue }
      if read.presence == .ifPresent {
        take(read.content, at: inner, context)
      } else {
        takeOrNull(read.content, at: inner, context)
      }
    }
    guard read.presence == .required, let field = place.entering(first, in: plan) else { return }
    if !lacking.isEmpty {
      markRisk(at: place)
      let holder = place.path.map(\.key).map(PathStep.key).dotted
      report(
        .modelNotOptional, at: field, context,
        detail: "absent from \(lacking.map(\.description).joined(separator: " "))",
        cause: "\(operation.title) \(holder) \(lacking)", needsOptional: true, unexpected: lacking
      ) {
        "\(holder) may be of the type \(listed(lacking, limit: 3)), on which \(first.key) isn't selected, but \($0) isn't optional"
      }
    }
    if slots.contains(where: { $0.isOptional && plan.mayOmit(place.path + [($0.key, $0.owner)]) }) {
      report(.modelNotOptional, at: field, context, detail: "conditional", needsOptional: true) {
        "\(first.key) stands under @include, @skip or @defer, so it may be absent, but \($0) isn't optional"
      }
    }
  }

  func take(envelopeKey read: KeyRead, at place: ReplyPlace, _ outer: Context) {
    var context = outer
    context.isInEnvelope = false
    context.property = read.property
    if read.key == "data" {
      take(read.content, at: place, context)
    } else if read.key == "errors", read.presence == .required, case .value(let written) = read.content.first,
      case .array = written.type
    {
      // Some servers send an empty list, though the specification forbids it.
      report(.modelNotOptional, as: .warning, at: place, context, needsOptional: true) {
        "a reply that succeeds has no errors, but \($0) isn't optional"
      }
    }
  }

  /// As a dictionary does.
  func takeEachKey(with content: [DecodingStep], at place: ReplyPlace, _ outer: Context) {
    var context = outer
    context.isInEnvelope = false
    guard !outer.isInEnvelope else { return take(content, at: place, context) }
    context.isInDictionary = true
    for slot in place.objectTypes(in: schema).flatMap({ plan.layout(of: place.shape, on: $0).slots }) {
      markRead(slot, at: place)
      if let inner = place.entering(slot, in: plan) { takeOrNull(content, at: inner, context) }
    }
  }

  /// On `__typename`, each type takes its own branch. On any other key, it isn't known which objects take which.
  func take(_ branching: Branching, at place: ReplyPlace, _ context: Context) {
    let types = place.objectTypes(in: schema)
    let key = branching.subject.key
    let isOnTypename =
      key == "__typename"
      || types.allSatisfy { slot(for: key, in: plan.layout(of: place.shape, on: $0))?.isTypename == true }
    guard isOnTypename else {
      let all = branching.cases.sorted { $0.key < $1.key }.flatMap(\.value) + branching.otherwise
      return take([.perhaps(all)], at: place, context)
    }
    var branch = place
    for type in types {
      branch.narrowed = [type]
      if let steps = branching.cases[type.name.description] { take(steps, at: branch, context) }
    }
    branch.narrowed = types.filter { branching.cases[$0.name.description] == nil }
    if branch.narrowed?.isEmpty == false { take(branching.otherwise, at: branch, context) }
  }

  private func slot(for key: String, in layout: Layout) -> Slot? {
    if let exact = Name(known: key).flatMap({ layout[$0] }), keyStyle.reads(exact.key, as: key) { return exact }
    return keyStyle == .asWritten ? nil : layout.slots.first { keyStyle.reads($0.key, as: key) }
  }

  /// Whether a key that isn't selected may be there all the same.
  private func mayHave(_ key: String, in layout: Layout, at place: ReplyPlace) -> Bool {
    let isAdded = key == "__typename" && setup.addsTypename
    return isAdded || layout.isIncomplete || layout.type.kind.isAbstract || layout.clientKeys.contains(Name(key))
  }

  private func reportUnselected(_ read: KeyRead, at place: ReplyPlace, _ context: Context) {
    let isRequired = read.presence == .required && context.isCertain && keyStyle != .custom
    if missingKeys.insert(read.property).inserted {
      if place.path.isEmpty {
        reading.missingRootKeys.append(read.key)
        if isRequired { reading.agreement.missingRoots += 1 } else { reading.agreement.missingOptional += 1 }
      } else if isRequired {
        reading.agreement.missingRequired += 1
      } else {
        reading.agreement.missingOptional += 1
      }
    }
    if read.presence == .required, !isRequired, !context.isCaught { reading.unreadTypes.insert(read.property.title) }
    guard context.isCertain, keyStyle != .custom, read.presence != .selected else { return }
    let types = place.objectTypes(in: schema)
    let selected = types.prefix(16).flatMap { plan.layout(of: place.shape, on: $0).slots.map(\.key) }
    let hint = Suggestions.hint(for: read.key, among: Set(selected))
    guard isRequired else {
      let message =
        "no operation that \(read.property.title) is read from selects \(read.key), so it is always nil\(hint)"
      let finding = Finding(.modelUnselectedKey, message, at: read.property.location).naming(read.property.title)
      return reading.neverSet.append(ModelFault(property: read.property, finding: finding.with(.warning)))
    }
    markRisk(at: place)
    let holder = place.path.isEmpty ? "" : " in " + place.path.map(\.key).map(PathStep.key).dotted
    let narrowing = place.narrowed.map { " on \(listed($0.map(\.name), limit: 3))" } ?? ""
    report(.modelUnselectedKey, at: place, context, detail: operation.title, unexpected: types.map(\.name)) {
      "\(operation.title) doesn't select \(read.key)\(holder)\(narrowing), but \($0) needs it\(hint)"
    }
  }
}
