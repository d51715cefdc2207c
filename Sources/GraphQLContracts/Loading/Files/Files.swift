import Foundation
import GraphQLSyntax

/// The file system, through POSIX calls, with failures as findings.
package enum Files {
  /// Tells one file from another, whatever path leads to it.
  package struct Identity: Hashable, Sendable {
    let device: Int
    let inode: Int
  }

  package struct Status: Hashable, Sendable {
    package let identity: Identity
    package let isFolder: Bool
    package let isRegular: Bool
    package let size: Int
    let mode: mode_t
    let modified: [Int]

    fileprivate init(_ status: stat) {
      identity = Identity(device: Int(truncatingIfNeeded: status.st_dev), inode: Int(truncatingIfNeeded: status.st_ino))
      isFolder = status.st_mode & S_IFMT == S_IFDIR
      isRegular = status.st_mode & S_IFMT == S_IFREG
      size = Int(status.st_size)
      mode = status.st_mode & 0o7777
      #if canImport(Darwin)
        modified = [status.st_mtimespec.tv_sec, status.st_mtimespec.tv_nsec]
      #else
        modified = [status.st_mtim.tv_sec, status.st_mtim.tv_nsec]
      #endif
    }
  }

  package static func status(_ path: String) -> Status? {
    var status = stat()
    return stat(path.isEmpty ? "." : path, &status) == 0 ? Status(status) : nil
  }

  package static func exists(_ path: String) -> Bool { status(path) != nil }
  package static func isFolder(_ path: String) -> Bool { status(path)?.isFolder == true }

  /// The status of a link that leads nowhere, so that reading it can fail in its turn; nil for a loop of links.
  static func brokenLink(at path: String) -> Status? {
    var status = stat()
    return stat(path, &status) != 0 && errno != ELOOP && lstat(path, &status) == 0 ? Status(status) : nil
  }

  static func isLink(_ path: String) -> Bool {
    var status = stat()
    return lstat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFLNK
  }

  /// The names in a folder, in byte order, which no locale changes.
  package static func names(in folder: String) throws -> [String] {
    guard let directory = opendir(folder.isEmpty ? "." : folder) else { throw failure("read", folder) }
    defer { closedir(directory) }
    var names: [String] = []
    while let entry = readdir(directory) {
      let offset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
      let name = String(cString: (UnsafeRawPointer(entry) + offset).assumingMemoryBound(to: CChar.self))
      if name != ".", name != ".." { names.append(name) }
    }
    return names.sorted { $0.utf8.lexicographicallyPrecedes($1.utf8) }
  }

  /// Reads a whole file. A pipe could keep us waiting for ever, so it is read only when the user names it.
  package static func read(_ path: String, allowingPipes: Bool = false) throws -> [UInt8] {
    let file = open(path, O_RDONLY | O_CLOEXEC | (allowingPipes ? 0 : O_NONBLOCK))
    guard file >= 0 else { throw failure("read", path) }
    defer { close(file) }
    var status = stat()
    guard fstat(file, &status) == 0 else { throw failure("read", path) }
    let (isRegular, size) = (status.st_mode & S_IFMT == S_IFREG, Int(status.st_size))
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

  /// Replaces a file in one step, so that no reader sees half of it. It keeps the file's mode, and follows links.
  package static func write(_ bytes: [UInt8], to path: String) throws {
    let existing = status(path)
    guard existing?.isRegular != false else { return try put(bytes, in: path, flags: 0, shownAs: path) }
    let target = existing == nil ? path : URL(fileURLWithPath: path).resolvingSymlinksInPath().path
    let folder = FilePath.folder(of: target)
    if !exists(folder) { try? FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true) }
    let temporary = FilePath.join(folder, ".contracts-\(String(UInt64.random(in: 0 ... .max), radix: 36)).tmp")
    defer { unlink(temporary) }
    try put(bytes, in: temporary, flags: O_CREAT | O_EXCL, shownAs: path)
    if let existing { chmod(temporary, existing.mode) }
    guard rename(temporary, target) == 0 else { throw failure("write", path) }
  }

  private static func put(_ bytes: [UInt8], in path: String, flags: Int32, shownAs shown: String) throws {
    let file = open(path, O_WRONLY | O_CLOEXEC | flags, 0o666)
    guard file >= 0 else { throw failure("write", shown) }
    let isWritten = write(bytes, toDescriptor: file)
    guard close(file) == 0, isWritten else { throw failure("write", shown) }
  }

  @discardableResult
  package static func write(_ bytes: [UInt8], toDescriptor file: Int32) -> Bool {
    var written = 0
    while written < bytes.count {
      let count = bytes[written...].withUnsafeBytes { Foundation.write(file, $0.baseAddress, $0.count) }
      guard count >= 0 || errno == EINTR || errno == EAGAIN else { return false }
      written += max(count, 0)
    }
    return true
  }

  /// A finding for a path that isn't there, naming its likeliest neighbour.
  package static func missing(_ path: String) -> Finding {
    let siblings = (try? names(in: FilePath.folder(of: path))) ?? []
    let hint = Suggestions.hint(for: FilePath.name(of: path), among: siblings.count < 500 ? siblings : [])
    return Finding(.missingFile, "\(path) doesn't exist\(hint)", at: nil)
  }

  private static func failure(_ verb: String, _ path: String) -> Finding {
    let code = errno
    if code == ENOENT, verb == "read" { return missing(path) }
    return Finding(
      verb == "read" ? .unreadableFile : .unwritableFile, "can't \(verb) \(path): \(String(cString: strerror(code)))",
      at: nil)
  }
}
