import ContractBase

/// The text that Swift code looks for in order to replace it, as in `replacingOccurrences(of: "GENRE", with: genre)`.
package struct SwiftReplacements {
  private static let methods = Set(
    [
      "replacingOccurrences", "replaceOccurrences", "replacing", "replace", "stringByReplacingMatches", "range",
      "ranges", "firstRange",
    ].map(Name.init))

  /// Each text that is looked for, or each part of it that is known.
  package private(set) var markers: Set<[UInt8]> = []
  /// A call in a test that looks for a pattern, or for text that is only known when it runs.
  package private(set) var openCall: Location?
  /// If there is such a call, the tests' other strings, and the text of those calls, any of which it may be looking for.
  private var candidates: Set<String> = []

  package init(in code: SwiftCode) {
    for file in code.files {
      for tokens in file.code(mentioning: ["replac", "ByReplacing"]) {
        for position in 0..<tokens.count where tokens.name(at: position).map(Self.methods.contains) == true {
          if !tokens.has("func", asNameAt: position - 1) { read(callAt: position, in: tokens, of: file, code: code) }
        }
      }
    }
    guard openCall != nil else { return }
    for tokens in code.files.filter(code.isTest).map(\.syntax.tokens) {
      for position in 0..<tokens.count {
        if let string = tokens.string(at: position) { candidates.insert(tokens.source[string.content].bytes.text) }
      }
    }
  }

  /// Whether the open call may be looking for this string, as it may for `GENRE`, `{{genre}}` or `$1`.
  package func mayBeMarker(_ text: String) -> Bool {
    guard let first = text.utf8.first else { return false }
    return candidates.contains(text) || "{<[(_$#%@:!?*~".utf8.contains(first)
      || (text.contains(where: \.isUppercase) && !text.contains(where: \.isLowercase))
  }

  private mutating func read(callAt position: Int, in tokens: SwiftTokens, of file: SwiftFile, code: SwiftCode) {
    guard let target = tokens.arguments(ofCallAt: position).first?.value else { return }
    let text = SwiftExpansion.tracing(tokens.expression(in: target), of: file, constants: code.constants).text.bytes
    markers.formUnion(text.split(separator: SwiftExpansion.hole).map(Array.init))
    let call = position..<tokens[position + 1].last + 1
    let isOpen = text.contains(SwiftExpansion.hole) || call.contains { tokens.has("regularExpression", asNameAt: $0) }
    guard isOpen, code.isTest(file), case let place = tokens.location(of: call) else { return }
    openCall = openCall ?? place
    candidates.formUnion(place.bytes.split { !$0.continuesName }.map(\.text))
  }
}
