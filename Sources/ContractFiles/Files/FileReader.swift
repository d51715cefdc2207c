import GraphQLSyntax

/// Reads files, with drafts in place of some, so that `fix` can check its edits before it writes them.
package struct FileReader: Sendable {
  package var drafts: [Files.Identity: [UInt8]] = [:]

  /// If it is set, each file is read once, and a later edit makes no difference.
  package var snapshot: Locked<[String: [UInt8]]>?

  package init() {}

  package func bytes(_ path: String) throws -> [UInt8] {
    if let known = snapshot?.withLock({ $0[path] }) { return known }
    let bytes = try (drafts.isEmpty ? nil : Files.status(path).flatMap { drafts[$0.identity] }) ?? Files.read(path)
    snapshot?.withLock { $0[path] = bytes }
    return bytes
  }

  package func text(_ path: String) throws -> Source { try TextFile.decode(bytes(path), path: path) }
}
