import ContractBase
import GraphQLSyntax

/// Each variable that is used is defined (spec 5.8.3) with a type that fits (5.8.5), and each defined is used (5.8.4).
enum VariableUsage {
  static func check(_ operation: OperationDefinition, in context: inout RuleContext) {
    var names = NameIndex()
    let variables = operation.variables.filter { names.add($0.name) == nil }
    var isUsed = [Bool](repeating: false, count: variables.count)
    var owner: String { operation.name?.description ?? "the operation" }
    for use in context.variableUses {
      if let index = names[use.name] {
        isUsed[index] = true
        check(use, of: variables[index], in: &context)
      } else if !context.excusesOmission() {
        let hint = context.hint(for: use.name, among: names.names)
        context.report(
          .undefinedVariable, at: use.location, naming: "$\(use.name)", "\(owner) doesn't define $\(use.name)\(hint)")
      }
    }
    for (variable, isUsed) in zip(variables, isUsed) where !isUsed && !context.excusesOmission() {
      context.report(
        .unusedVariable, at: variable.location, naming: "$\(variable.name)", "\(owner) never uses $\(variable.name)")
    }
  }

  static func check(
    _ use: RuleContext.VariableUse, of variable: VariableDefinition, in context: inout RuleContext
  ) {
    guard let position = use.position, context.schema[variable.type.name] != nil else { return }
    var (given, wanted) = (variable.type, position.type)
    if position.isOneOfField { wanted.isNonNull = true }
    if position.hasDefault || variable.defaultValue?.isNull == false { given.isNonNull = true }
    guard given.name != wanted.name || !given.isAtLeastAsStrict(as: wanted) else { return }
    let place = (position.coordinate?.description ?? "this place") + (position.isOneOfField ? ", a @oneOf field," : "")
    context.report(
      .variableTypeMismatch, at: use.location, about: position.coordinate,
      "$\(variable.name) is \(variable.type), but \(place) needs \(wanted)")
    context.note("$\(variable.name) is defined here", at: variable.location)
  }
}
