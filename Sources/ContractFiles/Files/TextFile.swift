import GraphQLSyntax

/// Reads text as people save it, and names the cause when a file isn't what it should be.
package enum TextFile {
  package enum Encoding: Sendable {
    case utf8, utf8WithMark
    case utf16(isBigEndian: Bool, hasMark: Bool)

    package init(of bytes: [UInt8]) {
      switch (bytes.count < 2 ? 1 : bytes[0], bytes.count < 2 ? 1 : bytes[1]) {
      case (0xEF, 0xBB) where bytes.count > 2 && bytes[2] == 0xBF: self = .utf8WithMark
      case (0xFF, 0xFE), (0xFE, 0xFF): self = .utf16(isBigEndian: bytes[0] == 0xFE, hasMark: true)
      case (1..., 0), (0, 1...): self = .utf16(isBigEndian: bytes[0] == 0, hasMark: false)
      default: self = .utf8
      }
    }

    /// UTF-8 text in this encoding.
    package func encode(_ text: [UInt8]) -> [UInt8] {
      switch self {
      case .utf8: text
      case .utf8WithMark: [0xEF, 0xBB, 0xBF] + text
      case .utf16(let isBigEndian, let hasMark):
        ((hasMark ? [0xFEFF] : []) + Array(text.text.utf16)).flatMap { unit in
          isBigEndian ? [UInt8(unit >> 8), UInt8(unit & 0xFF)] : [UInt8(unit & 0xFF), UInt8(unit >> 8)]
        }
      }
    }
  }

  package static func read(_ path: String, allowingPipes: Bool = false) throws -> Source {
    try decode(Files.read(path, allowingPipes: allowingPipes), path: path)
  }

  /// Decodes UTF-8 or UTF-16, with or without a byte order mark.
  package static func decode(_ bytes: [UInt8], path: String) throws -> Source {
    let source: Source
    switch Encoding(of: bytes) {
    case .utf8: source = Source(path: path, bytes: bytes)
    case .utf8WithMark: source = Source(path: path, bytes: Array(bytes[3...]))
    case .utf16(let isBigEndian, let hasMark):
      let units = stride(from: hasMark ? 2 : 0, to: bytes.count - 1, by: 2).map {
        UInt16(bytes[isBigEndian ? $0 : $0 + 1]) << 8 | UInt16(bytes[isBigEndian ? $0 + 1 : $0])
      }
      var text: [UInt8] = []
      let isBroken = transcode(units.makeIterator(), from: UTF16.self, to: UTF8.self, stoppingOnError: true) {
        text.append($0)
      }
      guard !isBroken, bytes.count % 2 == 0, !text.contains(0) else {
        throw Finding(
          .invalidEncoding, "this file is neither UTF-8 nor UTF-16; save it as UTF-8", at: .line(1, of: path))
      }
      return Source(path: path, bytes: text)
    }
    guard let offset = source.bytes.firstInvalidUTF8 else { return source }
    let byte = String(source.bytes[offset], radix: 16, uppercase: true)
    let message = "the byte 0x\(byte) isn't UTF-8; the file may be Windows-1252, or no text at all; save it as UTF-8"
    throw Finding(.invalidEncoding, message, at: source[Span(offset, offset + 1)])
  }

  /// Runs a parser. If it fails on a file that is really something else, the finding says what.
  package static func parsing<Result>(_ source: Source, _ parse: (Source) throws -> Result) throws -> Result {
    do { return try parse(source) } catch { throw disguise(of: source) ?? Finding(error) }
  }

  /// What the text is, if it is a Git LFS pointer, a web page, or the remains of a merge.
  package static func disguise(of source: Source) -> Finding? {
    let bytes = source.bytes
    let head = bytes.drop(while: \.isWhitespace).prefix(200).text.lowercased()
    if head.hasPrefix("version https://git-lfs") {
      return Finding(
        .unreadableFile, "this is a Git LFS pointer, not the file itself; run `git lfs pull`", at: source.start)
    }
    var from = 0
    while let offset = bytes.offset(of: Array("<<<<<<<".utf8), from: from) {
      if offset == 0 || bytes[offset - 1].isLineBreak {
        return Finding(
          .mergeConflict, "this is a merge-conflict marker; finish the merge", at: source[Span(offset, offset + 7)])
      }
      from = offset + 7
    }
    guard ["<!doctype", "<html", "<head", "<body", "<?xml", "<!--"].contains(where: head.hasPrefix) else { return nil }
    let message = "this is an HTML page, perhaps a sign-in or an error page that was saved in place of the real content"
    return Finding(.unreadableFile, message, at: source.start)
  }
}
