import ContractBase
import GraphQLSyntax

/// A subscription selects one root field, which is no meta-field, and doesn't depend on variables (spec 5.2.4.1).
enum SingleRootField {
  static func check(_ operation: ResolvedOperation, root: NamedType, in context: inout RuleContext) {
    var pending = [operation.definition.selectionSet]
    var visited = NameIndex()
    var keys = NameIndex()
    while let set = pending.popLast() {
      for selection in set.selections {
        forbidConditions(selection.directives, in: &context)
        guard !Conventions.isClientOnly(selection.directives) else { continue }
        if case .field(let field) = selection {
          guard keys.add(field.key) == nil else { continue }
          if field.name.isReserved {
            let message = "\(field.name) can't be a subscription's root field"
            context.report(.subscriptionRootField, at: field.location, naming: field.name, message)
          } else if keys.count > 1 {
            let message = "a subscription takes one root field, but this selects \(keys.names[0]) and \(field.key)"
            context.report(.subscriptionRootField, at: field.location, naming: field.key, message)
          }
        } else if let (inner, condition) = operation.fragments.enter(selection, visited: &visited) {
          if let condition, context.schema[condition]?.includes(root.name) != true { continue }
          pending.append(inner)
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
