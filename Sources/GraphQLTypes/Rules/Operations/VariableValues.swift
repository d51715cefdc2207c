import ContractBase
import GraphQLSyntax

extension OperationValidator {
  /// Checks a request's variables as a server does, so the required ones must also be there, and defaults apply.
  package func validate(request values: [Value.Member], in source: Source, for operation: ResolvedOperation)
    -> [Finding]
  {
    let absent = operation.definition.variables.filter { values[$0.name] == nil }
    let defaults = absent.compactMap { variable in variable.defaultValue.map { Value.Member(variable.name, $0) } }
    return validate(
      values: values, defaults: defaults, in: source, against: operation.variableSignatures, of: operation)
      + absent.filter(\.isRequired).map {
        Finding(.invalidVariable, "$\($0.name) is \($0.type), but the request gives no value", at: $0.location)
      }
  }

  /// Checks that JSON values coerce to their variables' types (spec 6.1.2), and that no null is used where none may be.
  /// Values for other names are passed over.
  package func validate(
    values: [Value.Member], defaults: [Value.Member] = [], in source: Source, against variables: [VariableSignature],
    of operation: ResolvedOperation
  ) -> [Finding] {
    var context = RuleContext(schema: schema, conventions: conventions)
    var nulls: Set<Name> = []
    for variable in variables {
      guard let type = variable.type else { continue }
      let value = values[variable.name]
      if !type.isNonNull, (value ?? defaults[variable.name])?.isNull == true { nulls.insert(variable.name) }
      guard let value else { continue }
      InputValues(source: source, variable: variable.name).check(
        value, at: InputPosition(type: type), in: &context)
    }
    guard !nulls.isEmpty else { return context.findings }
    let uses = NullVariables(values: values + defaults, names: nulls).forbiddenUses(
      in: operation.expanded, context: RuleContext(schema: schema, conventions: conventions))
    var reported = NameIndex()
    for use in uses where reported.add(use.name) == nil {
      let value = values[use.name]
      let coordinate = use.position?.coordinate
      let message =
        "$\(use.name) is null\(value == nil ? " by default" : ""), but it is used in "
        + "\(coordinate?.description ?? "a place"), which can't be null; a default applies only where no value is given"
      let finding = Finding(
        .invalidVariable, message, at: value.map { source[$0.span] } ?? use.location, about: coordinate)
      context.findings.append(finding.naming("$\(use.name)"))
      if value != nil, !source.bytes.isEmpty { context.note("$\(use.name) is used here", at: use.location) }
    }
    return context.findings
  }
}
