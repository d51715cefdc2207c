import GraphQLSyntax

extension OperationValidator {
  /// Checks that JSON values coerce to their variables' types (spec 6.1.2). Values for other names are passed over.
  package func validate(values: [Value.Member], in source: Source, against variables: [VariableSignature]) -> [Finding]
  {
    var context = RuleContext(schema: schema, dialect: dialect)
    for variable in variables {
      guard let value = values[variable.name], let type = variable.type else { continue }
      InputValues(source: source, origin: .variable(variable.name)).check(
        value, at: InputPosition(type: type), in: &context)
    }
    return context.findings
  }

  /// Checks a request's variables as a server does, so the required ones must also be there.
  package func validate(request values: [Value.Member], in source: Source, for operation: ResolvedOperation)
    -> [Finding]
  {
    let absent = operation.definition.variables.filter { $0.isRequired && values[$0.name] == nil }
    return validate(values: values, in: source, against: operation.variableSignatures)
      + absent.map {
        Finding(.invalidVariable, "$\($0.name) is \($0.type), but the request gives no value", at: $0.location)
      }
  }
}
