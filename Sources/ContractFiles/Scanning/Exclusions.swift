import Foundation

/// The patterns of a list that start with `!`. They apply last, wherever they stand, and to a folder with all inside it.
///
/// Unlike other patterns they mind letter case, or `!*Test*` would take `Latest` too.
package struct Exclusions: Sendable {
  private let patterns: [[String]]
  private let here: String

  /// Takes those of `list`, and passes over the rest.
  package init(in list: [String]) throws {
    let texts = try list.exclusions.flatMap { try Glob.alternatives(of: String($0.dropFirst())) }
    let here = texts.isEmpty ? "" : FileManager.default.currentDirectoryPath
    self.here = here
    patterns = texts.map { Self.parts(of: FilePath.join(here, $0)) }
  }

  package func covers(_ path: String) -> Bool {
    guard !patterns.isEmpty else { return false }
    let names = Self.parts(of: FilePath.join(here, path))
    return patterns.contains { Self.pattern($0, matchesStartOf: names) }
  }

  private static func parts(of path: String) -> [String] { path.utf8.split(separator: UInt8(ascii: "/")).map(\.text) }

  /// It follows every way through the pattern at once, so that many `**` cost no more than one.
  private static func pattern(_ parts: [String], matchesStartOf names: [String]) -> Bool {
    var isReached = [true] + parts.map { _ in false }
    var rest = names[...]
    while isReached.contains(true) {
      for index in parts.indices where isReached[index] && parts[index] == "**" { isReached[index + 1] = true }
      if isReached[parts.count] { return true }
      guard let name = rest.popFirst() else { return false }
      for index in parts.indices.reversed() where isReached[index] && parts[index] != "**" {
        isReached[index] = false
        if parts[index] == name || fnmatch(parts[index], name, 0) == 0 { isReached[index + 1] = true }
      }
    }
    return false
  }
}

extension [String] {
  /// Of a list of paths, those that exclude. A file whose own name starts with `!` is no such pattern.
  package var exclusions: [String] { filter(Self.excludes) }
  package var inclusions: [String] { filter { !Self.excludes($0) } }

  private static func excludes(_ path: String) -> Bool { path.utf8.starts(with: "!".utf8) && !Files.exists(path) }
}
