import ContractBase
import GraphQLSyntax

/// Takes each selection of one definition to the rules that judge it. An unknown type is nil, and is reported once.
struct SelectionWalker {
  let fragments: FragmentSet
  var isInsideClientPart = false

  private func entering(clientPart: Bool) -> SelectionWalker {
    SelectionWalker(fragments: fragments, isInsideClientPart: isInsideClientPart || clientPart)
  }

  /// The types and fields of a fragment that only the client reads needn't be the schema's.
  func walk(_ fragment: FragmentDefinition, isClientOnly: Bool = false, in context: inout RuleContext) {
    let firstUse = context.variableUses.count
    DirectiveUses.check(fragment.directives, at: .fragmentDefinition, in: &context)
    let isLocal = isClientOnly || Conventions.isClientOnly(fragment.directives)
    entering(clientPart: isLocal).walk(
      fragment.selectionSet, on: isLocal ? nil : FragmentTypes.condition(fragment.typeCondition, in: &context),
      in: &context)
    FragmentArguments.checkParameters(of: fragment, usesFrom: firstUse, in: &context)
  }

  func walk(_ set: SelectionSet, on parent: NamedType?, in context: inout RuleContext) {
    for selection in set.selections {
      switch selection {
      case .field(let field):
        let type = visit(field, on: parent, in: &context)
        if let children = field.selectionSet {
          entering(clientPart: Conventions.isClientOnly(field.directives)).walk(children, on: type, in: &context)
        }
      case .inline(let inline):
        let type = visit(inline, on: parent, in: &context)
        entering(clientPart: Conventions.isClientOnly(inline.directives)).walk(
          inline.selectionSet, on: type, in: &context)
      case .spread(let spread):
        DirectiveUses.check(spread.directives, at: .fragmentSpread, in: &context)
        let isSent = fragments.serverFragment(for: spread) != nil
        if let fragment = fragments[spread.name] { FragmentArguments.check(spread, of: fragment, in: &context) }
        FragmentSpreads.check(spread, among: fragments, on: isSent ? parent : nil, in: &context)
      }
    }
  }

  private func visit(_ field: Field, on parent: NamedType?, in context: inout RuleContext) -> NamedType? {
    DirectiveUses.check(field.directives, at: .field, in: &context)
    guard let parent, !Conventions.isClientOnly(field.directives),
      let definition = FieldSelections.definition(of: field, on: parent, in: &context)
    else {
      Arguments.checkUntyped(field.arguments, in: field.location.source, in: &context)
      return nil
    }
    var coordinate: Coordinate { Coordinate(parent.name, field.name) }
    context.reportIfDeprecated(definition, coordinate, at: field.location)
    if !field.arguments.isEmpty || definition.hasRequiredArguments {
      Arguments.check(field.arguments, against: definition.arguments, of: coordinate, at: field.location, in: &context)
    }
    if !field.directives.isEmpty { IncrementalDelivery.checkStream(on: field, definition, coordinate, in: &context) }
    guard let type = context.schema[definition.type.name] else { return nil }
    LeafFieldSelections.check(field, definition, coordinate, isLeaf: !type.kind.isComposite, in: &context)
    return type.kind.isComposite ? type : nil
  }

  private func visit(_ inline: InlineFragment, on parent: NamedType?, in context: inout RuleContext) -> NamedType? {
    DirectiveUses.check(inline.directives, at: .inlineFragment, in: &context)
    guard !Conventions.isClientOnly(inline.directives), !isInsideClientPart else { return nil }
    guard let condition = inline.typeCondition else { return parent }
    let type = FragmentTypes.condition(condition, in: &context)
    FragmentSpreads.checkPossible(type, on: parent, at: condition.location, in: &context)
    return type
  }
}
