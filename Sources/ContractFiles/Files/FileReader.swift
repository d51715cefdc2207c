import ContractBase

/// Reads files, with drafts in place of some, so that `fix` can check its edits before it writes them.
package struct FileReader: Sendable {
  package var drafts: [Files.Identity: [UInt8]] = [:]

  /// What was read while it was open, which a later edit doesn't change.
  package final class Snapshot: Sendable {
    fileprivate let files = Locked<[String: [UInt8]]>([:])
    fileprivate let isOpen = Locked(true)

    package init() {}

    /// Any other file is from now on read each time.
    package func close() { isOpen.withLock { $0 = false } }
  }

  package var snapshot: Snapshot?

  package init() {}

  package func bytes(_ path: String) throws -> [UInt8] {
    if let known = snapshot?.files.withLock({ $0[path] }) { return known }
    let bytes = try (drafts.isEmpty ? nil : Files.status(path).flatMap { drafts[$0.identity] }) ?? Files.read(path)
    if snapshot?.isOpen.withLock({ $0 }) == true { snapshot?.files.withLock { $0[path] = bytes } }
    return bytes
  }

  package func has(_ path: String) -> Bool {
    snapshot?.files.withLock { $0[path] } != nil || Files.status(path)?.isRegular == true
  }

  package func text(_ path: String) throws -> Source { try TextFile.decode(bytes(path), path: path) }
}
