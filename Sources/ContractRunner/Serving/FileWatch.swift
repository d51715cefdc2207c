import ContractBase
import ContractFiles

/// The files and folders that some work read, and whether any has changed since. It polls, which works on every file
/// system, and for a file that an editor replaces.
package struct FileWatch: Sendable {
  private var statuses: [String: Files.Status?] = [:]
  /// A folder has changed only if these have.
  private var listings: [String: [String]] = [:]

  private static let suffixes = FileScanner.graphQLSuffixes.union(FileScanner.yamlSuffixes).union(["json", "swift"])

  package init() {}

  /// Watches what `work` reads on any thread, in place of what it watched.
  package mutating func follow<Output>(_ work: () throws -> Output) rethrows -> Output {
    let read = Locked<[String: Files.Status?]>([:])
    var context = WorkContext.current
    context.willRead = { path in read.withLock { if $0[path] == nil { $0[path] = .some(Files.status(path)) } } }
    defer {
      statuses = read.withLock { $0 }
      listings = [:]
      // A folder that has changed meanwhile gets no listing, and so counts as changed.
      for (path, status) in statuses where status?.isFolder == true {
        if case let names = Self.listing(of: path), Files.status(path) == status { listings[path] = names }
      }
    }
    return try context.run(work)
  }

  package mutating func hasChanged() -> Bool {
    for (path, known) in statuses {
      guard case let status = Files.status(path), status != known else { continue }
      guard status?.isFolder == true, listings[path] == Self.listing(of: path) else { return true }
      statuses[path] = status
    }
    return false
  }

  private static func listing(of folder: String) -> [String] {
    ((try? Files.names(in: folder)) ?? []).filter {
      suffixes.contains(FilePath.suffix(of: $0)) || Files.isFolder(FilePath.join(folder, $0))
    }
  }
}
