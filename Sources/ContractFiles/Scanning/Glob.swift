import Foundation
import GraphQLSyntax

/// A pattern of paths. `*`, `?` and `[...]` match within a name, in any letter case, and `**` any depth of folders.
package struct Glob {
  private struct Visit: Hashable {
    let folder: Files.Identity
    let remainingParts: Int
  }

  private let tree: any FileTree
  private var visited: Set<Visit> = []
  private var unreadable: Set<String> = []

  package static func isPattern(_ text: String) -> Bool { text.utf8.contains { $0 == "*" || $0 == "?" || $0 == "[" } }

  /// The files and folders that match, in a fixed order, and the entries on the way that can't be read.
  static func matches(of pattern: String, in tree: any FileTree) throws -> [String] {
    var glob = Glob(tree: tree)
    return try glob.expand(pattern.split(separator: "/").map(String.init)[...], in: pattern.hasPrefix("/") ? "/" : "")
  }

  private mutating func expand(_ parts: ArraySlice<String>, in folder: String) throws -> [String] {
    guard let status = tree.status(folder) else { return [] }
    guard visited.insert(Visit(folder: status.identity, remainingParts: parts.count)).inserted else { return [] }
    guard let part = parts.first else { return [folder] }
    guard status.isFolder else { return [] }
    guard Self.isPattern(part) else { return try expand(parts.dropFirst(), in: FilePath.join(folder, part)) }
    var matches = part == "**" ? try expand(parts.dropFirst(), in: folder) : []
    for (name, path) in try tree.visibleChildren(of: folder) {
      guard part == "**" || fnmatch(part.lowercased(), name.lowercased(), 0) == 0 else { continue }
      guard let child = tree.status(path) else {
        if unreadable.insert(path).inserted { matches.append(path) }
        continue
      }
      if part != "**" {
        matches += try expand(parts.dropFirst(), in: path)
      } else if child.isFolder, !(tree.isLink(path) && tree.link(path, leadsAbove: folder)) {
        matches += try expand(parts, in: path)
      }
    }
    return matches
  }
}
