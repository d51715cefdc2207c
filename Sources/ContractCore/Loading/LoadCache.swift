import ContractFiles
import GraphQLSyntax
import GraphQLTypes

/// Schemas and operations that were parsed before.
package struct LoadCache: Sendable {
  /// Keyed by each file's identity, size and time, so that a file that changes is read again.
  struct Shelf<Loaded: Sendable>: Sendable {
    private let entries = Locked<[[Files.Status]: Once<Loaded>]>([:])

    func value(for files: [Files.Status], _ load: () throws -> Loaded) rethrows -> Loaded {
      let once = entries.withLock { entries in
        let once = entries[files] ?? Once()
        entries[files] = once
        return once
      }
      return try once.get(load)
    }
  }

  let schemas = Shelf<BuiltSchema>()
  let catalogs = Shelf<OperationCatalog>()

  package init() {}
}
