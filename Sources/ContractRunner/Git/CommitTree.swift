import ContractBase
import ContractFiles
import Foundation

/// The files as they were at a commit, under the paths that they have in the working tree. Links and submodules are
/// followed as that commit has them, and what lies outside the repository isn't there.
final class CommitTree: FileTree {
  private struct Node {
    /// Absolute, with no links in it.
    let path: String
    /// Nil for a folder on the way to the repository.
    var content: (entry: Commit.Entry, commit: Commit)?

    var isFolder: Bool { content.map { $0.entry.kind == .folder } ?? true }
  }

  private let reference: String
  private let top: Commit
  private let submodules = Locked<[String: Commit]>([:])
  private let identities = Locked<[String: Int]>([:])
  private let workingFolder = FileManager.default.currentDirectoryPath

  /// As many as the system follows in one path.
  private static let linkLimit = 40

  init(_ commit: Commit, named reference: String) {
    top = commit
    self.reference = reference
  }

  func status(_ path: String) -> Files.Status? { (try? node(at: path)).map(status) }
  /// Unlike `status`, it throws for a submodule whose commit isn't there.
  func holds(_ path: String) throws -> Bool { try node(at: path) != nil }
  func isLink(_ path: String) -> Bool { (try? node(at: path, followingLast: false))?.content?.entry.kind == .link }
  func realPath(_ path: String) -> String { (try? node(at: path))?.path ?? path }
  func title(of path: String) -> String { "\(reference):\(path)" }

  func obstacle(at path: String) throws -> Files.Obstacle {
    _ = try node(at: path)
    return try node(at: path, followingLast: false).map { .brokenLink(status(of: $0)) } ?? .loop
  }

  func names(in folder: String) throws -> [String] {
    guard let node = try node(at: folder), let commit = node.content?.commit else { return [] }
    return commit.names(in: Self.path(node.path, in: commit))
  }

  func bytes(of file: FileScanner.Entry) throws -> [UInt8] {
    guard let (entry, commit) = try node(at: file.path)?.content, entry.kind == .file else { throw missing(file.path) }
    let bytes = try commit.contents(of: entry)
    guard bytes.count <= Limits.fileBytes else { throw Limits.tooLarge(title(of: file.path), at: nil) }
    return bytes
  }

  func missing(_ path: String) -> Finding {
    do { _ = try node(at: path) } catch { return Finding(error) }
    return Finding(.unusableSchema, "\(path) doesn't exist at \(reference)", at: nil)
  }

  private func status(of node: Node) -> Files.Status {
    let number = identities.withLock { identities in
      let number = identities[node.path] ?? identities.count
      identities[node.path] = number
      return number
    }
    return Files.Status(identity: Files.Identity(device: -1, inode: number), isFolder: node.isFolder)
  }

  private static func path(_ path: String, in commit: Commit) -> String {
    path.utf8.dropFirst(commit.git.folder.utf8.count).drop { $0 == "/" }.text
  }

  private func node(at path: String, followingLast: Bool = true) throws -> Node? {
    var rest = (path.hasPrefix("/") ? path : workingFolder + "/" + path).split(separator: "/").map(String.init)[...]
    var trail = [Node(path: "/")]
    var links = 0
    while let name = rest.popFirst(), let parent = trail.last {
      guard parent.isFolder else { return nil }
      if name == "..", trail.count > 1 { trail.removeLast() }
      if name == "." || name == ".." { continue }
      let path = (parent.path == "/" ? "/" : parent.path + "/") + name
      let child = try node(at: path, in: parent)
      guard child == nil || followingLast || !rest.isEmpty, let target = try target(ofLink: child, at: path, in: parent)
      else {
        guard let child else { return nil }
        trail.append(child)
        continue
      }
      links += 1
      guard links <= Self.linkLimit else { return nil }
      if target.hasPrefix("/") { trail.removeLast(trail.count - 1) }
      rest = (target.split(separator: "/").map(String.init) + rest)[...]
    }
    return trail.last
  }

  private func node(at path: String, in parent: Node) throws -> Node? {
    guard var commit = parent.content?.commit ?? (path == top.git.folder ? top : nil) else {
      return Files.isFolder(path) && !Files.isLink(path) ? Node(path: path) : nil
    }
    if let entry = commit[Self.path(path, in: commit)], entry.kind == .submodule {
      commit = try submodule(at: path, commit: entry.object)
    }
    return commit[Self.path(path, in: commit)].map { Node(path: path, content: ($0, commit)) }
  }

  /// Outside the repository a link is today's, since it has no history.
  private func target(ofLink node: Node?, at path: String, in parent: Node) throws -> String? {
    if let (entry, commit) = node?.content { return entry.kind == .link ? try commit.contents(of: entry).text : nil }
    return parent.content == nil ? try? FileManager.default.destinationOfSymbolicLink(atPath: path) : nil
  }

  private func submodule(at path: String, commit name: String) throws -> Commit {
    if let known = submodules.withLock({ $0[path] }) { return known }
    do {
      let commit = try Commit(name, in: Git(folder: path))
      submodules.withLock { $0[path] = commit }
      return commit
    } catch is Git.Failure {
      let message =
        "at \(reference), the submodule \(FilePath.shortened(path)) is at the commit \(name.prefix(12)), which isn't "
        + "in this clone; run `git submodule update --init`, and `git fetch` inside it"
      throw Finding(.unusableSchema, message, at: nil)
    }
  }
}
