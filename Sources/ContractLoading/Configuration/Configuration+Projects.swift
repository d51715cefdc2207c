import ContractBase
import ContractFiles

/// How the projects of one file stand to each other.
extension Configuration {
  /// The outermost folder that holds a schema and none of the others, if there is one.
  package static func territory(of schema: [String], among others: [String]) -> String? {
    guard let path = schema.inclusions.first, !SchemaLoader.isURL(path) else { return nil }
    let folders = path.split(separator: "/", omittingEmptySubsequences: false).dropLast().prefix {
      !Glob.isPattern(String($0))
    }
    let shared = others.inclusions.map { FilePath.nearness(of: $0, to: path) }.max() ?? 0
    let depth = shared + (path.hasPrefix("/") ? 2 : 1)
    return depth <= folders.count && folders[depth - 1] != ".." ? folders[..<depth].joined(separator: "/") : nil
  }

  package static func absence(ofProject name: String, among names: [String]) -> Finding {
    let hint = names.isEmpty ? ", nor any `projects`" : Suggestions.hintOrChoices(for: name, among: names)
    return Finding(.invalidConfiguration, "the configuration has no project \(name)\(hint)", at: nil)
  }

  /// Whether a file lies where only this project's are expected: around its schema, or in `contracts/NAME`.
  func isHome(to path: String) -> Bool {
    guard projectName != nil else { return false }
    return [territory, generatedFolder()].contains { $0.map { FilePath.folder($0, holds: path) } == true }
  }

  /// Where `generate` writes. An operation may be two projects', and each one's contract must stay its own.
  package func generatedFolder() -> String { FilePath.join(contractFolder(), projectName ?? "") }

  /// How near a file lies to the schema, which is where a project's own files tend to be.
  func nearness(of path: String) -> Int {
    ((try? schemaSources()) ?? []).inclusions.map { FilePath.nearness(of: path, to: $0) }.max() ?? 0
  }

  /// The finding that this project has no lock, while one lies there that none reads, as after a change of name.
  package func findOrphanedLock() -> Finding? {
    guard let formerLock, let projectName, !Files.exists(lockPath) else { return nil }
    let others = ((try? Files.names(in: defaultContractFolder)) ?? []).map { FilePath.join(defaultContractFolder, $0) }
      .filter { FilePath.suffix(of: $0) == "lock" && !allLocks.contains($0) }
      .filter { lock in !neighbours().contains { $0.locks.toWrite == lock } }
    guard let orphan = ([formerLock] + others).first(where: { Files.exists($0) && !allLocks.contains($0) }) else {
      return nil
    }
    let message =
      "no project reads \(orphan), and \(projectName) has no lock; if it is \(projectName)'s, rename it \(locks.toWrite)"
    return Finding(.unreadEntry, message, at: .line(1, of: orphan))
  }

  /// Findings for the paths of the top level that every project replaces.
  func findings(ofPathsUnreadBy projects: [Configuration], in mapping: Mapping) -> [Finding] {
    let lists: KeyValuePairs<String, KeyPath<Configuration, [String]>> = [
      "operations": \.operations, "sources": \.sources, "fixtures": \.fixtures, "contracts": \.contracts,
    ]
    return lists.compactMap { key, list in
      let unread = self[keyPath: list].inclusions.filter { path in
        !projects.contains { $0[keyPath: list].contains(path) }
      }
      guard !unread.isEmpty, let value = mapping[key] else { return nil }
      let message =
        "every project has `\(key)` of its own, so \(listed(unread, "and")) wasn't read; the top level is no project, and only gives defaults"
      return Finding(.unreadEntry, message, at: mapping.source[value.span])
    }
  }
}
