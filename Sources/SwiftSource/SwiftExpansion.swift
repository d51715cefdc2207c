import ContractBase

/// Puts together the text of an expression, with its constants followed. A dictionary or a list comes out as JSON.
package struct SwiftExpansion {
  /// What stands in the text for a hole. No UTF-8 has this byte.
  package static let hole = UInt8.max

  private enum Mode {
    case text
    /// Text inside a JSON string.
    case quoted
    case json
  }

  /// Thrown once enough has been put together to tell what the text is.
  private struct Enough: Error {}

  /// What each piece counts for in the size limit, besides its bytes.
  private static var pieceCost: Int { 256 }

  private let constants: SwiftConstants
  private let root: Location
  /// The size at which it stops with what it has, if only the start is wanted.
  private let cutoff: Int?
  private var splice: Splice
  private var size = 0
  /// The constants that are being followed, and their names.
  private var chain: [(value: Location, name: Name)] = []
  /// Each name that was followed, and the constant that it means.
  private(set) var references: [(place: Location, constant: SwiftConstants.Constant)] = []
  /// Where each literal starts that went into this one.
  package private(set) var parts: Set<Location> = []

  /// The start of the text, up to any constant that can't be followed.
  static func head(of literal: SwiftLiteral, constants: SwiftConstants) -> [UInt8] {
    var expansion = SwiftExpansion(at: literal.location, constants: constants, cutoff: 16384)
    try? expansion.add(literal)
    return expansion.splice.text
  }

  /// It throws if constants refer to each other, or if the text is too large.
  static func whole(of literal: SwiftLiteral, constants: SwiftConstants) throws -> SwiftExpansion {
    var expansion = SwiftExpansion(at: literal.location, constants: constants, cutoff: nil)
    guard constants.budget.withLock({ $0 > 0 }) else { throw expansion.tooLarge }
    defer { constants.budget.withLock { $0 -= expansion.size } }
    try expansion.add(literal)
    return expansion
  }

  /// As much of an expression as can be put together, to learn which constants go into it.
  static func tracing(_ expression: SwiftExpression, of file: SwiftFile, constants: SwiftConstants) -> SwiftExpansion {
    var expansion = SwiftExpansion(at: expression.location, constants: constants, cutoff: Limits.fileBytes)
    try? expansion.add(expression, of: file, as: .text)
    return expansion
  }

  private init(at root: Location, constants: SwiftConstants, cutoff: Int?) {
    self.constants = constants
    self.cutoff = cutoff
    self.root = root
    splice = Splice(root.source)
  }

  /// The text, each part of which knows where it was written.
  package var text: Source { splice.finished(joiningPieces: true) }

  private var tooLarge: Finding { Limits.tooLarge("this text, with the constants in it,", at: root) }

  private mutating func add(_ literal: SwiftLiteral) throws {
    try add(literal.expression, of: literal.file, as: literal.isDictionary ? .json : .text)
    parts.remove(root.start)
  }

  private mutating func add(_ expression: SwiftExpression, of file: SwiftFile, as mode: Mode, depth: Int = 0) throws {
    let place = expression.location
    guard depth <= Limits.nesting else { throw Limits.tooDeep(at: root) }
    try spend(0)
    switch (expression.form, mode) {
    case (.reference(let path), _):
      return try follow(path, at: place, in: file, as: mode, depth: depth)
    case (.string, .json):
      try addQuoted(expression, of: file, depth: depth)
    case (.sum(let operands), .json):
      let hasText = operands.contains { if case .string = $0.form { true } else { false } }
      if hasText { try addQuoted(expression, of: file, depth: depth) } else { try insert([Self.hole], for: place) }
    case (.string(let string, let isArgument), _):
      // To learn of other formats takes a search of all the sources, which only a whole text is worth.
      let isFormat = isArgument || (cutoff == nil && mode == .text && constants.isFormat(place))
      try add(string, of: file, as: mode, isFormat: isFormat, depth: depth)
    case (.sum(let operands), _):
      for operand in operands { try add(operand, of: file, as: mode, depth: depth + 1) }
    case (.list(let items), .json):
      try enclose(items, at: place, in: "[]") { try $0.add($1, of: file, as: .json, depth: depth + 1) }
    case (.dictionary(let entries), .json):
      try enclose(entries, at: place, in: "{}") { expansion, entry in
        try expansion.addQuoted(entry.key, of: file, depth: depth + 1)
        try expansion.insert(":", for: entry.key.location.end)
        try expansion.add(entry.value, of: file, as: .json, depth: depth + 1)
      }
    case (.scalar(let json), .json):
      return try insert(json, for: place)
    case (.tooDeep, _):
      throw Limits.tooDeep(at: place)
    default:
      return try insert([Self.hole], for: place)
    }
    if cutoff == nil { parts.insert(place.start) }
  }

  private mutating func follow(_ path: [Name], at place: Location, in file: SwiftFile, as mode: Mode, depth: Int) throws
  {
    guard let name = path.last, let constant = constants.constant(path, at: place.span.start, in: file) else {
      return try insert([Self.hole], for: place)
    }
    switch (constant.value.form, mode) {
    case (.string, _), (.sum, _), (.reference, _), (.list, .json), (.dictionary, .json): break
    default: return try insert([Self.hole], for: place)
    }
    if let first = chain.firstIndex(where: { $0.value == constant.value.location }) {
      let route = (chain[first...].map(\.name) + [name]).map(\.description).joined(separator: " uses ")
      throw Finding(.includeCycle, "these constants refer to each other: \(route)", at: place)
    }
    references.append((place, constant))
    chain.append((constant.value.location, name))
    defer { chain.removeLast() }
    try add(constant.value, of: constant.file, as: mode, depth: depth + 1)
  }

  private mutating func enclose<Item>(
    _ items: [Item], at place: Location, in brackets: String, _ add: (inout SwiftExpansion, Item) throws -> Void
  ) throws {
    try insert(String(brackets.prefix(1)), for: place.start)
    for (index, item) in items.enumerated() {
      if index > 0 { try insert(",", for: place.start) }
      try add(&self, item)
    }
    try insert(String(brackets.suffix(1)), for: place.end)
  }

  private mutating func addQuoted(_ expression: SwiftExpression, of file: SwiftFile, depth: Int) throws {
    try insert("\"", for: expression.location.start)
    try add(expression, of: file, as: .quoted, depth: depth)
    try insert("\"", for: expression.location.end)
  }

  private mutating func add(_ string: SwiftString, of file: SwiftFile, as mode: Mode, isFormat: Bool, depth: Int) throws
  {
    let source = file.syntax.tokens.source
    for piece in string.pieces(in: source.bytes) {
      switch piece {
      case .text(let span) where isFormat:
        try add(format: source[span])
      case .text(let span) where mode == .text:
        try copy(source[span])
      case .text(let span):
        try insert(Self.quoted(source[span].bytes), for: source[span])
      case .escape(let value, let span):
        try insert(mode == .text ? value : Self.quoted(value[...]), for: source[span])
      case .interpolation(let span, let inner):
        let names = source[inner].bytes.text.trimmed.utf8.split(
          separator: UInt8(ascii: "."), omittingEmptySubsequences: false)
        let isName = names.allSatisfy { !$0.isEmpty && $0.allSatisfy(\.continuesSwiftName) }
        try follow(isName ? names.map { Name($0.text) } : [], at: source[span], in: file, as: mode, depth: depth)
      }
    }
  }

  /// Each `%d`, `%1$@` and the like is a hole.
  private mutating func add(format: Location) throws {
    var rest = format.bytes
    while let mark = FormatMark.first(in: rest) {
      try copy(format.source[Span(rest.startIndex, mark.text.startIndex)])
      try insert(
        [mark.isPercentSign ? UInt8(ascii: "%") : Self.hole],
        for: format.source[Span(mark.text.startIndex, mark.text.endIndex)])
      rest = rest[mark.text.endIndex...]
    }
    try copy(format.source[Span(rest.startIndex, rest.endIndex)])
  }

  private static func quoted(_ text: ArraySlice<UInt8>) -> [UInt8] {
    Value(text.text).jsonBytes().dropFirst().dropLast()
  }

  private mutating func insert(_ text: String, for place: Location) throws { try insert(Array(text.utf8), for: place) }

  private mutating func insert(_ text: [UInt8], for place: Location) throws {
    try spend(text.count)
    try splice.insert(text, replacing: place)
  }

  private mutating func copy(_ place: Location) throws {
    try spend(place.bytes.count)
    try splice.copy(place)
  }

  private mutating func spend(_ bytes: Int) throws {
    if let cutoff, size > cutoff { throw Enough() }
    size += bytes + Self.pieceCost
    if size > Limits.fileBytes { throw tooLarge }
  }
}

extension Location {
  /// Its first byte.
  package var start: Location { source[Span(span.start, min(span.start + 1, span.end))] }
  /// Its last byte.
  fileprivate var end: Location { source[Span(max(span.end - 1, span.start), span.end)] }
}
