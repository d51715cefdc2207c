import ContractBase
import ContractLoading
import GraphQLTypes
import SchemaChanges

extension SchemaLoader.Layout {
  /// The findings that a schema which was built from these parts may not be the one that the user means.
  package func doubts(about built: BuiltSchema) -> [Finding] {
    unread + built.schemaConflicts + passedOver.compactMap { rivalry(of: $0, with: built.schema) }
  }

  private func rivalry(of path: String, with schema: Schema) -> Finding? {
    guard let other = try? SchemaLoader.usable(SchemaLoader.read(SchemaLoader.layout(of: [path]).parts)).schema else {
      return nil
    }
    // Introspection and SDL say different things about directives and deprecations.
    let differences = SchemaDiff.changes(from: schema, to: other).filter {
      $0.coordinate.type != nil && $0.kind != .deprecationAdded && $0.kind != .deprecationRemoved
    }
    guard let first = differences.first else { return nil }
    let used = listed(parts.compactMap(\.file?.path), "and", limit: 2)
    let message =
      "\(path) is a schema too, and differs from \(used), which was used: there, \(first.message); remove the older "
      + "one, or name the right one with --schema or `schema`"
    return Finding(.conflictingSchemas, message, at: .line(1, of: path))
  }
}
