import ContractBase

/// The text that the sources give to `String(format:)` and its like.
struct SwiftFormats: Sendable {
  /// The arguments, and the constants that go into them, by their file.
  private var spans: [Location: [Span]] = [:]
  /// Files with a format that is a parameter, a variable or a function's result, and so may be any of their literals.
  private var openFiles: Set<Location> = []

  init(in files: [SwiftFile], constants: SwiftConstants) {
    for file in files {
      for tokens in file.code(mentioning: ["format:", "WithFormat(", "appendingFormat("]) {
        for position in 0..<tokens.count {
          guard let format = Self.format(ofCallAt: position, in: tokens) else { continue }
          let expansion = SwiftExpansion.tracing(format, of: file, constants: constants)
          if expansion.text.bytes == [SwiftExpansion.hole] { openFiles.insert(tokens.source.start) }
          for place in [format.location] + expansion.trace.references.map(\.constant.value.location) {
            spans[place.source.start, default: []].append(place.span)
          }
        }
      }
    }
  }

  func contains(_ literal: Location) -> Bool {
    let file = literal.source.start
    return spans[file]?.contains { $0.range.contains(literal.span.start) } == true
      || (openFiles.contains(file) && FormatMark.appears(in: literal.bytes))
  }

  private static func format(ofCallAt position: Int, in tokens: SwiftTokens) -> SwiftExpression? {
    guard tokens.has("(", at: position + 1), let name = tokens.name(at: position)?.description else { return nil }
    let isLabelled = ["String", "NSString", "init"].contains(name)
    guard isLabelled || name == "localizedStringWithFormat" || name == "appendingFormat",
      let argument = tokens.arguments(ofCallAt: position).first,
      !isLabelled || argument.label?.isSpelled("format") == true
    else { return nil }
    return tokens.expression(in: argument.value)
  }
}
