import ContractBase
import ContractFiles

/// The entries of one commit, by their paths from the top of its repository.
struct Commit: Sendable {
  struct Entry: Equatable, Sendable {
    enum Kind: Sendable {
      case folder, file, link, submodule
    }

    let kind: Kind
    /// The name of its object; for a submodule, of the commit that it is at.
    let object: String
  }

  /// Git, at the top of the repository.
  let git: Git
  private(set) var entries: [String: Entry]
  private var children: [String: [String]] = [:]

  init(_ name: String, in git: Git) throws {
    self.git = git
    entries = ["": Entry(kind: .folder, object: name)]
    // Each record is "MODE TYPE OBJECT", a tab, and the path.
    for record in try git.bytes("ls-tree", "-r", "-t", "-z", "--full-tree", name).split(separator: 0) {
      let head = record.prefix { $0 != "\t" }
      let words = head.text.split(separator: " ")
      guard words.count == 3 else { continue }
      let path = record[head.endIndex...].dropFirst().text
      let kind: Entry.Kind =
        words[1] == "tree" ? .folder : words[1] == "commit" ? .submodule : words[0] == "120000" ? .link : .file
      entries[path] = Entry(kind: kind, object: String(words[2]))
      children[FilePath.folder(of: path), default: []].append(FilePath.name(of: path))
    }
  }

  subscript(path: String) -> Entry? { entries[path] }

  func names(in folder: String) -> [String] {
    (children[folder] ?? []).sorted { $0.utf8.lexicographicallyPrecedes($1.utf8) }
  }

  func contents(of entry: Entry) throws -> [UInt8] { try git.bytes("cat-file", "blob", entry.object) }
}
