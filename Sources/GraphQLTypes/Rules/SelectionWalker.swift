import GraphQLSyntax

/// Takes each selection of one definition to the rules that judge it. An unknown type is nil, and is reported once.
struct SelectionWalker {
  let fragments: FragmentSet

  func walk(_ fragment: FragmentDefinition, in context: inout RuleContext) {
    DirectiveUses.check(fragment.directives, at: .fragmentDefinition, in: &context)
    walk(fragment.selectionSet, on: FragmentTypes.condition(fragment.typeCondition, in: &context), in: &context)
  }

  func walk(_ set: SelectionSet, on parent: NamedType?, in context: inout RuleContext) {
    for selection in set.selections {
      switch selection {
      case .field(let field):
        let type = visit(field, on: parent, in: &context)
        if let children = field.selectionSet { walk(children, on: type, in: &context) }
      case .inline(let inline):
        walk(inline.selectionSet, on: visit(inline, on: parent, in: &context), in: &context)
      case .spread(let spread):
        DirectiveUses.check(spread.directives, at: .fragmentSpread, in: &context)
        FragmentSpreads.check(spread, among: fragments, on: parent, in: &context)
      }
    }
  }

  private func visit(_ field: Field, on parent: NamedType?, in context: inout RuleContext) -> NamedType? {
    DirectiveUses.check(field.directives, at: .field, in: &context)
    guard let parent, !Dialect.isClientOnly(field.directives),
      let definition = FieldSelections.definition(of: field, on: parent, in: &context)
    else {
      Arguments.checkUntyped(field.arguments, in: field.location.source, in: &context)
      return nil
    }
    let coordinate = Coordinate(parent.name, field.name)
    context.reportIfDeprecated(definition, coordinate, at: field.location)
    Arguments.check(field.arguments, against: definition.arguments, of: coordinate, at: field.location, in: &context)
    guard let type = context.schema[definition.type.name] else { return nil }
    LeafFieldSelections.check(field, definition, coordinate, isLeaf: !type.kind.isComposite, in: &context)
    return type.kind.isComposite ? type : nil
  }

  private func visit(_ inline: InlineFragment, on parent: NamedType?, in context: inout RuleContext) -> NamedType? {
    DirectiveUses.check(inline.directives, at: .inlineFragment, in: &context)
    guard !Dialect.isClientOnly(inline.directives) else { return nil }
    guard let condition = inline.typeCondition else { return parent }
    let type = FragmentTypes.condition(condition, in: &context)
    FragmentSpreads.checkPossible(type, on: parent, at: condition.location, in: &context)
    return type
  }
}
