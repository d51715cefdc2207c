import ContractBase
import ContractFiles

/// A Swift file, skimmed. Most hold nothing of GraphQL, and are only parsed if another file needs a constant of theirs.
package final class SwiftFile: Sendable {
  /// The file, read closely.
  final class Syntax: Sendable {
    let tokens: SwiftTokens
    let outline: SwiftOutline

    init(_ tokens: SwiftTokens) {
      self.tokens = tokens
      outline = SwiftOutline(tokens)
    }
  }

  package let path: String
  /// Why it couldn't be read to its end.
  package let fault: Finding?
  /// Its text, if a literal of it may be part of a document or a reply, or a comment may be an annotation.
  package let source: Source?
  /// Hashes of the names that may be constants with a string in them.
  let constants: [Int]
  /// Its text, whatever that holds. It is empty if the file couldn't be read.
  package let text: Source
  private let lexed = Once<SwiftTokens>()
  private let parsed = Once<Syntax>()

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
    source = skim.mayHoldGraphQL ? try? text.get() : nil
    self.text = (try? text.get()) ?? Source(path: path, bytes: [])
    constants = skim.constants
  }

  package var tokens: SwiftTokens { lexed.get { SwiftTokens(text) } }
  var syntax: Syntax { parsed.get { Syntax(tokens) } }

  /// Its code, if that may have one of these words. Any other file is spared a close reading.
  func code(mentioning words: [String]) -> [SwiftTokens] {
    guard words.contains(where: text.bytes.contains) else { return [] }
    return tokens.withInterpolations
  }

  static func hash(of name: some Sequence<UInt8>) -> Int { name.reduce(0) { $0 &* 131 &+ Int($1) } }
}

/// The quick first reading of a file.
private struct Skim {
  private(set) var mayHoldGraphQL = false
  private(set) var constants: [Int] = []

  mutating func read(_ source: Source) throws {
    let bytes = source.bytes
    var lexer = SwiftLexer(source)
    while let element = try lexer.next() {
      switch element {
      case .string(let string):
        mayHoldGraphQL = mayHoldGraphQL || Self.isOfInterest(string, in: bytes)
        if let name = Self.name(givenTo: string, in: bytes) { constants.append(SwiftFile.hash(of: name)) }
      case .comment(let span):
        mayHoldGraphQL = mayHoldGraphQL || SwiftAnnotation.text(of: bytes[span.range]) != nil
      case .quoted:
        break
      }
    }
  }

  /// Every document and every text of JSON has a brace, and every reply that is a dictionary has a key whose value is
  /// a collection, or is named `data`.
  private static func isOfInterest(_ string: SwiftString, in bytes: [UInt8]) -> Bool {
    let content = bytes[string.content.range]
    if content.contains(where: { $0 == "{" || $0 == "$" }) { return true }
    let rest = bytes[string.span.end...].drop(while: \.isWhitespace)
    return rest.first == UInt8(ascii: ":")
      && (rest.dropFirst().first { !$0.isWhitespace } == UInt8(ascii: "[") || content.elementsEqual("data".utf8)
        || content.elementsEqual("errors".utf8))
  }

  /// The name in `let name = "..."`, `case name = "..."` and the like. A wrong guess costs only time.
  private static func name(givenTo string: SwiftString, in bytes: [UInt8]) -> ArraySlice<UInt8>? {
    let floor = max(string.span.start - 300, 0)
    var end = string.span.start - 1
    while end >= floor, bytes[end].isWhitespace { end -= 1 }
    guard end >= floor else { return nil }
    switch bytes[end] {
    case "=", "+", "[", "{": break
    case "n" where end >= 5 && bytes.has("return".utf8, at: end - 5): break
    default: return nil
    }
    for offset in (floor..<end).reversed() where bytes[offset] == " " && offset >= 3 {
      switch (bytes[offset - 3], bytes[offset - 2], bytes[offset - 1]) {
      case ("l", "e", "t"), ("v", "a", "r"), ("a", "s", "e"):
        return bytes[offset...].drop { $0.isBlank || $0 == "`" }.prefix(while: \.continuesSwiftName)
      default: break
      }
    }
    return nil
  }
}
