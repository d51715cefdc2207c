import ContractBase

/// Root types are distinct object types (spec 3.3.1). The query root's kind is checked as the schema is built.
enum RootTypes {
  static func check(in context: inout RuleContext) {
    let roots = context.schema.definition.roots
    for (kind, use) in roots where kind != .query {
      guard let type = context.schema[use.name], type.kind != .object else { continue }
      let message = "the \(kind.rawValue) root \(type.name) is \(type.kind.phrase), but must be an object type"
      context.report(.invalidRootType, at: use.location, message)
    }
    for (use, _) in roots.map(\.type).repeats {
      context.report(.invalidRootType, at: use.location, "\(use.name) can't be the root of two kinds of operation")
    }
  }
}
