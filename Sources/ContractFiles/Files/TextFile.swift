import ContractBase
import Foundation

/// Reads text as people save it, and names the cause when a file isn't what it should be.
package enum TextFile {
  private static let utf8Mark: [UInt8] = [0xEF, 0xBB, 0xBF]

  /// UTF-8 text, in the encoding and with the byte order mark that a file had.
  package static func encode(_ text: [UInt8], like original: [UInt8]) -> [UInt8] {
    guard let encoding = utf16(markedIn: original) else {
      return (original.starts(with: utf8Mark) ? utf8Mark : []) + text
    }
    return Array(original.prefix(2)) + Array(text.text.data(using: encoding) ?? Data())
  }

  private static func utf16(markedIn bytes: [UInt8]) -> String.Encoding? {
    bytes.starts(with: [0xFF, 0xFE]) ? .utf16LittleEndian : bytes.starts(with: [0xFE, 0xFF]) ? .utf16BigEndian : nil
  }

  package static func read(_ path: String, allowingPipes: Bool = false) throws -> Source {
    try decode(Files.read(path, allowingPipes: allowingPipes), path: path)
  }

  /// Decodes UTF-8, or what a byte order mark says.
  package static func decode(_ bytes: [UInt8], path: String) throws -> Source {
    if let encoding = utf16(markedIn: bytes) {
      guard bytes.count % 2 == 0, let text = String(data: Data(bytes[2...]), encoding: encoding), !text.utf8.contains(0)
      else {
        throw Finding(
          .invalidEncoding, "this file is neither UTF-8 nor UTF-16; save it as UTF-8", at: .line(1, of: path))
      }
      return Source(path: path, text: text)
    }
    let source = Source(path: path, bytes: bytes.starts(with: utf8Mark) ? Array(bytes[3...]) : bytes)
    guard let offset = source.bytes.firstInvalidUTF8 else { return source }
    let byte = String(source.bytes[offset], radix: 16, uppercase: true)
    let message = "the byte 0x\(byte) isn't UTF-8; the file may be Windows-1252, or no text at all; save it as UTF-8"
    throw Finding(.invalidEncoding, message, at: source[Span(offset, offset + 1)])
  }

  /// Runs a parser. If it fails on a file that is really something else, the finding says what.
  package static func parsing<Result>(_ source: Source, _ parse: (Source) throws -> Result) throws -> Result {
    do { return try parse(source) } catch { throw disguise(of: source) ?? Finding(error) }
  }

  /// What the text is, if it is a Git LFS pointer, unmarked UTF-16, a web page, or the remains of a merge.
  package static func disguise(of source: Source) -> Finding? {
    let bytes = source.bytes
    let head = bytes.drop(while: \.isWhitespace).prefix(200).text.lowercased()
    if head.hasPrefix("version https://git-lfs") {
      return Finding(
        .unreadableFile, "this is a Git LFS pointer, not the file itself; run `git lfs pull`", at: source.start)
    }
    if bytes.prefix(2).contains(0) {
      let message = "this file has NUL bytes, as UTF-16 with no byte order mark does; save it as UTF-8"
      return Finding(.invalidEncoding, message, at: source.start)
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
