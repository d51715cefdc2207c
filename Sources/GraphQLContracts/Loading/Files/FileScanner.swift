import Foundation
import GraphQLSyntax

/// Turns paths, folders and globs into a list of files, each once, in a fixed order.
package struct FileScanner {
  package struct Entry: Hashable, Sendable {
    package let path: String
    package let status: Files.Status
    /// Whether the user named this very file, rather than a folder or a pattern.
    package let isNamed: Bool
  }

  package static let graphQLSuffixes: Set<String> = ["graphql", "gql", "graphqls", "gqls"]
  package static let yamlSuffixes: Set<String> = ["yaml", "yml"]

  private let suffixes: Set<String>
  private let skipsFolder: (String) -> Bool
  private var seen: Set<Files.Identity> = []
  private var entries: [Entry] = []

  /// Folders give their files that have one of `suffixes`. Hidden entries and `node_modules` are passed over.
  package static func scan(
    _ patterns: [String], suffixes: Set<String>, skipping skipsFolder: @escaping (String) -> Bool = { _ in false }
  ) throws -> [Entry] {
    var scanner = FileScanner(suffixes: suffixes, skipsFolder: skipsFolder)
    for pattern in patterns.map(FilePath.shortened) {
      if let status = Files.status(pattern) {
        try scanner.add(pattern == "." ? "" : pattern, status, isNamed: true)
      } else if isGlob(pattern) {
        var visited: Set<Visit> = []
        let matches = try expand(
          pattern.split(separator: "/").map(String.init)[...], in: pattern.hasPrefix("/") ? "/" : "", &visited)
        if matches.isEmpty { throw Finding(.missingFile, "no file matches \(pattern)", at: nil) }
        for path in matches { if let status = Files.status(path) { try scanner.add(path, status, isNamed: false) } }
      } else {
        throw Files.missing(pattern)
      }
    }
    return scanner.entries
  }

  package static func isGlob(_ pattern: String) -> Bool {
    pattern.utf8.contains { $0 == "*" || $0 == "?" || $0 == "[" }
  }

  private static func children(of folder: String) throws -> [(name: String, path: String)] {
    let prefix = folder.isEmpty || folder == "/" ? folder : folder + "/"
    return try Files.names(in: folder).filter { $0.utf8.first != 0x2E && $0 != "node_modules" }.map {
      ($0, prefix + $0)
    }
  }

  private mutating func add(_ path: String, _ status: Files.Status, isNamed: Bool) throws {
    guard status.isFolder else {
      guard isNamed || (status.isRegular && suffixes.contains(FilePath.suffix(of: path))),
        seen.insert(status.identity).inserted
      else { return }
      return entries.append(Entry(path: path, status: status, isNamed: isNamed))
    }
    // Each folder is entered once, which also ends any loop of links.
    guard isNamed || !skipsFolder(path), seen.insert(status.identity).inserted else { return }
    var links: [(String, Files.Status)] = []
    for (name, child) in try Self.children(of: path) {
      let suffix = FilePath.suffix(of: name)
      if suffix == "json", !suffixes.contains(suffix) { continue }
      guard let status = Files.status(child) else {
        if suffixes.contains(suffix), let link = Files.brokenLink(at: child) {
          entries.append(Entry(path: child, status: link, isNamed: false))
        }
        continue
      }
      if status.isFolder, Files.isLink(child) {
        links.append((child, status))
      } else {
        try add(child, status, isNamed: false)
      }
    }
    // A link to a folder above would bring in all that lies beside this one.
    for (link, status) in links where !Self.contains(link, path) { try add(link, status, isNamed: false) }
  }

  private static func contains(_ ancestor: String, _ folder: String) -> Bool {
    func real(_ path: String) -> String {
      URL(fileURLWithPath: path.isEmpty ? "." : path).resolvingSymlinksInPath().path
    }
    return real(ancestor) == "/" || (real(folder) + "/").hasPrefix(real(ancestor) + "/")
  }

  private struct Visit: Hashable {
    let folder: Files.Identity
    let remaining: Int
  }

  private static func expand(_ parts: ArraySlice<String>, in folder: String, _ visited: inout Set<Visit>) throws
    -> [String]
  {
    guard let status = Files.status(folder),
      visited.insert(Visit(folder: status.identity, remaining: parts.count)).inserted
    else { return [] }
    guard let part = parts.first else { return [folder] }
    guard status.isFolder else { return [] }
    guard isGlob(part) else { return try expand(parts.dropFirst(), in: FilePath.join(folder, part), &visited) }
    var matches = part == "**" ? try expand(parts.dropFirst(), in: folder, &visited) : []
    for (name, path) in try children(of: folder) {
      if part == "**" {
        if Files.isFolder(path), !Files.isLink(path) || !contains(path, folder) {
          matches += try expand(parts, in: path, &visited)
        }
      } else if fnmatch(part.lowercased(), name.lowercased(), 0) == 0 {
        matches += try expand(parts.dropFirst(), in: path, &visited)
      }
    }
    return matches
  }
}
