import ContractBase
import GraphQLSyntax

/// Variables have distinct names (spec 5.8.1) and input types (5.8.2), and their defaults fit.
enum VariableDefinitions {
  /// One that isn't among those `sent` may be of a type that only the client has.
  static func check(
    _ variables: [VariableDefinition], at place: DirectiveLocation = .variableDefinition, sent: Set<Name>?,
    in context: inout RuleContext
  ) {
    var names = NameIndex()
    for variable in variables {
      let source = variable.location.source
      if names.add(variable.name) != nil {
        context.report(
          .duplicateVariable, at: variable.location, naming: "$\(variable.name)", "$\(variable.name) is defined twice")
      }
      if sent?.contains(variable.name) == false, context.schema[variable.type.name] == nil { continue }
      if let type = context.knownType(variable.type.name, at: source[variable.type.span]), !type.kind.isInput {
        context.report(
          .variableNotInputType, at: source[variable.type.span], about: Coordinate(type.name),
          "$\(variable.name) can't be \(variable.type), since \(type.name) is \(type.kind.phrase) and no input type")
      }
      if let value = variable.defaultValue {
        InputValues(source: source).check(value, at: InputPosition(type: variable.type), in: &context)
      }
      DirectiveUses.check(variable.directives, at: place, in: &context)
    }
  }
}
