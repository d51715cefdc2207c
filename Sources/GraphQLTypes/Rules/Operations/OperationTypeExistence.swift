import ContractBase
import GraphQLSyntax

/// The schema has a root type for the operation's kind (spec 5.2.1.1).
enum OperationTypeExistence {
  static func root(of operation: OperationDefinition, in context: inout RuleContext) -> NamedType? {
    if let root = context.schema.composite(context.schema.rootName(operation.kind)) { return root }
    context.report(
      .unknownOperationType, at: operation.location, about: Coordinate(Name(operation.kind.rawValue)),
      "this is a \(operation.kind.rawValue), but the schema has no \(operation.kind.rawValue) root")
    return nil
  }
}
