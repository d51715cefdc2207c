import ContractBase
import GraphQLSyntax

/// A scalar or enum field takes no sub-selection, and every other field needs one (spec 5.3.3).
enum LeafFieldSelections {
  static func check(
    _ field: Field, _ definition: MemberDefinition, _ coordinate: @autoclosure () -> Coordinate, isLeaf: Bool,
    in context: inout RuleContext
  ) {
    if isLeaf, field.selectionSet != nil {
      let message = "\(coordinate()) is \(definition.type), which has no fields to select"
      context.report(.leafSelection, at: field.location, about: coordinate(), message)
    } else if !isLeaf, field.selectionSet == nil, !context.excusesOmission() {
      let message = "\(coordinate()) is \(definition.type), so it needs a selection of fields"
      context.report(.leafSelection, at: field.location, about: coordinate(), message)
    }
  }
}
