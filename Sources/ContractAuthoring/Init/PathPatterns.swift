import ContractFiles
import ContractLoading

/// Patterns that match today's files, and those that will be added beside them.
enum PathPatterns {
  static func commonFolder(of paths: [String]) -> String {
    let folders = paths.map(FilePath.folder)
    let shared = folders.map { FilePath.nearness(of: $0, to: folders[0]) }.min() ?? 0
    let root = folders.first?.hasPrefix("/") == true ? "/" : ""
    return root + (folders.first?.split(separator: "/").prefix(shared).joined(separator: "/") ?? "")
  }

  static func holds(_ folder: String, _ path: String) -> Bool { folder.isEmpty || FilePath.folder(folder, holds: path) }

  /// The folders, without those that lie in another of them.
  static func outermost(_ folders: [String]) -> [String] {
    var kept: [String] = []
    for folder in Set(folders).sorted(by: { $0 + "/" < $1 + "/" }) where kept.last.map({ holds($0, folder) }) != true {
      kept.append(folder)
    }
    return kept
  }

  /// Every file below the folder that has a suffix of these files.
  static func below(_ folder: String, like files: [FileScanner.Entry]) -> String {
    let suffixes = Set(files.map { FilePath.suffix(of: $0.path) }).sorted()
    return FilePath.join(folder, "**/*." + (suffixes.count == 1 ? suffixes[0] : "{\(suffixes.joined(separator: ","))}"))
  }

  /// One pattern for several, as `{a,b}`. Nil if one is a plain path, whose absence would be a warning, or leads upward.
  static func joining(_ patterns: [String]) -> String? {
    let folder = commonFolder(of: patterns.map { String($0.prefix { !"*?[{".contains($0) }) })
    let ends = patterns.map { $0.dropFirst(folder.isEmpty ? 0 : folder.count + 1) }
    guard patterns.dropFirst().allSatisfy(Glob.isPattern),
      !ends.contains(where: { $0.contains("..") || $0.contains(",") })
    else { return nil }
    return FilePath.join(folder, "{\(ends.joined(separator: ","))}")
  }

  /// A pattern for just these files, if there is one; or else their paths.
  static func naming(_ files: [FileScanner.Entry]) -> [String] {
    // A pattern that finds SDL passes over JSON.
    guard files.count > 1, files.allSatisfy(\.isGraphQL) else { return files.map(\.path) }
    let pattern = below(commonFolder(of: files.map(\.path)), like: files)
    let matches = try? FileScanner.survey([pattern], suffixes: FileScanner.schemaSuffixes).entries
    return matches?.identities == files.identities ? [pattern] : files.map(\.path)
  }

  /// `!` patterns for these files. A folder that has many of them, and none of `kept` below it, is left out whole.
  static func excluding(_ files: [FileScanner.Entry], keeping kept: [FileScanner.Entry]) -> [String] {
    let byFolder = Dictionary(grouping: files.map(\.path), by: FilePath.folder)
    let folders = outermost(
      byFolder.filter { folder, paths in paths.count > 10 && !kept.contains { holds(folder, $0.path) } }.map(\.key))
    let paths = folders + files.map(\.path).filter { path in !folders.contains { holds($0, path) } }
    // No pattern can spell a brace.
    return paths.sorted().map { "!" + String($0.map { "{}".contains($0) ? "?" : $0 }) }
  }

  /// The patterns, and an exclusion for each of `fenced` that they would lead into.
  static func fencing(_ patterns: [String], of kind: FileKind, off fenced: [String]) -> [String] {
    let matches = fenced.isEmpty ? [] : (try? kind.survey(patterns).entries) ?? []
    return patterns + fenced.filter { path in matches.contains { holds(path, $0.path) } }.map { "!" + $0 }
  }
}
