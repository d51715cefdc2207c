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
    let (schema, definition) = (context.schema, operation.definition)
    var visited = NameIndex()
    note(definition.directives, at: DirectiveLocation(definition.kind), in: &context)
    var pending = [(set: definition.selectionSet, parent: schema.root(definition.kind), shadowed: [Name]())]
    var uses = context.variableUses
    while let (set, parent, shadowed) = pending.popLast() {
      context.variableUses = []
      for selection in set.selections where !isLeftOut(selection) {
        var inner = (parent: parent, shadowed: shadowed)
        switch selection {
        case .field(let field):
          note(field.directives, at: .field, in: &context)
          guard let parent, let member = schema.field(field.name, of: parent) else { continue }
          if field.arguments.contains(where: { mentionsNull($0.value) }) {
            Arguments.check(
              field.arguments, against: member.arguments, of: Coordinate(parent.name, field.name), at: field.location,
              in: &context)
          }
          inner.parent = schema.composite(member.type.name)
        case .inline(let inline):
          note(inline.directives, at: .inlineFragment, in: &context)
        case .spread(let spread):
          note(spread.directives, at: .fragmentSpread, in: &context)
          inner.shadowed = operation.fragments[spread.name]?.parameters ?? []
        }
        guard let (set, condition) = operation.fragments.enter(selection, visited: &visited) else { continue }
        pending.append((set, condition.map(schema.composite) ?? inner.parent, inner.shadowed))
      }
      uses += context.variableUses.filter { !shadowed.contains($0.name) }
    }
    return uses.filter { names.contains($0.name) && $0.position.map { $0.type.isNonNull || $0.isOneOfField } == true }
  }

  private func note(_ directives: [Directive], at place: DirectiveLocation, in context: inout RuleContext) {
    guard directives.contains(where: { $0.arguments.contains { mentionsNull($0.value) } }) else { return }
    DirectiveUses.check(directives, at: place, in: &context)
  }

  private func mentionsNull(_ value: Value) -> Bool {
    value.variable.map(names.contains) ?? value.items?.contains(where: mentionsNull)
      ?? value.members?.contains { mentionsNull($0.value) } ?? false
  }

  private func isLeftOut(_ selection: Selection) -> Bool {
    selection.directives.contains { directive in
      guard directive.name == .skip || directive.name == .include else { return directive.name == .client }
      return directive.condition(given: values) == (directive.name == .skip)
    }
  }
}
