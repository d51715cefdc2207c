import ContractBase
import GraphQLSyntax
import GraphQLTypes

extension SchemaLock {
  /// The text of the lock for these uses of `schema`. Each of the `operations` is one line.
  package static func text(for uses: Set<Use>, of schema: Schema, operations: [String] = []) -> String {
    """
    \(Format.uses.firstLine)
    \(digestLine)\(schema.digest)
    # The part of the schema that this app uses. Commit it; `contracts lock` rewrites it.
    # @lock_unused marks what is here only so that additions and changed defaults are noticed.

    \(Printer.print(LockBuilder(schema: schema, uses: uses).document))
    """ + (operations.isEmpty ? "" : "\n" + operationsLine + operations.map { "# \($0)\n" }.joined())
  }

  /// Those of the uses that a lock of `schema` can hold. An invalid operation has others, of what the schema lacks.
  package static func recordable(_ uses: Set<Use>, of schema: Schema) -> Set<Use> {
    guard let lock = try? SchemaLock(LockBuilder(schema: schema, uses: uses).document) else { return uses }
    return uses.filter(lock.protects)
  }
}
