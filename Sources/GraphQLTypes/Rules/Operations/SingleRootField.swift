import ContractBase
import GraphQLSyntax

/// A subscription selects one root field, which is no meta-field, and doesn't depend on variables (spec 5.2.4.1).
enum SingleRootField {
  static func check(_ operation: ResolvedOperation, root: NamedType, in context: inout RuleContext) {
    var (pending, visited, keys) = ([operation.definition.selectionSet], NameIndex(), NameIndex())
    let schema = context.schema
    func applies(_ condition: NameUse?) -> Bool {
      condition.map { schema[$0.name]?.includes(root.name) == true } ?? true
    }
    while let set = pending.popLast() {
      for selection in set.selections {
        switch selection {
        case .field(let field):
          forbidConditions(field.directives, in: &context)
          guard !Conventions.isClientOnly(field.directives), keys.add(field.key) == nil else { continue }
          if field.name.isReserved {
            context.report(
              .subscriptionRootField, at: field.location, naming: field.name,
              "\(field.name) can't be a subscription's root field")
          } else if keys.count > 1 {
            let message = "a subscription takes one root field, but this selects \(keys.names[0]) and \(field.key)"
            context.report(.subscriptionRootField, at: field.location, naming: field.key, message)
          }
        case .inline(let inline):
          forbidConditions(inline.directives, in: &context)
          if !Conventions.isClientOnly(inline.directives), applies(inline.typeCondition) {
            pending.append(inline.selectionSet)
          }
        case .spread(let spread):
          forbidConditions(spread.directives, in: &context)
          if let fragment = operation.fragments.serverFragment(for: spread), visited.add(spread.name) == nil,
            applies(fragment.typeCondition)
          {
            pending.append(fragment.selectionSet)
          }
        }
      }
    }
    if keys.count == 0, !context.findings.hasErrors {
      context.report(
        .subscriptionRootField, at: operation.definition.location, "this subscription selects no root field")
    }
  }

  private static func forbidConditions(_ directives: [Directive], in context: inout RuleContext) {
    for directive in directives where directive.name == .skip || directive.name == .include {
      context.report(
        .subscriptionRootField, at: directive.location, naming: "@\(directive.name)",
        "@\(directive.name) can't stand at a subscription's root")
    }
  }
}
