import ContractBase
import ContractFiles
import GraphQLTypes

/// A file that a command writes on the user's word. It replaces only an empty file, or an earlier one of its kind.
package struct OutputFile: Sendable {
  package enum Kind: String, Sendable {
    case report, baseline, lock
  }

  /// How a report in Markdown starts.
  package static let markdownHeading = "### contracts:"

  package let path: String
  private let kind: Kind

  package init(_ path: String, as kind: Kind) {
    self.path = path
    self.kind = kind
  }

  package func write(_ bytes: [UInt8]) throws {
    guard !holdsSomethingElse else {
      let message = "\(path) isn't a \(kind.rawValue), so it wasn't replaced; name another file, or remove this one"
      throw Finding(.unwritableFile, message, at: nil)
    }
    try Files.write(bytes, to: path)
  }

  private var holdsSomethingElse: Bool {
    guard let file = Files.status(path), file.isRegular, file.size > 0, Files.descriptor(behind: path) == nil else {
      return false
    }
    let text = Files.head(of: path, count: 4096)
    func has(_ words: String...) -> Bool { words.allSatisfy { text.offset(of: Array($0.utf8)) != nil } }
    switch kind {
    case .report:
      let isMarkdown = text.starts(with: Self.markdownHeading.utf8)
      let isMarkup = text.first { !$0.isWhitespace } == UInt8(ascii: "<")
      return !isMarkdown && !(isMarkup && (has("<testsuite") || has("<!doctype html>", "<title>contracts")))
    case .baseline: return !has("\"version\"", "\"findings\"") || has("\"data\":")
    case .lock: return FilePath.name(of: path) != "schema.lock" && !has(SchemaLock.header)
    }
  }
}
