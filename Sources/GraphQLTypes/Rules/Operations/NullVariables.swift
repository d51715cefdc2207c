import ContractBase
import GraphQLSyntax

/// A default lets a nullable variable stand in a non-null place (spec 5.8.5). To be null there is an error (6.4.1).
struct NullVariables {
  /// The values that are known, defaults included.
  let values: [Value.Member]
  /// The nullable variables among them that are null.
  let names: Set<Name>

  /// The uses that can't take null, outside the selections that the values leave out.
  func forbiddenUses(in operation: ResolvedOperation, context blank: RuleContext) -> [RuleContext.VariableUse] {
    var context = blank
    let schema = context.schema
    let definition = operation.definition
    var visited = NameIndex()
    DirectiveUses.check(definition.directives, at: DirectiveLocation(definition.kind), in: &context)
    var pending = [(set: definition.selectionSet, parent: schema.root(definition.kind), shadowed: [Name]())]
    var uses = context.variableUses
    while let (set, parent, shadowed) = pending.popLast() {
      context.variableUses = []
      for selection in set.selections where !isLeftOut(selection) {
        var innerParent = parent
        var innerShadowed = shadowed
        switch selection {
        case .field(let field):
          DirectiveUses.check(field.directives, at: .field, in: &context)
          guard let parent, let member = schema.field(field.name, of: parent) else { continue }
          let coordinate = Coordinate(parent.name, field.name)
          Arguments.check(field.arguments, against: member.arguments, of: coordinate, at: field.location, in: &context)
          innerParent = schema.composite(member.type.name)
        case .inline(let inline):
          DirectiveUses.check(inline.directives, at: .inlineFragment, in: &context)
        case .spread(let spread):
          DirectiveUses.check(spread.directives, at: .fragmentSpread, in: &context)
          innerShadowed = operation.fragments[spread.name]?.parameters ?? []
        }
        guard let (set, condition) = operation.fragments.enter(selection, visited: &visited) else { continue }
        pending.append((set, condition.map(schema.composite) ?? innerParent, innerShadowed))
      }
      uses += context.variableUses.filter { !shadowed.contains($0.name) }
    }
    return uses.filter { names.contains($0.name) && $0.position.map { $0.type.isNonNull || $0.isOneOfField } == true }
  }

  private func isLeftOut(_ selection: Selection) -> Bool {
    selection.directives.contains { directive in
      guard directive.name == .skip || directive.name == .include else { return directive.name == .client }
      return directive.condition(given: values) == (directive.name == .skip)
    }
  }
}
