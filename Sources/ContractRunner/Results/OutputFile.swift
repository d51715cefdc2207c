import ContractBase
import ContractFiles
import GraphQLTypes

/// A file that a command writes on the user's word, and that must never turn out to be one of the project's own.
package struct OutputFile: Sendable {
  package enum Kind: Sendable {
    case report, baseline, lock
  }

  /// How a report in Markdown starts.
  package static let markdownHeading = "### contracts:"

  package let path: String
  private let kind: Kind

  private static let inputSuffixes = FileScanner.graphQLSuffixes.union(FileScanner.yamlSuffixes).union(["json", "lock"])

  /// It must be made before the project is read, so that it can tell whether it was.
  package init(_ path: String, as kind: Kind) {
    self.path = path
    self.kind = kind
    if let file = Files.status(path) { Files.watched.withLock { $0[file.identity] = false } }
  }

  /// Unless `isProjectRead`, any file but an XML one may be a body that was never got to.
  package func write(_ bytes: [UInt8], isProjectRead: Bool = true) throws {
    if isOccupied, let objection = objection(isProjectRead: isProjectRead) {
      throw Finding(.unwritableFile, "\(path) \(objection), so it wasn't replaced; name another file", at: nil)
    }
    try Files.write(bytes, to: path)
  }

  /// Whether it holds something other than what this kind of output is, which only reading the project can tell from
  /// an input.
  package var isOccupied: Bool {
    guard let file = Files.status(path), file.isRegular, file.size > 0, Files.descriptor(behind: path) == nil else {
      return false
    }
    let text = Files.head(of: path, count: 4096)
    func has(_ words: String...) -> Bool { words.allSatisfy { text.offset(of: Array($0.utf8)) != nil } }
    switch kind {
    case .report:
      let isMarkdown = text.starts(with: Self.markdownHeading.utf8)
      return !isMarkdown && !has("<?xml", "<testsuites") && !has("<!doctype html>", "<title>contracts")
    case .baseline: return !has("\"version\"", "\"findings\"") || has("\"data\":")
    case .lock: return FilePath.name(of: path) != "schema.lock" && !has(SchemaLock.header)
    }
  }

  /// Why an occupied file must stay. A run that fails early leaves inputs unread, so a name counts too.
  private func objection(isProjectRead: Bool) -> String? {
    if kind == .lock { return "isn't a lock" }
    let wasRead = Files.status(path).map { file in Files.watched.withLock { $0[file.identity] == true } } ?? false
    if wasRead || Self.inputSuffixes.contains(FilePath.suffix(of: Files.realPath(path))) {
      return "is one of the project's inputs"
    }
    let suffix = FilePath.suffix(of: path)
    // Markdown is mostly written by hand.
    return (isProjectRead && suffix != "md") || suffix == "xml" ? nil : "isn't an earlier report"
  }
}
