import ContractBase
import ContractFiles
import GraphQLTypes

/// Which lock is a configuration's. Several in one folder share `contracts/`, and none may overwrite another's.
extension Configuration {
  /// The lock to compare the schema with. One that has no lock of its own reads the shared one.
  package var lockPath: String {
    if let lock { return lock }
    let own = ownLockPath
    return Files.exists(own) ? own : sharedLockPath
  }

  /// Where `lock` writes.
  package var lockPathToWrite: String {
    let current = lockPath
    return current == sharedLockPath && lock == nil && isSharedLockTaken ? ownLockPath : current
  }

  /// What a lock says that it was written for. The default configuration goes without saying.
  package var lockOwner: String? {
    path.map(FilePath.name).flatMap { lock != nil || Self.defaultNames.contains($0) ? nil : $0 }
  }

  /// The finding that this project has no lock, while one lies there that none reads, as after a change of name.
  var lockDoubt: Finding? {
    guard let formerLock, let projectName, !Files.exists(lockPath) else { return nil }
    let locks = ((try? Files.names(in: defaultContractFolder)) ?? []).filter { FilePath.suffix(of: $0) == "lock" }
      .map { FilePath.join(defaultContractFolder, $0) }.filter { owner(of: $0).map(isAnother) != true }
    guard let orphan = ([formerLock] + locks).first(where: { Files.exists($0) && !allLocks.contains($0) }) else {
      return nil
    }
    let message =
      "no project reads \(orphan), and \(projectName) has no lock; if it is \(projectName)'s, rename it \(lockPath)"
    return Finding(.unreadEntry, message, at: .line(1, of: orphan))
  }

  private var sharedLockPath: String { FilePath.join(defaultContractFolder, (projectName ?? "schema") + ".lock") }

  /// `contracts/ios.lock` for `ios.yml`, unless that is `ios.yaml`'s; and `ios.shop.lock` for its project `shop`.
  private var ownLockPath: String {
    let name = String(FilePath.name(of: path ?? Self.defaultPath).drop { $0 == "." })
    let suffix = projectName.map { ".\($0).lock" } ?? ".lock"
    let short = FilePath.join(defaultContractFolder, FilePath.removingSuffix(name) + suffix)
    return owner(of: short).map(isAnother) == true ? FilePath.join(defaultContractFolder, name + suffix) : short
  }

  /// It belongs to the configuration that it names while that one exists, and else to the default one. With neither,
  /// it may be that of any configuration in the folder.
  private var isSharedLockTaken: Bool {
    if let owner = owner(of: sharedLockPath) ?? Self.defaultNames.lazy.compactMap(sibling).first {
      return isAnother(owner)
    }
    guard Files.exists(sharedLockPath), path != nil else { return false }
    return ((try? Files.names(in: folder.isEmpty ? "." : folder)) ?? []).contains { name in
      guard FileScanner.yamlSuffixes.contains(FilePath.suffix(of: name)), sibling(name).map(isAnother) == true,
        let other = try? Configuration(path: FilePath.join(folder, name))
      else { return false }
      return other.projects.contains {
        $0.lockPath == sharedLockPath && !($0.schema + $0.operations + $0.sources + $0.contracts).isEmpty
      }
    }
  }

  private func owner(of lock: String) -> Files.Status? {
    SchemaLock.owner(of: Files.head(of: lock, count: 4096)).flatMap(sibling)
  }

  private func sibling(_ name: String) -> Files.Status? { Files.status(FilePath.join(folder, name)) }
  private func isAnother(_ file: Files.Status) -> Bool { file.identity != path.flatMap(Files.status)?.identity }
}
