import ContractBase
import ContractFiles

/// A Swift file, skimmed. Most hold nothing of GraphQL, and are only parsed if another file needs a constant of theirs.
package final class SwiftFile: Sendable {
  package let path: String
  /// Why it couldn't be read to its end.
  package let fault: Finding?
  /// Whether a literal of it may be part of a document or a reply, or a comment may be an annotation.
  package let mayHoldGraphQL: Bool
  /// Its text, whatever that holds. It is empty if the file couldn't be read.
  package let text: Source
  private let constants = Once<Set<Int>>()
  private let lexed = Once<SwiftTokens>()
  private let parsed = Once<ParsedFile>()

  package convenience init(path: String, reader: FileReader = FileReader()) {
    self.init(path: path, text: Result { try reader.text(path) })
  }

  package init(path: String, text: Result<Source, any Error>) {
    self.path = path
    var skim = Skim()
    var fault: Finding?
    do { try skim.read(text.get()) } catch {
      let cause = Finding(error)
      fault = Finding(.unreadSource, cause.message, at: cause.location ?? .line(1, of: path))
    }
    self.fault = fault
    mayHoldGraphQL = skim.mayHoldGraphQL
    self.text = (try? text.get()) ?? Source(path: path, bytes: [])
  }

  package var tokens: SwiftTokens { lexed.get { SwiftTokens(text) } }
  var syntax: ParsedFile { parsed.get { ParsedFile(tokens) } }

  /// Whether it may give a string to a constant of this name.
  func mayHaveConstant(_ name: Name) -> Bool {
    constants.get { Skim.constants(in: text) }.contains(WordIndex.hash(of: name.utf8))
  }

  /// Its code, if that may have one of these words. Any other file is spared a close reading.
  func code(mentioning words: [String]) -> [SwiftTokens] {
    guard words.contains(where: text.bytes.contains) else { return [] }
    return tokens.withInterpolations
  }
}
