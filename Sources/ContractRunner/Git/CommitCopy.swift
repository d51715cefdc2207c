import ContractBase
import ContractFiles
import Foundation

/// A temporary copy of the files of a commit that a project may read. The user's own files and index are left alone.
///
/// To go on to another commit writes only what differs. What the clone lacks becomes a link that leads nowhere, so that
/// a project which needs it says so.
package final class CommitCopy {
  private struct File: Equatable {
    let entry: Commit.Entry
    /// The folder of the repository that has it.
    let repository: String
  }

  private static let suffixes = FileScanner.schemaSuffixes.union(FileScanner.yamlSuffixes).union([
    "swift", "har", "lock",
  ])

  private static let folders = Locked<[String]>([])

  /// What stands for the top of the repository.
  let root: String
  private let git: Git
  private let scratch: String
  /// By their paths from the top.
  private var all: [String: File] = [:]
  private var written: [String: File] = [:]

  init(of git: Git) throws {
    self.git = git
    scratch = FilePath.join(Files.realPath(NSTemporaryDirectory()), "contracts-\(UUID().uuidString)")
    root = scratch + "/tag"
    try FileManager.default.createDirectory(
      atPath: root, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
    Self.folders.withLock { $0.append(scratch) }
  }

  deinit { try? FileManager.default.removeItem(atPath: scratch) }

  /// For a process that a signal ends. Each is renamed first, since a thread may still be writing into it.
  package static func removeAll() {
    for folder in folders.withLock({ $0 }) {
      try? FileManager.default.moveItem(atPath: folder, toPath: folder + "-ended")
      try? FileManager.default.removeItem(atPath: folder + "-ended")
    }
  }

  /// The paths of its files, from the top.
  var paths: [String] { written.filter { $0.value.entry.kind == .file }.keys.sorted() }

  /// The place in the copy of a path of the working tree. Nothing is there for one outside the repository.
  func place(of path: String) -> String {
    guard !FilePath.folder(scratch, holds: path) else { return path }
    let real = Files.realPath(path)
    return FilePath.folder(git.folder, holds: real)
      ? FilePath.join(root, FilePath.relative(real, from: git.folder)) : scratch + "/outside" + real
  }

  /// Text that has the copy's paths, with `title` in place of its root.
  func shown(_ text: String, as title: String) -> String {
    text.replacing(root + "/", with: title + ":").replacing(root, with: title).replacing(scratch + "/outside", with: "")
      .replacing(scratch, with: "..")
  }

  func move(to commit: Commit) throws {
    all = Self.files(of: commit)
    for (path, file) in written.sorted(by: { $0.key > $1.key })
    where all[path] != file && (file.entry.kind != .folder || all[path]?.entry.kind != .folder) {
      try FileManager.default.removeItem(atPath: FilePath.join(root, path))
      written[path] = nil
    }
    try write(all.filter { $1.entry.kind != .file || Self.suffixes.contains(FilePath.suffix(of: $0)) })
    // A link to a file that wasn't copied would seem to lead nowhere.
    try add(
      written.filter { $1.entry.kind == .link }.keys.map { FilePath.join(root, $0) }.compactMap { link in
        (try? FileManager.default.destinationOfSymbolicLink(atPath: link)).map {
          Files.realPath(FilePath.join(FilePath.folder(of: link), $0))
        }
      })
  }

  /// Adds files whose suffixes don't say what they hold. The paths are the copy's.
  func add(_ paths: [String]) throws {
    let wanted = Set(paths.map { FilePath.relative($0, from: root) })
    try write(all.filter { wanted.contains($0.key) })
  }

  private static func files(of commit: Commit) -> [String: File] {
    var files: [String: File] = [:]
    // Git itself would refuse to check out such a name.
    for (path, entry) in commit.entries
    where !path.isEmpty && !path.split(separator: "/").contains(where: { $0 == ".." || $0 == "." }) {
      files[path] = File(entry: entry, repository: commit.git.folder)
      guard entry.kind == .submodule,
        let inner = try? Commit(entry.object, in: Git(folder: FilePath.join(commit.git.folder, path))),
        let top = inner[""]
      else { continue }
      files[path] = File(entry: top, repository: inner.git.folder)
      for (name, file) in Self.files(of: inner) { files[path + "/" + name] = file }
    }
    return files
  }

  private func write(_ wanted: [String: File]) throws {
    let missing = wanted.filter { written[$0.key] == nil }.sorted { $0.key < $1.key }
    // No folder is made through a link, since a name that is one already is an error here.
    for (path, file) in missing where file.entry.kind == .folder {
      try FileManager.default.createDirectory(atPath: FilePath.join(root, path), withIntermediateDirectories: false)
      written[path] = file
    }
    for (repository, files) in Dictionary(grouping: missing.filter { $1.entry.kind != .folder }, by: \.value.repository)
    {
      for chunk in files.chunks(of: 512) {
        let contents = try contents(
          of: chunk.map(\.value.entry), in: repository == git.folder ? git : Git(folder: repository))
        for ((path, file), bytes) in zip(chunk, contents) {
          let place = FilePath.join(root, path)
          if let bytes, file.entry.kind == .file {
            // Where case is ignored, two names may be one. The first then stands for both, as in a checkout.
            guard !Files.hasEntry(place) else { continue }
            try Data(bytes).write(to: URL(fileURLWithPath: place), options: .withoutOverwriting)
          } else {
            let target = bytes?.text ?? "/absent"
            try FileManager.default.createSymbolicLink(
              atPath: place, withDestinationPath: target.hasPrefix("/") ? self.place(of: target) : target)
          }
          written[path] = file
        }
      }
    }
  }

  /// Nil for each that the clone lacks.
  private func contents(of entries: [Commit.Entry], in git: Git) throws -> [ArraySlice<UInt8>?] {
    let list = scratch + "/objects"
    try Files.write(Array(entries.map { $0.object + "\n" }.joined().utf8), to: list)
    var rest = try git.run(["cat-file", "--batch"], input: list)[...]
    // Each answer is "OBJECT TYPE SIZE" and the contents, or "OBJECT missing", and a line feed after each.
    return entries.map { _ in
      let head = rest.prefix { $0 != "\n" }
      rest = rest.dropFirst(head.count + 1)
      let words = head.text.split(separator: " ")
      guard words.count == 3, let size = Int(words[2]) else { return nil }
      defer { rest = rest.dropFirst(size + 1) }
      return words[1] == "blob" ? rest.prefix(size) : nil
    }
  }
}
