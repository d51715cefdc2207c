import ContractBase
import GraphQLSyntax

extension DataChecker {
  /// Suggestions are costly, and nobody reads past the first screens.
  private var suggests: Bool { findings.count < 100 }

  func finding(for fault: BodyFault) -> Finding {
    switch fault {
    case .missing(let slot, let object, _): missing(slot, in: object)
    case .unexpected(let member, _, let type, let meant): unexpected(member, on: type, meant: meant)
    case .misfit(let value, let type, let slot): misfit(value, type, slot)
    case .typename(let value, let declared, let resolved): typename(value, declared: declared, resolved: resolved)
    }
  }

  /// Only a warning, since a schema that was cut down by hand may have lost the types that a server does have.
  func unimplemented(_ declared: NamedType, _ object: Value) -> Finding {
    let message =
      "\(path.dotted) is an object, but nothing implements \(declared.name) in this schema, so no object can stand here"
    var finding = Finding(.wrongTypename, message, at: start(of: object), about: Coordinate(declared.name))
    finding.path = path
    finding.cause = declared.name.description
    return finding.with(.warning).declared(declared.name, at: declared.location)
  }

  func start(of object: Value) -> Location {
    source[Span(object.span.start, min(object.span.start + 1, object.span.end))]
  }

  private func missing(_ slot: Slot, in object: Value) -> Finding {
    let selector = isOpen ? "the selector" : plan.operation?.name?.description ?? "the operation"
    let reason =
      slot.field == nil
      ? "Apollo iOS selects it on every object"
      : "\(selector) selects it"
        + (slot.definition.map { !$0.type.isNonNull && !schema.isSemanticallyNonNull($0.type, in: slot) } == true
          ? "; if it has no value, give null" : "")
    var finding = Finding(
      .missingField, "\(path.dotted) is missing, but \(reason)", at: start(of: object), about: slot.coordinate)
    finding.cause = slot.coordinate.description
    return slot.field.map { finding.noting("\(slot.key) is selected here", at: $0.location) } ?? finding
  }

  private func unexpected(_ member: Value.Member, on type: NamedType, meant: Name?) -> Finding {
    let (coordinate, location) = (Coordinate(type.name, member.key), source[member.keySpan])
    var hint = meant.map { "; did you mean \($0)?" } ?? ""
    var finding: Finding
    if type[member.key] != nil {
      let message =
        "\(path.dotted) is in the reply, but \(plan.operation?.name?.description ?? "the operation") doesn't select it\(hint)"
      finding = Finding(.unselectedField, message, at: location, about: coordinate)
      finding.cause = coordinate.description
    } else {
      if hint.isEmpty, suggests { hint = Suggestions.hint(for: member.key, among: type.memberNames) }
      // Stray keys that suggest nothing usually come together, from an object of another type.
      let cause = hint.isEmpty ? type.name.description : coordinate.description
      if hint.isEmpty, level != .operation {
        hint = "; if it is an alias, pass the app's operations, or select it in `query`"
      }
      let message = "\(path.dotted) is \(isOpen ? "not" : "neither selected nor") a field of \(type.name)\(hint)"
      finding = Finding(.unknownField, message, at: location, about: coordinate).declared(type.name, at: type.location)
      finding.cause = cause
    }
    return finding
  }

  private func misfit(_ value: Value, _ type: TypeReference, _ slot: Slot) -> Finding {
    let declaration = "\(slot.coordinate) is \(slot.definition?.type ?? type)"
    let named = type.isList ? nil : schema[type.name]
    var finding = Finding(.wrongType, "", at: source[value.span], about: slot.coordinate)
    if value.isNull {
      finding.code = .nullValue
      finding.message = "\(path.dotted) is null, but \(declaration)"
      if !type.isNonNull { finding.message += " and @semanticNonNull, so only an error at that path can make it null" }
      if errorPaths.end(at: path) {
        finding.dependsOnErrorBehavior = true
        let advice =
          "a server carries the null of a failed field up to a nullable one; if the app's requests ask it not to, set `onError: NULL` in the configuration"
        finding = finding.noting(advice, at: nil)
      }
    } else if let named, named.kind == .enumeration, let text = value.string {
      let hint = suggests ? Suggestions.hintOrChoices(for: text, among: named.memberNames) : ""
      finding.code = .unknownEnumValue
      finding.coordinate = Coordinate(named.name, Name(text))
      finding.message = "\(path.dotted) is \(Value(text.shortened()).json), which isn't a value of \(named.name)\(hint)"
      finding.cause = finding.coordinate?.description
      finding.detail = finding.cause
      return finding.declared(named.name, at: named.location)
    } else {
      let expected =
        switch named?.kind {
        case nil: "a list"
        case .scalar: named.flatMap { conventions.expectation(unmetByResult: value, of: $0) } ?? "another value"
        case .enumeration: "the name of an enum value"
        default: "an object"
        }
      let found = value.summary(named: [slot.key, slot.coordinate.member])
      finding.message = "\(path.dotted) is \(found), but \(declaration), so expected \(expected)"
      finding.detail = "\(value.kindName) for \(type.nullable)"
    }
    finding.cause = slot.coordinate.description
    return slot.definition.map { finding.declared(slot.coordinate, at: $0.location) } ?? finding
  }

  private func typename(_ value: Value, declared: NamedType, resolved: NamedType) -> Finding {
    let (possible, name) = (declared.objectTypes, value.string.map(Name.init))
    let found = "\(path.dotted) is \(value.string.map { Value($0.shortened()).json } ?? value.summary)"
    if let name, !name.isGraphQLName, possible.count == 1 {
      var finding = Finding(
        .placeholderTypename, "\(found), a placeholder; the server sends \"\(resolved.name)\"", at: source[value.span])
      finding.cause = name.description
      return finding
    }
    let message =
      switch possible.count {
      case 0: "\(found), but nothing implements \(declared.name) in this schema, so no object can stand here"
      case 1: "\(found), but here it can only be \"\(resolved.name)\""
      default:
        "\(found), but \(declared.name) can only be \(listed(possible, limit: 6)); its keys fit \(resolved.name) best"
      }
    var finding = Finding(.wrongTypename, message, at: source[value.span], about: Coordinate(declared.name, name))
    finding.cause = finding.coordinate?.description
    return finding.declared(declared.name, at: declared.location)
  }
}

extension Finding {
  fileprivate func declared(_ subject: some CustomStringConvertible, at location: Location) -> Finding {
    BuiltIns.contains(location) ? self : noting("\(subject) is declared here", at: location)
  }
}

extension Value {
  /// The kind of JSON value. Baselines store it.
  fileprivate var kindName: String {
    switch kind {
    case .null: "null"
    case .boolean: "boolean"
    case .number: "number"
    case .string, .enumValue, .variable: "string"
    case .list: "list"
    case .object: "object"
    }
  }
}
