import ContractBase
import GraphQLSyntax

/// A selected field is defined on the type in scope (spec 5.3.1).
enum FieldSelections {
  static func definition(of field: Field, on parent: NamedType, in context: inout RuleContext) -> MemberDefinition? {
    if let definition = context.schema.field(field.name, of: parent) { return definition }
    let owners = parent.possibleTypes.names.filter { context.schema[$0]?[field.name] != nil }
    let hint =
      owners.isEmpty
      ? context.hint { parent.memberSpellings.hintOrChoices(for: field.name) }
      : "; it is on \(listed(owners, "and", limit: 4)), so select it inside `... on \(owners[0])`"
    context.report(
      .undefinedField, at: field.location, about: Coordinate(parent.name, field.name),
      "\(parent.name) has no field \(field.name)\(hint)")
    context.note("\(parent.name) is declared here", at: parent.location)
    return nil
  }
}
