import ContractBase
import ContractFiles
import ContractThreads
import GraphQLSyntax
import GraphQLTypes

/// A client that the schema must go on serving.
package struct Release: Sendable {
  enum Content: Sendable {
    case sealed(ReleaseLock)
    /// An app's ordinary lock, which knows no models, and may not know its operations.
    case uses(SchemaLock, [ShippedOperation])
    /// What isn't locked yet, with the schemas that it has to fit.
    case unreleased([Schema], [ShippedOperation])
  }

  package var name: ReleaseName
  /// Nil for the working tree.
  package let path: String?
  let content: Content

  /// `source` is a lock of either format.
  private init(_ source: Source, named name: ReleaseName, sharing lines: LockLines) throws {
    self.name = name
    path = source.path
    switch try SchemaLock.format(of: source) {
    case .release:
      content = .sealed(try ReleaseLock(source, sharing: lines))
    case .uses:
      let lock = try SchemaLock(TextFile.parsing(source) { try Parser.parse($0, allowingOlderSDL: true) })
      // They only give names, so one that a merge has spoiled costs no more than its name.
      let operations = SchemaLock.operations(in: source).compactMap {
        try? ShippedOperation(text: Source(path: source.path, bytes: $0), details: nil)
      }
      content = .uses(lock, operations)
    case nil:
      let message = "this isn't a lock, or its first line is lost; restore it, or move it out of the releases"
      throw TextFile.disguise(of: source) ?? Finding(.unreadableFile, message, at: source.start)
    }
  }

  /// The working tree, whose code was written for one of `schemas`, or partly for each.
  package init(unreleased shipment: Shipment, fitting schemas: [Schema]) throws {
    name = ReleaseName("the working tree")
    path = nil
    content = .unreleased(schemas, try shipment.operations())
  }

  /// What couldn't be read when it was locked.
  package var unread: [String] { if case .sealed(let lock) = content { lock.unread } else { [] } }
  /// Whether it was locked without its own schema.
  var isLate: Bool { if case .sealed(let lock) = content { lock.isLate } else { false } }
  /// How many operations its own schema rejected.
  package var invalidCount: Int { if case .sealed(let lock) = content { lock.invalidCount } else { 0 } }

  /// Reads each lock, and gives the fault of each that can't be read. `texts` are those that have been read already.
  package static func read(_ locks: [(path: String, name: ReleaseName)], texts: [String: Source] = [:]) -> (
    releases: [Release], faults: [Finding]
  ) {
    let lines = LockLines()
    let results = locks.concurrentMap { path, name in
      Result { try Release(texts[path] ?? TextFile.read(path), named: name, sharing: lines) }.mapError {
        Finding($0).placed(at: .line(1, of: path))
      }
    }
    return (
      results.compactMap { try? $0.get() },
      results.compactMap { if case .failure(let fault) = $0 { fault } else { nil } }
    )
  }

  /// The locks in a folder at any depth, each named by its path from there.
  package static func locks(in folder: String, skipping isSkipped: @escaping (String) -> Bool = { _ in false }) throws
    -> (locks: [(path: String, name: ReleaseName)], unread: [Finding])
  {
    let survey = try FileScanner.survey([folder], suffixes: ["lock"], skipping: isSkipped)
    let locks = survey.entries.map { entry in
      let inner = Files.isFolder(folder) ? FilePath.relative(entry.path, from: folder) : FilePath.name(of: entry.path)
      return (entry.path, ReleaseName(file: inner))
    }
    return (locks, survey.unread)
  }
}
