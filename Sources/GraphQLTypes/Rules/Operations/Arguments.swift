import ContractBase
import GraphQLSyntax

/// Arguments are defined (spec 5.4.1), given once (5.4.2), and given if required (5.4.3).
enum Arguments {
  static func check(
    _ arguments: [Value.Member], against definitions: [MemberDefinition], of owner: Coordinate, at location: Location,
    in context: inout RuleContext
  ) {
    checkUniqueness(arguments, in: location.source, in: &context)
    for argument in arguments {
      let (coordinate, key) = (owner[argument: argument.key], location.source[argument.keySpan])
      let values = InputValues(source: location.source)
      guard let definition = definitions[argument.key] else {
        let hint = context.hint(for: argument.key, among: definitions.map(\.name), orChoices: true)
        context.report(.unknownArgument, at: key, about: coordinate, "\(owner) has no argument \(argument.key)\(hint)")
        values.checkUntyped(argument.value, in: &context)
        continue
      }
      context.reportIfDeprecated(definition, coordinate, at: key)
      let position = InputPosition(
        type: definition.type, coordinate: coordinate, hasDefault: definition.defaultValue != nil)
      values.check(argument.value, at: position, in: &context)
    }
    for definition in definitions where definition.isRequired && arguments[definition.name] == nil {
      if context.excusesOmission() || arguments.contains(where: \.key.isHole) { return }
      context.report(
        .missingArgument, at: location, about: owner[argument: definition.name],
        "\(owner) needs the argument \(definition.name): \(definition.type)")
      context.note("\(definition.name) is declared here", at: definition.location)
    }
  }

  /// Checks what can be checked of arguments whose owner the schema doesn't define.
  static func checkUntyped(_ arguments: [Value.Member], in source: Source, in context: inout RuleContext) {
    checkUniqueness(arguments, in: source, in: &context)
    for argument in arguments { InputValues(source: source).checkUntyped(argument.value, in: &context) }
  }

  private static func checkUniqueness(_ arguments: [Value.Member], in source: Source, in context: inout RuleContext) {
    arguments.forEachRepeat { argument, _ in
      context.report(
        .duplicateArgument, at: source[argument.keySpan], naming: argument.key,
        "the argument \(argument.key) is given twice")
    }
  }
}
