import ContractBase
import GraphQLSyntax

extension Name {
  /// Servers agree on this name for the scalar that stands for a file.
  package static let upload = Name("Upload")
}

extension OperationValidator {
  /// What a request gives for the scalar `Upload`, in its variables and in its text. A literal has no variable.
  package func uploads(in operation: ResolvedOperation, given values: [Value.Member]) -> [(
    value: Value, variable: Name?
  )] {
    var context = RuleContext(schema: schema, conventions: conventions)
    let (operation, source) = (operation.expanded, Source(path: "request", bytes: [], nameLifetime: .transient))
    let walker = SelectionWalker(fragments: operation.fragments)
    walker.walk(operation.definition.selectionSet, on: schema.root(operation.definition.kind), in: &context)
    for fragment in operation.fragments.definitions { walker.walk(fragment, in: &context) }
    for variable in operation.definition.variables {
      guard let value = values[variable.name] else { continue }
      InputValues(source: source, variable: variable.name).check(
        value, at: InputPosition(type: variable.type), in: &context)
    }
    return context.uploads
  }

  /// The type that a variable has at a path of input fields and list indices.
  package func type(of variable: VariableDefinition, at path: ArraySlice<String>) -> NamedType? {
    path.filter { Int($0) == nil }.reduce(schema[variable.type.name]) { type, key in
      Name(known: key).flatMap { type?[$0] }.flatMap { schema[$0.type.name] }
    }
  }
}
