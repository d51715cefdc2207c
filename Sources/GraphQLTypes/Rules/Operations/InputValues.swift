import ContractBase

/// A value coerces to its type (spec 5.6.1), and an input object's fields are defined (5.6.2), given once (5.6.3) and
/// given if required (5.6.4). The same rules judge the JSON values of variables (6.1.2).
struct InputValues {
  let source: Source
  /// The variable whose JSON value is judged; nil for a literal.
  var variable: Name?

  private var isLiteral: Bool { variable == nil }

  func check(_ value: Value, at position: InputPosition, in context: inout RuleContext) {
    if let name = value.variable {
      return context.variableUses.append(.init(name: name, location: source[value.span], position: position))
    }
    if value.isNull {
      if position.type.isNonNull || position.isOneOfField { reject(value, at: position, "can't be null", in: &context) }
      return
    }
    if let items = value.items, let type = position.type.item {
      let inner = InputPosition(type: type, coordinate: position.coordinate)
      for item in items { check(item, at: inner, in: &context) }
      return
    }
    // A lone value stands for a list of one, at any depth.
    let name = position.type.name
    guard let type = context.schema[name] ?? (name == .int ? BuiltIns.int : nil), type.kind.isInput else {
      return checkUntyped(value, in: &context)
    }
    if type.kind == .input, let members = value.members {
      checkObject(value, members, as: type, in: &context)
    } else {
      checkLeaf(value, as: type, at: position, in: &context)
    }
  }

  /// Notes the variables and the repeated fields in a value that has no known type.
  func checkUntyped(_ value: Value, in context: inout RuleContext) {
    switch value.kind {
    case .variable(let name):
      context.variableUses.append(.init(name: name, location: source[value.span], position: nil))
    case .list(let items):
      for item in items { checkUntyped(item, in: &context) }
    case .object(let members):
      checkUniqueness(members, in: &context)
      for member in members { checkUntyped(member.value, in: &context) }
    default:
      break
    }
  }

  private func checkLeaf(_ value: Value, as type: NamedType, at position: InputPosition, in context: inout RuleContext)
  {
    checkUntyped(value, in: &context)
    if type.kind == .input { return reject(value, at: position, "takes an object, not \(value.summary)", in: &context) }
    if type.kind == .enumeration { return checkEnum(value, as: type, at: position, in: &context) }
    if type.name == .upload { context.uploads.append((value, variable)) }
    // A literal's spelling decides its kind: `1.0` is a Float. In JSON it is only a number.
    let isWhole =
      isLiteral ? value.number?.utf8.allSatisfy { $0.isDigit || $0 == "-" } == true : ScalarFormat.int.accepts(value)
    if type.name == .id, isWhole { return }
    if context.conventions.mayAccept(openText: value, as: type) { return }
    let unmet = context.conventions.expectation(unmetBy: value, of: type)
    if let expected = unmet ?? (type.name == .int && !isWhole ? "a whole number" : nil) {
      reject(value, at: position, "takes \(expected), not \(value.summary)", in: &context)
    }
  }

  private func checkEnum(_ value: Value, as type: NamedType, at position: InputPosition, in context: inout RuleContext)
  {
    var name = isLiteral ? nil : value.string.map { Name($0, lifetime: source.nameLifetime) }
    if case .enumValue(let literal) = value.kind { name = literal }
    guard let name else {
      let advice =
        value.string.flatMap { type[Name($0, lifetime: source.nameLifetime)] }.map {
          "; write \($0.name) without quotes"
        } ?? ""
      return reject(value, at: position, "takes an enum value, not \(value.summary)\(advice)", in: &context)
    }
    guard let definition = type[name] else {
      let hint = context.hint(for: name, among: type.memberNames, orChoices: true)
      let message = "\(type.name) has no value \(name.description.shortened())\(hint)"
      return report(.invalidValue, at: value.span, about: Coordinate(type.name, name), message, in: &context)
    }
    context.reportIfDeprecated(definition, Coordinate(type.name, name), at: source[value.span])
  }

  private func checkObject(_ value: Value, _ members: [Value.Member], as type: NamedType, in context: inout RuleContext)
  {
    checkUniqueness(members, in: &context)
    for member in members {
      if let position = position(of: member, in: type, in: &context) {
        check(member.value, at: position, in: &context)
      } else {
        checkUntyped(member.value, in: &context)
      }
    }
    checkCompleteness(value, members, as: type, in: &context)
  }

  private func position(of member: Value.Member, in type: NamedType, in context: inout RuleContext) -> InputPosition? {
    let coordinate = Coordinate(type.name, member.key)
    guard let field = type[member.key] else {
      let message =
        "\(type.name) has no field \(member.key)\(context.hint(for: member.key, among: type.memberNames, orChoices: true))"
      report(.unknownInputField, at: member.keySpan, about: coordinate, message, in: &context)
      return nil
    }
    context.reportIfDeprecated(field, coordinate, at: source[member.keySpan])
    return InputPosition(
      type: field.type, coordinate: coordinate, hasDefault: field.defaultValue != nil, isOneOfField: type.isOneOf)
  }

  private func checkCompleteness(
    _ value: Value, _ members: [Value.Member], as type: NamedType, in context: inout RuleContext
  ) {
    guard !members.contains(where: \.key.isHole) else { return }
    for field in type.members where field.isRequired && members[field.name] == nil {
      let message = "\(type.name) needs the field \(field.name): \(field.type)"
      report(.missingInputField, at: value.span, about: Coordinate(type.name, field.name), message, in: &context)
    }
    if type.isOneOf, members.count != 1 {
      let message = "\(type.name) is @oneOf, so it takes exactly one field, not \(members.count)"
      report(.invalidValue, at: value.span, about: Coordinate(type.name), message, in: &context)
    }
  }

  private func checkUniqueness(_ members: [Value.Member], in context: inout RuleContext) {
    members.forEachRepeat { member, _ in
      report(
        .duplicateInputField, at: member.keySpan, about: nil, naming: member.key.description,
        "the field \(member.key) is given twice", in: &context)
    }
  }

  private func reject(_ value: Value, at position: InputPosition, _ complaint: String, in context: inout RuleContext) {
    var names = [position.coordinate?.argument ?? position.coordinate?.member]
    if let variable { names.append(variable) }
    let complaint = complaint.replacing(value.summary, with: value.summary(named: names))
    let subject = position.coordinate.map { "\(position.type) in \($0)" } ?? "\(position.type)"
    report(
      .invalidValue, at: value.span, about: position.coordinate, naming: position.type.description,
      "\(subject) \(complaint)", in: &context)
  }

  private func report(
    _ code: FindingCode, at span: Span, about coordinate: Coordinate?, naming culprit: String = "", _ message: String,
    in context: inout RuleContext
  ) {
    guard let variable else {
      return context.findings.append(Finding(code, message, at: source[span], about: coordinate).naming(culprit))
    }
    let finding = Finding(.invalidVariable, "$\(variable) doesn't fit: \(message)", at: source[span], about: coordinate)
    context.findings.append(finding.naming("$\(variable)"))
  }
}
