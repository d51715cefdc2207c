import ContractBase
import ContractCore
import ContractFiles
import Foundation

/// Answers GET from folders, the first that has the file. No path or link leads out of them.
struct StaticFiles: Sendable {
  /// With no links in them.
  private let folders: [String]

  init(folders: [String]) throws {
    self.folders = try folders.map { folder in
      guard Files.exists(folder) else { throw Files.missing(folder) }
      guard Files.isFolder(folder) else { throw Finding(.unreadableFile, "\(folder) isn't a folder", at: nil) }
      return Files.realPath(folder)
    }
  }

  /// Voodoo looks in the last folder first, and has no `index.html`.
  func contract(for request: WireRequest, dialect: Dialect) -> Contract? {
    guard request.method == "GET", !folders.isEmpty else { return nil }
    let steps = request.url.segments.flatMap { $0.utf8.split(separator: UInt8(ascii: "/")).map(\.text) }
    // That rules out `..`, and with it `.git` and `.env`.
    guard !steps.contains(where: { ($0.utf8.first == UInt8(ascii: ".") && $0 != ".well-known") || $0.utf8.contains(0) })
    else { return nil }
    for folder in dialect.prefersLastFileFolder ? folders.reversed() : folders {
      var path = ([folder] + steps).joined(separator: "/")
      if dialect.servesIndexPages, Files.isFolder(path) { path += "/index.html" }
      let real = Files.realPath(path)
      guard Files.status(real)?.isRegular == true, FilePath.folder(folder, holds: real) else { continue }
      let file = StaticFile(path: real, suffix: FilePath.suffix(of: path))
      return Contract(
        name: "files", location: .line(1, of: FilePath.shortened(folder)), target: .anything,
        source: .verbatim { try file.reply(to: $0.headers) })
    }
    return nil
  }
}

/// One file, whole or in part (RFC 9110, sections 13 and 14), read as it is sent.
private struct StaticFile: Sendable {
  let path: String
  let suffix: String

  private static let types = MediaType.forSuffix.merging([
    "css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8", "mjs": "text/javascript; charset=utf-8",
    "md": "text/markdown; charset=utf-8", "webp": "image/webp", "heic": "image/heic", "avif": "image/avif",
    "ico": "image/x-icon", "mp4": "video/mp4", "mov": "video/quicktime", "webm": "video/webm", "ts": "video/mp2t",
    "m3u8": "application/vnd.apple.mpegurl", "mp3": "audio/mpeg", "m4a": "audio/mp4", "aac": "audio/aac",
    "wav": "audio/wav", "vtt": "text/vtt", "woff": "font/woff", "woff2": "font/woff2", "ttf": "font/ttf",
    "otf": "font/otf", "zip": "application/zip", "wasm": "application/wasm",
  ]) { known, _ in known }

  func reply(to headers: [Header]) throws -> WireReply {
    guard let file = FileHandle(forReadingAtPath: path), let status = Files.status(path) else {
      throw Finding(.unreadableFile, "can't read \(path)", at: nil)
    }
    let tag = "\"\(([status.size] + status.modified).map { String($0, radix: 36) }.joined(separator: "-"))\""
    var reply = WireReply(
      head: .init(headers: [Header("ETag", tag), Header("Accept-Ranges", "bytes"), Header("Cache-Control", "no-cache")])
    )
    if let known = headers["If-None-Match"], known == "*" || Array(known.utf8).contains(tag) {
      reply.head.status = 304
      return reply
    }
    var range = 0..<status.size
    if headers["If-Range"] ?? tag == tag, let wanted = headers["Range"].flatMap({ Self.range($0, size: status.size) }) {
      let extent = wanted.isEmpty ? "*" : "\(wanted.lowerBound)-\(wanted.upperBound - 1)"
      reply.head.status = wanted.isEmpty ? 416 : 206
      reply.head.headers.append(Header("Content-Range", "bytes \(extent)/\(status.size)"))
      range = wanted
    }
    reply.head.headers += [
      Header("Content-Type", Self.types[suffix] ?? MediaType.unknown), Header("Content-Length", String(range.count)),
    ]
    try file.seek(toOffset: UInt64(range.lowerBound))
    let remaining = Locked(range.count)
    reply.laterParts = WireReply.LaterParts {
      try remaining.withLock { remaining in
        guard remaining > 0 else { return nil }
        guard let part = try file.read(upToCount: min(remaining, 256 << 10)), !part.isEmpty else {
          throw POSIXError(.EIO)
        }
        remaining -= part.count
        return Array(part)
      }
    }
    return reply
  }

  /// Empty if it lies past the end. Nil for several ranges or for nonsense, which get the whole file.
  private static func range(_ header: String, size: Int) -> Range<Int>? {
    let bounds = header.utf8.dropFirst(6).split(separator: UInt8(ascii: "-"), omittingEmptySubsequences: false)
    guard header.lowercased().hasPrefix("bytes="), bounds.count == 2, bounds.joined().allSatisfy(\.isDigit) else {
      return nil
    }
    let numbers = bounds.map { $0.isEmpty ? nil : Int($0.text) ?? .max }
    guard let first = numbers[0] else { return numbers[1].map { max(size - $0, 0)..<size } }
    guard numbers[1] ?? .max >= first else { return nil }
    return first >= size ? 0..<0 : first..<(min(numbers[1] ?? size, size - 1) + 1)
  }
}
