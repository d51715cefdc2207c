import ContractBase

/// The quick first reading of a file.
struct Skim {
  private(set) var mayHoldGraphQL = false

  mutating func read(_ source: Source) throws {
    let bytes = source.bytes
    var lexer = SwiftLexer(source)
    while let element = try lexer.next() {
      switch element {
      case .string(let string):
        mayHoldGraphQL = mayHoldGraphQL || Self.isOfInterest(string, in: bytes)
      case .comment(let span):
        mayHoldGraphQL = mayHoldGraphQL || SwiftAnnotation.text(of: bytes[span.range]) != nil
      case .quoted:
        break
      }
    }
  }

  /// Hashes of the names that may be constants with a string in them.
  static func constants(in source: Source) -> Set<Int> {
    var lexer = SwiftLexer(source)
    var hashes: Set<Int> = []
    while let element = try? lexer.next() {
      if case .string(let string) = element, let name = name(givenTo: string, in: source.bytes) {
        hashes.insert(WordIndex.hash(of: name))
      }
    }
    return hashes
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
