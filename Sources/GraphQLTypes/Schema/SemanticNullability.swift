import ContractBase
import GraphQLSyntax

extension Name {
  package static let semanticNonNull = Name("semanticNonNull")
  package static let levels = Name("levels")
  fileprivate static let semanticNonNullField = Name("semanticNonNullField")
  fileprivate static let name = Name("name")
}

extension NamedType {
  var hasSemanticNulls: Bool {
    definition.directives[.semanticNonNullField] != nil || members.contains { $0.directives[.semanticNonNull] != nil }
  }

  /// The levels of a field's type that are null only beside an error: 0 for the field, 1 for its items, and so on.
  ///
  /// `@semanticNonNull` says so on the field, and `@semanticNonNullField` on its type or an extension.
  package func semanticLevels(of field: MemberDefinition) -> Set<Int> {
    guard !field.directives.isEmpty || !definition.directives.isEmpty else { return [] }
    let own = field.directives.filter { $0.name == .semanticNonNull }
    let named = definition.directives.filter {
      $0.name == .semanticNonNullField && $0.arguments[.name]?.string.map(field.name.isSpelled) == true
    }
    return Set(
      (own + named).flatMap { directive in
        directive.arguments[.levels].map { ($0.items ?? [$0]).compactMap(\.integer) } ?? [0]
      })
  }
}
