import ContractBase
import Foundation

/// A pattern of paths. `*`, `?` and `[...]` match within a name, in any letter case, `**` any depth of folders, and
/// `{a,b}` either text.
package struct Glob {
  private struct Visit: Hashable {
    let folder: Files.Identity
    let remainingParts: Int
  }

  private static var alternativeLimit: Int { 1024 }

  private let tree: any FileTree
  private let prunes: (String) -> Bool
  private var visited: Set<Visit> = []
  private var unreadable: Set<String> = []

  package static func isPattern(_ text: String) -> Bool { hasWildcard(text) || choice(in: Array(text.utf8)) != nil }

  private static func hasWildcard(_ text: String) -> Bool { text.utf8.contains { $0 == "*" || $0 == "?" || $0 == "[" } }

  /// The files and folders that match, in a fixed order, and the entries on the way that can't be read. `**` doesn't
  /// enter a folder that `prunes` takes.
  static func matches(of pattern: String, in tree: any FileTree, pruning prunes: @escaping (String) -> Bool) throws
    -> [String]
  {
    try alternatives(of: pattern).flatMap { pattern in
      var glob = Glob(tree: tree, prunes: prunes)
      return try glob.expand(
        pattern.split(separator: "/").map(String.init)[...], in: pattern.hasPrefix("/") ? "/" : "")
    }
  }

  /// Whether one name fits one part of a pattern.
  private static func part(_ part: String, matches name: String) -> Bool {
    part == name || (hasWildcard(part) && fnmatch(part.lowercased(), name.lowercased(), 0) == 0)
  }

  /// The pattern with each choice of its `{a,b}` made, in order.
  static func alternatives(of pattern: String) throws -> [String] {
    var done: [String] = []
    var pending = [Array(pattern.utf8)]
    while let text = pending.popLast() {
      guard let marks = choice(in: text), let open = marks.first, let close = marks.last else {
        done.append(text.text)
        continue
      }
      pending += zip(marks, marks.dropFirst()).reversed().map {
        Array(text[..<open] + text[($0 + 1)..<$1] + text[(close + 1)...])
      }
      guard done.count + pending.count <= alternativeLimit else {
        throw Finding(
          .limitExceeded, "\(pattern.shortened()) stands for more than the limit of \(alternativeLimit) patterns",
          at: nil)
      }
    }
    return done
  }

  /// The offsets of the braces and the commas of the first `{a,b}` to close. Braces with no comma are plain text.
  private static func choice(in text: [UInt8]) -> [Int]? {
    var open: [[Int]] = []
    for (offset, byte) in text.enumerated() {
      if byte == "{" { open.append([offset]) }
      if byte == ",", !open.isEmpty { open[open.count - 1].append(offset) }
      if byte == "}", let marks = open.popLast(), marks.count > 1 { return marks + [offset] }
    }
    return nil
  }

  private mutating func expand(_ parts: ArraySlice<String>, in folder: String) throws -> [String] {
    guard let status = tree.status(folder) else { return [] }
    guard visited.insert(Visit(folder: status.identity, remainingParts: parts.count)).inserted else { return [] }
    guard let part = parts.first else { return [folder] }
    guard status.isFolder else { return [] }
    guard Self.hasWildcard(part) else { return try expand(parts.dropFirst(), in: FilePath.join(folder, part)) }
    var matches = part == "**" ? try expand(parts.dropFirst(), in: folder) : []
    for (name, path) in try tree.visibleChildren(of: folder) {
      guard part == "**" || Self.part(part, matches: name) else { continue }
      guard let child = tree.status(path) else {
        if unreadable.insert(path).inserted { matches.append(path) }
        continue
      }
      if part != "**" {
        matches += try expand(parts.dropFirst(), in: path)
      } else if child.isFolder, !prunes(path), !(tree.isLink(path) && tree.link(path, leadsAbove: folder)) {
        matches += try expand(parts, in: path)
      }
    }
    return matches
  }
}
