import ContractBase
import GraphQLSyntax

/// Where servers make a field nullable only so that an error needn't spread, and never send a null without one.
package enum NullConvention {
  /// `level` is 0 for the field, and 1 for its items. `root` is the kind of operation, for a root field.
  package static func holds(for field: MemberDefinition, of owner: NamedType, atLevel level: Int, root: OperationKind?)
    -> Bool
  {
    if level > 0 || root == .mutation || owner.semanticLevels(of: field).contains(0) { return true }
    guard root == nil else { return false }
    if field.type.isList { return field.name.isSpelled("edges") || field.name.isSpelled("nodes") }
    return field.name.isSpelled("node") && (owner.name.description.hasSuffix("Edge") || owner[Name("cursor")] != nil)
  }
}
