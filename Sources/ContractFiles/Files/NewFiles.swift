import ContractBase

/// Writes files under names that no file has.
package struct NewFiles: Sendable {
  /// In lower case, since a checkout may be on a file system that ignores case.
  private var taken: Set<String> = []
  private var listedFolders: Set<String> = []

  package init() {}

  /// Writes `text` to `stem.yaml` in `folder`, or to `stem-2.yaml` and so on if that is taken. Returns the path.
  package mutating func write(_ text: String, stem: String, suffix: String = "yaml", in folder: String) throws -> String
  {
    if listedFolders.insert(folder).inserted {
      taken.formUnion(((try? Files.names(in: folder)) ?? []).map { FilePath.join(folder, $0).lowercased() })
    }
    var count = 1
    while true {
      let path = FilePath.join(folder, stem + (count == 1 ? "" : "-\(count)") + "." + suffix)
      if taken.insert(path.lowercased()).inserted, try Files.create(Array(text.utf8), at: path) { return path }
      count += 1
    }
  }
}
