import ContractBase
import ContractCore
import ContractFiles
import GraphQLTypes

/// What was read before, by another project of a run or by another stub of a process.
package struct LoadCache: Sendable {
  /// Keyed by each file's identity, size and time, so that a file that changes is read again.
  struct Shelf<Loaded: Sendable>: Sendable {
    private struct Key: Hashable {
      let files: [Files.Status]
      let tag: [String]
    }

    private let entries = Locked<[Key: Once<Loaded>]>([:])

    /// `tag` tells apart what is made of the same files.
    func value(for files: [Files.Status], tag: [String] = [], _ load: () throws -> Loaded) rethrows -> Loaded {
      let key = Key(files: files, tag: tag)
      let once = entries.withLock { entries in
        let once = entries[key] ?? Once()
        entries[key] = once
        return once
      }
      return try once.get(load)
    }
  }

  let schemas = Shelf<BuiltSchema>()
  let catalogs = Shelf<OperationCatalog>()
  let selections = Shelf<[OperationCatalog]>()
  /// These two last as long as the configuration does: sources don't change under the tests that were built from them.
  let surveys = Shelf<FileScanner.Survey>()
  let sources = Shelf<SourceLibrary>()

  let operationFiles = Shelf<[OperationFile]>()
  /// Then every scan is kept, since the projects of one load see the same disk.
  let isForOneLoad: Bool

  package init(isForOneLoad: Bool = false) { self.isForOneLoad = isForOneLoad }
}
