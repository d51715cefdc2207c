import ContractBase
import GraphQLSyntax

extension Name {
  fileprivate static let argumentDefinitions = Name("argumentDefinitions")
  fileprivate static let arguments = Name("arguments")
}

/// A fragment's own variables, and the arguments that its spreads give them, are held to the rules of any others.
/// Relay writes them as `@argumentDefinitions` and `@arguments`.
enum FragmentArguments {
  /// The uses of the fragment's own variables, from `first` on, are then none of the operation's.
  static func checkParameters(of fragment: FragmentDefinition, usesFrom first: Int, in context: inout RuleContext) {
    guard case let names = fragment.parameters, !names.isEmpty,
      !fragment.variables.isEmpty || context.schema.directive(.argumentDefinitions)?.arguments.isEmpty != false
    else { return }
    let definitions = fragment.parameterDefinitions
    for parameter in fragment.directives[.argumentDefinitions]?.arguments ?? []
    where !definitions.contains(where: { $0.name == parameter.key }) {
      let message = "$\(parameter.key) needs a type in quotes, as in { type: \"Int!\" }"
      context.report(
        .invalidValue, at: fragment.location.source[parameter.keySpan], naming: "$\(parameter.key)", message)
    }
    if context.conventions.client == .apolloIOS, let first = fragment.variables.first {
      context.report(
        .syntaxError, at: first.location, naming: fragment.name, "Apollo iOS can't read a fragment that has variables")
    }
    VariableDefinitions.check(definitions, at: .fragmentVariableDefinition, sent: nil, in: &context)
    for use in context.variableUses[first...] {
      if let definition = definitions.first(where: { $0.name == use.name }) {
        VariableUsage.check(use, of: definition, in: &context)
      }
    }
    let used = Set(context.variableUses[first...].map(\.name))
    for variable in fragment.variables where !used.contains(variable.name) && !context.excusesOmission() {
      let message = "the fragment \(fragment.name) never uses $\(variable.name)"
      context.report(.unusedVariable, at: variable.location, naming: "$\(variable.name)", message)
    }
    context.variableUses[first...].removeAll { names.contains($0.name) }
  }

  static func check(_ spread: FragmentSpread, of fragment: FragmentDefinition, in context: inout RuleContext) {
    guard
      !fragment.variables.isEmpty || !spread.arguments.isEmpty
        || context.schema.directive(.arguments)?.arguments.isEmpty != false
    else { return }
    let given = spread.fragmentArguments
    let source = spread.location.source
    spread.arguments.forEachRepeat { argument, _ in
      let message = "the argument \(argument.key) is given twice"
      context.report(.duplicateArgument, at: source[argument.keySpan], naming: argument.key, message)
    }
    for argument in given where !fragment.parameters.contains(argument.key) {
      let message =
        "\(fragment.name) has no argument \(argument.key)\(context.hint(for: argument.key, among: fragment.parameters))"
      context.report(
        .unknownArgument, at: source[argument.keySpan], naming: "\(fragment.name)(\(argument.key):)", message)
      if !spread.arguments.isEmpty { InputValues(source: source).checkUntyped(argument.value, in: &context) }
    }
    for definition in fragment.parameterDefinitions {
      if let value = given[definition.name] {
        let position = InputPosition(type: definition.type, hasDefault: definition.defaultValue != nil)
        InputValues(source: source).check(value, at: position, in: &context)
      } else if definition.isRequired, !fragment.isProvided(definition.name), !context.excusesOmission() {
        let message = "\(fragment.name) needs the argument \(definition.name), of type \(definition.type)"
        context.report(.missingArgument, at: spread.location, naming: "\(fragment.name)(\(definition.name):)", message)
      }
    }
  }
}

extension FragmentSpread {
  var fragmentArguments: [Value.Member] { directives[.arguments]?.arguments ?? arguments }
}

extension FragmentDefinition {
  /// The variables that it defines for itself.
  var parameters: [Name] { directives[.argumentDefinitions]?.arguments.map(\.key) ?? variables.map(\.name) }

  /// Those of them whose `type` can be read.
  var parameterDefinitions: [VariableDefinition] {
    guard let parameters = directives[.argumentDefinitions]?.arguments else { return variables }
    return parameters.compactMap { parameter in
      guard let text = parameter.value["type"], let spelling = text.string,
        var type = try? Parser.parseType(Source(path: "", text: spelling))
      else { return nil }
      type.span = text.span
      return VariableDefinition(
        name: parameter.key, location: location.source[parameter.keySpan], type: type,
        defaultValue: parameter.value["defaultValue"])
    }
  }

  /// Whether the app's own code gives it, so that no spread does.
  fileprivate func isProvided(_ name: Name) -> Bool {
    directives[.argumentDefinitions]?.arguments[name]?["provider"] != nil
  }
}
