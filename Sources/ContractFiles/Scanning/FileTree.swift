import ContractBase
import Foundation

/// Files and folders to scan and read: those on the disk, or those of a commit.
package protocol FileTree: Sendable {
  /// What a path leads to, through any links.
  func status(_ path: String) -> Files.Status?
  /// Why an entry of a folder has no status. It throws if the tree itself is incomplete there.
  func obstacle(at path: String) throws -> Files.Obstacle
  func isLink(_ path: String) -> Bool
  /// The absolute path, with no links in it.
  func realPath(_ path: String) -> String
  /// The names in a folder, in byte order.
  func names(in folder: String) throws -> [String]
  func bytes(of file: FileScanner.Entry) throws -> [UInt8]
  /// The path as messages show it.
  func title(of path: String) -> String
  /// The finding for a path that isn't there.
  func missing(_ path: String) -> Finding
}

extension FileTree {
  package func text(of file: FileScanner.Entry) throws -> Source {
    try TextFile.decode(bytes(of: file), path: title(of: file.path))
  }
}

package struct Disk: FileTree {
  package init() {}

  package func status(_ path: String) -> Files.Status? { Files.status(path) }
  package func obstacle(at path: String) -> Files.Obstacle { Files.obstacle(at: path) }
  package func isLink(_ path: String) -> Bool { Files.isLink(path) }
  package func realPath(_ path: String) -> String { Files.realPath(path) }
  package func names(in folder: String) throws -> [String] { try Files.names(in: folder) }
  package func bytes(of file: FileScanner.Entry) throws -> [UInt8] {
    try Files.read(file.path, allowingPipes: file.isNamed)
  }
  package func title(of path: String) -> String { path }
  package func missing(_ path: String) -> Finding { Files.missing(path) }
}
