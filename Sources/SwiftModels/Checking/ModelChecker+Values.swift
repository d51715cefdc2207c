import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes

/// Whether a model takes each value that a field can have.
extension ModelChecker {
  /// What a type needs its value to be.
  enum Need {
    case object, array
    case scalar(SwiftScalar)
  }

  private enum JSONKind {
    case string, integer, fraction, boolean, object, array
  }

  /// From the worst.
  private enum Verdict: Comparable {
    case throwing, unknown, taken
  }

  // MARK: Nulls

  func takeOrNull(_ steps: [DecodingStep], at place: ReplyPlace, _ context: Context) {
    if !place.type.isNonNull, let slot = place.slot, let field = slot.definition,
      case let verdict = verdictOnNull(steps, context), verdict != .taken
    {
      reading.risks.nulls.insert(field.name)
      if verdict == .throwing { reportNull(in: slot, at: place, context) }
    }
    take(steps, at: place, context)
  }

  private func reportNull(in slot: Slot, at place: ReplyPlace, _ context: Context) {
    let isAdvice = place.isNullOnlyOnError(in: operation)
    report(
      .modelNotOptional, as: isAdvice ? .warning : .error, at: place, context,
      detail: "null in \(slot.coordinate)" + String(repeating: "[]", count: place.level),
      needsOptional: place.level == 0 && !context.isInDictionary
    ) {
      let when = isAdvice ? " beside an error" : ""
      let isOwn = place.level == 0 && !context.isInDictionary
      return isOwn
        ? "\(place.declaration), so it may be null\(when), but \($0) isn't optional"
        : place.level == 0
          ? "\(place.declaration), so it may be null\(when), but the values of \($0) aren't optional"
          : "\(place.declaration), so an item may be null\(when), but the items of \($0) aren't optional"
    }
  }

  private func verdictOnNull(_ steps: [DecodingStep], _ outer: Context) -> Verdict {
    var context = outer
    context.depth += 1
    guard hasTime(context) else { return .unknown }
    return steps.map { step -> Verdict in
      switch step {
      case .object, .oneOf, .key, .branch, .onType: .throwing
      case .unknown: .unknown
      case .perhaps(let inner, _): max(verdictOnNull(inner, context), .unknown)
      case .value(let written): verdictOnNull(BoundType(written, context.bindings), context)
      }
    }.min() ?? .taken
  }

  private func verdictOnNull(_ bound: BoundType, _ outer: Context) -> Verdict {
    switch types.resolve(bound) {
    case .optional: return .taken
    case .unknown: return .unknown
    case .scalar, .array, .dictionary: return .throwing
    case .declared(let type, let bindings):
      var context = outer
      context.bindings = bindings
      return verdictOnNull(types.steps(of: type) ?? [.unknown], context)
    }
  }

  // MARK: Kinds of value

  /// `type` is the title of the Swift type that has the need.
  func checkKind(_ need: Need, of type: String, at place: ReplyPlace, _ context: Context) {
    if case .scalar(.byStrategy) = need, type == "Date" {
      if setup.readsDatesAsNumbers {
        return checkKind(
          .scalar(.floating), of: "Date, which is a number until the decoder has a dateDecodingStrategy", at: place,
          context)
      }
      reading.unreadTypes.insert(type)
    }
    let isCustom = !place.type.isList && place.named.isCustomScalar
    let verdicts = kinds(at: place).map { verdict(on: $0, by: need, isCustom: isCustom) }
    // A server sends only one of the forms that its own scalar may have.
    guard let verdict = isCustom ? verdicts.max() : verdicts.min() else { return markRisk(at: place) }
    if verdicts.contains(where: { $0 != .taken }) { markRisk(at: place) }
    let detail = "\(place.type.nullable) as \(type)"
    if verdict == .throwing {
      giveUp(at: place, on: nil)
      let form = place.named.name == .id && !place.type.isList ? ", which is sent as a string" : ""
      report(.modelWrongType, at: place, context, detail: detail) {
        "\(place.declaration)\(form), but \($0) reads \(place.level > 0 ? "its items" : "it") as \(type)"
      }
    } else if case .scalar(.integer(let bits, let isSigned)) = need, place.named.name == .int, bits < 32 || !isSigned {
      markRisk(at: place)
      let value = bits < 32 ? "\(1 << (isSigned ? bits - 1 : bits))" : "negative"
      report(.modelWrongType, as: bits < 32 ? .error : .warning, at: place, context, detail: detail) {
        "\(place.declaration), so it may be \(value), but \($0) reads it as \(type)"
      }
    }
  }

  /// None, if anything may come.
  private func kinds(at place: ReplyPlace) -> [JSONKind] {
    if place.type.isList { return [.array] }
    if place.isObject { return [.object] }
    switch place.named.name {
    case .int: return [.integer]
    case .float: return [.integer, .fraction]
    case .boolean: return [.boolean]
    default: guard place.named.isCustomScalar else { return [.string] }
    }
    let conventions = project.settings.conventions
    guard !conventions.takesAnyValue(place.named) else { return [] }
    let probes: [(Value, JSONKind)] = [
      (Value("1"), .string), (Value(.number("0.5")), .fraction), (Value(1), .integer),
      (Value(.boolean(true)), .boolean),
      (Value(.object([])), .object), (Value([]), .array),
    ]
    let kinds = probes.filter { conventions.accepts($0.0, asLeaf: place.named) }.map(\.1)
    let isText = project.samples.leaf(place.named, named: place.named.name).string != nil
    return (isText ? [.string] : []) + kinds.filter { $0 != .integer || !kinds.contains(.fraction) }
  }

  private func verdict(on kind: JSONKind, by need: Need, isCustom: Bool) -> Verdict {
    switch (need, kind) {
    case (.scalar(.byStrategy), _), (.scalar(.formatted), .string): .unknown
    // Apollo iOS reads a number into a String.
    case (.scalar(.string), .integer), (.scalar(.string), .fraction):
      isCustom && setup.isGenerated ? .taken : .throwing
    case (.object, .object), (.array, .array): .unknown
    case (.scalar(.string), .string), (.scalar(.openEnum), .string), (.scalar(.bool), .boolean),
      (.scalar(.floating), .integer), (.scalar(.floating), .fraction), (.scalar(.integer), .integer):
      .taken
    default: .throwing
    }
  }

  // MARK: Enums

  func check(_ choices: Choices, at place: ReplyPlace, _ context: Context) {
    guard !place.type.isList, let (type, values) = values(at: place) else { return markRisk(at: place) }
    let noun = type.kind == .enumeration ? "value" : "type"
    guard !values.isEmpty else {
      reading.emptyTypes.insert(type.name)
      return markRisk(at: place)
    }
    let missing = values.filter { !choices.values.contains($0.description) }
    let note = Finding.Note("\(choices.title) is here", at: choices.location)
    let cause = "\(choices.location) \(type.name)"
    if !missing.isEmpty {
      markRisk(at: place)
      reading.risks.types.insert(type.name)
      let subject = type.kind == .enumeration ? place.declaration + ", so it" : "an object of the type \(type.name)"
      report(
        .modelMissingCase, at: place, context, detail: missing.map(\.description).joined(separator: " "), cause: cause,
        note: note, unexpected: missing
      ) {
        "\(subject) may be \(listed(missing)), which \($0) can't decode: \(choices.title) has no such case, and no fallback"
      }
    } else if type.kind != .object {
      report(.modelClosedEnum, at: place, context, cause: cause, note: note) {
        "\($0) will throw if \(type.name) gains a \(noun), since \(choices.title) has no fallback"
      }
    }
  }

  /// The strings that can come, if the schema says.
  private func values(at place: ReplyPlace) -> (type: NamedType, objects: [Name])? {
    if place.named.kind == .enumeration { return (place.named, place.named.memberNames) }
    return place.holder
  }
}
