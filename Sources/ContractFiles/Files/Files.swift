import ContractBase
import Foundation

/// The file system, through POSIX calls, with failures as findings.
package enum Files {
  /// Tells one file from another, whatever path leads to it.
  package struct Identity: Hashable, Sendable {
    let device: Int
    let inode: Int

    package init(device: Int, inode: Int) {
      self.device = device
      self.inode = inode
    }
  }

  package struct Status: Hashable, Sendable {
    package let identity: Identity
    package let isFolder: Bool
    package let isRegular: Bool
    package let size: Int
    package let modified: [Int]

    /// The status of a file or a folder that isn't on the disk.
    package init(identity: Identity, isFolder: Bool) {
      self.identity = identity
      self.isFolder = isFolder
      isRegular = !isFolder
      size = 0
      modified = []
    }

    init(_ status: stat) {
      identity = Identity(device: Int(truncatingIfNeeded: status.st_dev), inode: Int(truncatingIfNeeded: status.st_ino))
      isFolder = status.st_mode & S_IFMT == S_IFDIR
      isRegular = status.st_mode & S_IFMT == S_IFREG
      size = Int(status.st_size)
      #if canImport(Darwin)
        modified = [status.st_mtimespec.tv_sec, status.st_mtimespec.tv_nsec]
      #else
        modified = [status.st_mtim.tv_sec, status.st_mtim.tv_nsec]
      #endif
    }
  }

  /// Why an entry has no status.
  package enum Obstacle {
    /// With the status of the link itself.
    case brokenLink(Status)
    case loop
    case other(String)
  }

  package static func status(_ path: String) -> Status? {
    var status = stat()
    return stat(path.isEmpty ? "." : path, &status) == 0 ? Status(status) : nil
  }

  package static func exists(_ path: String) -> Bool { status(path) != nil }
  /// A link that leads nowhere counts too.
  package static func hasEntry(_ path: String) -> Bool { exists(path) || isLink(path) }

  package static func isFolder(_ path: String) -> Bool { status(path)?.isFolder == true }

  /// The absolute path with no links in it, as far as it exists.
  package static func realPath(_ path: String) -> String {
    if let resolved = realpath(path.isEmpty ? "." : path, nil) {
      defer { free(resolved) }
      return String(cString: resolved)
    }
    let folder = FilePath.folder(of: path)
    return folder == path ? path : FilePath.join(realPath(folder), FilePath.name(of: path))
  }

  static func obstacle(at path: String) -> Obstacle {
    var status = stat()
    if stat(path, &status) != 0, errno == ELOOP { return .loop }
    guard lstat(path, &status) != 0 else { return .brokenLink(Status(status)) }
    return .other(
      errno == ENOENT && path.contains("\u{FFFD}") ? "its name isn't UTF-8" : String(cString: strerror(errno)))
  }

  package static func isLink(_ path: String) -> Bool {
    var status = stat()
    return lstat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFLNK
  }

  /// The names in a folder, in an order that no locale changes.
  package static func names(in folder: String) throws -> [String] {
    WorkContext.current.willRead?(folder)
    guard let directory = opendir(folder.isEmpty ? "." : folder) else { throw failure("read", folder) }
    defer { closedir(directory) }
    var names: [String] = []
    while let entry = readdir(directory) {
      let offset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
      let name = String(cString: (UnsafeRawPointer(entry) + offset).assumingMemoryBound(to: CChar.self))
      if name != ".", name != ".." { names.append(name) }
    }
    return names.sorted()
  }

  /// Reads a whole file. A pipe could keep us waiting for ever, so it is read only when the user names it.
  package static func read(_ path: String, allowingPipes: Bool = false) throws -> [UInt8] {
    WorkContext.current.willRead?(path)
    let file = open(path, O_RDONLY | O_CLOEXEC | (allowingPipes ? 0 : O_NONBLOCK))
    guard file >= 0 else { throw failure("read", path) }
    defer { close(file) }
    var status = stat()
    guard fstat(file, &status) == 0 else { throw failure("read", path) }
    let isRegular = status.st_mode & S_IFMT == S_IFREG
    let size = Int(status.st_size)
    guard isRegular || (allowingPipes && status.st_mode & S_IFMT != S_IFDIR) else {
      throw Finding(.unreadableFile, "\(path) isn't a regular file", at: nil)
    }
    var bytes: [UInt8] = []
    while size <= Limits.fileBytes, bytes.count <= Limits.fileBytes {
      let wanted = isRegular && bytes.isEmpty ? size + 1 : 1 << 16
      let chunk = try [UInt8](unsafeUninitializedCapacity: wanted) { buffer, count in
        repeat { count = Foundation.read(file, buffer.baseAddress, wanted) } while count < 0 && errno == EINTR
        guard count < 0 else { return }
        count = 0
        throw failure("read", path)
      }
      if bytes.isEmpty { bytes = chunk } else { bytes += chunk }
      if chunk.isEmpty || (isRegular && bytes.count == size) { return bytes }
    }
    throw Limits.tooLarge(path, at: nil)
  }

  /// A finding for a path that isn't there, naming its likeliest neighbour.
  package static func missing(_ path: String) -> Finding {
    let siblings = (try? names(in: FilePath.folder(of: path))) ?? []
    let hint = Suggestions.hint(for: FilePath.name(of: path), among: siblings.count < 500 ? siblings : [])
    return Finding(.missingFile, "\(path) doesn't exist\(hint)", at: nil).naming(FilePath.name(of: path))
  }

  static func failure(_ verb: String, _ path: String) -> Finding {
    let code = errno
    if code == ENOENT, verb == "read" { return missing(path) }
    return Finding(
      verb == "read" ? .unreadableFile : .unwritableFile, "can't \(verb) \(path): \(String(cString: strerror(code)))",
      at: nil)
  }
}
