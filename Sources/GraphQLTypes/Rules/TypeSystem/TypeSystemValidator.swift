import ContractBase

/// Runs the rules of the specification's section 3 on a built schema.
enum TypeSystemValidator {
  static func validate(_ schema: Schema) -> [Finding] {
    var context = RuleContext(schema: schema, reportsDeprecations: false)
    RootTypes.check(in: &context)
    DirectiveUses.check(schema.definition.directives, at: .schema, in: &context)
    for type in schema.types where !type.isBuiltIn {
      TypeMembers.check(type, in: &context)
      Implementations.check(type, in: &context)
    }
    for directive in schema.directives where !BuiltIns.contains(directive.location) {
      TypeMembers.check(directive, in: &context)
    }
    TypeSystemCycles.check(in: &context)
    return context.findings
  }
}
