import ContractBase
import Foundation

extension Files {
  /// Held while a file is half written or a temporary one exists, so that a process that is told to end can wait.
  package static let writing = Lock()

  /// Replaces a file in one step, so that no reader sees half of it. Its mode, its owner and its links stay.
  package static func write(_ bytes: [UInt8], to path: String) throws {
    if let descriptor = descriptor(behind: path) {
      guard write(bytes, toDescriptor: descriptor) || errno == EPIPE else { throw failure("write", path) }
      return
    }
    guard status(path)?.isRegular != false else { return try overwrite(path, with: bytes) }
    writing.lock()
    defer { writing.unlock() }
    let staged = try Staged(bytes, for: path)
    defer { staged.discard() }
    try staged.commit()
  }

  /// A file's new text, written beside it, so that to put it in place is unlikely to fail.
  struct Staged {
    let path: String
    /// Where the path leads.
    let target: String
    /// Whether a rename would part hard links, or change an owner that we may not set. The copy shows that there is room.
    private(set) var isInPlace = false
    private let temporary: String
    private let bytes: [UInt8]

    init(_ bytes: [UInt8], for path: String) throws {
      try requireWritable(path)
      self.path = path
      self.bytes = bytes
      target = try destination(of: path)
      temporary = try temporaryFile(bytes, beside: target, shownAs: path)
      var old = stat()
      guard stat(target, &old) == 0 else { return }
      isInPlace = old.st_nlink > 1 || chown(temporary, old.st_uid, old.st_gid) != 0
      chmod(temporary, old.st_mode & 0o7777)
    }

    func commit() throws {
      if isInPlace {
        discard()
        try overwrite(path, with: bytes)
      } else if rename(temporary, target) != 0 {
        throw failure("write", path)
      }
    }

    func discard() { unlink(temporary) }
  }

  /// Makes a new file, in one step. It returns false, and leaves the name alone, if that is taken.
  package static func create(_ bytes: [UInt8], at path: String) throws -> Bool {
    writing.lock()
    defer { writing.unlock() }
    let temporary = try temporaryFile(bytes, beside: path, shownAs: path)
    defer { unlink(temporary) }
    guard link(temporary, path) != 0 else { return true }
    // Some file systems have no links.
    guard errno != EEXIST, !hasEntry(path) else { return false }
    guard rename(temporary, path) == 0 else { throw failure("write", path) }
    return true
  }

  /// Writes a new hidden file, or leaves none.
  static func temporaryFile(_ bytes: [UInt8], beside path: String, shownAs shown: String) throws -> String {
    let temporary = temporaryPath(beside: path)
    do { try put(bytes, in: temporary, flags: O_CREAT | O_EXCL, shownAs: shown) } catch {
      unlink(temporary)
      throw error
    }
    return temporary
  }

  /// It makes the folder, if that is needed.
  static func temporaryPath(beside path: String) -> String {
    let folder = FilePath.folder(of: path)
    if !exists(folder) { try? FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true) }
    return FilePath.join(folder, ".contracts-\(String(UInt64.random(in: 0 ... .max), radix: 36)).tmp")
  }

  /// Throws for a read-only file, which a rename would replace all the same, and which root could write.
  package static func requireWritable(_ path: String) throws {
    var status = stat()
    guard stat(path, &status) == 0, status.st_mode & 0o222 == 0 || access(path, W_OK) != 0 else { return }
    throw Finding(.unwritableFile, "\(path) is read-only, so it was left as it is", at: nil)
  }

  @discardableResult
  package static func write(_ bytes: [UInt8], toDescriptor file: Int32) -> Bool {
    var written = 0
    while written < bytes.count {
      let count = bytes[written...].withUnsafeBytes { Foundation.write(file, $0.baseAddress, $0.count) }
      guard count >= 0 || errno == EINTR || errno == EAGAIN else { return false }
      if count < 0 {
        var entry = pollfd(fd: file, events: Int16(POLLOUT), revents: 0)
        poll(&entry, 1, -1)
      }
      written += max(count, 0)
    }
    return true
  }

  /// The open descriptor that a path stands for, as `/dev/stdout` does, or the file that output is redirected to.
  package static func descriptor(behind path: String) -> Int32? {
    // On Apple's systems, these may have another status than their descriptors.
    if let standard = ["/dev/stdout": STDOUT_FILENO, "/dev/stderr": STDERR_FILENO][path] { return standard }
    guard let identity = status(path)?.identity else { return nil }
    let isNumbered = ["/dev/fd", "/proc/self/fd"].contains(FilePath.folder(of: path))
    return ((isNumbered ? [Int32(FilePath.name(of: path)) ?? -1] : []) + [1, 2]).first { descriptor in
      var status = stat()
      return fstat(descriptor, &status) == 0 && Status(status).identity == identity
    }
  }

  /// The start of a file, or nothing if it can't be read.
  package static func head(of path: String, count: Int) -> [UInt8] {
    let file = FileHandle(forReadingAtPath: path)
    defer { try? file?.close() }
    return (try? file?.read(upToCount: count)).map(Array.init) ?? []
  }

  /// Where a path leads, even through a link to a file that isn't there yet.
  private static func destination(of path: String) throws -> String {
    var target = path
    for _ in 0..<40 {
      guard let next = try? FileManager.default.destinationOfSymbolicLink(atPath: target) else { return target }
      target = FilePath.join(realPath(FilePath.folder(of: target)), next)
    }
    throw Finding(.unwritableFile, "can't write \(path): it is a loop of links", at: nil)
  }

  static func overwrite(_ path: String, with bytes: [UInt8]) throws {
    try put(bytes, in: path, flags: 0, shownAs: path)
    guard status(path)?.isRegular == false || truncate(path, off_t(bytes.count)) == 0 else {
      throw failure("write", path)
    }
  }

  private static func put(_ bytes: [UInt8], in path: String, flags: Int32, shownAs shown: String) throws {
    let file = open(path, O_WRONLY | O_CLOEXEC | flags, 0o666)
    guard file >= 0 else { throw failure("write", shown) }
    let isWritten = write(bytes, toDescriptor: file)
    guard close(file) == 0, isWritten else { throw failure("write", shown) }
  }
}
