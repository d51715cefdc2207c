import ContractBase

/// Puts together the text of an expression, with its constants followed. A dictionary or a list comes out as JSON.
package struct SwiftExpansion {
  /// What stands in the text for a hole. No UTF-8 has this byte.
  package static let hole = UInt8.max

  enum Mode {
    case text
    /// Text inside a JSON string.
    case quoted
    case json
  }

  /// An expression, and whether it is wanted as text or as JSON.
  struct Subject {
    let expression: SwiftExpression
    let mode: Mode
  }

  /// What went into a text.
  package struct Trace: Sendable {
    /// Each name that was followed, and the constant that it means.
    var references: [(place: Location, constant: SwiftConstants.Constant)] = []
    /// Where each literal starts, but for those of a function that takes arguments, which may give other texts too.
    package var parts: Set<Location> = []
    /// Every string.
    package var strings: [Location] = []
  }

  /// Thrown once enough has been put together to tell what the text is.
  private struct Enough: Error {}

  /// What each piece counts for in the size limit, besides its bytes.
  private static var pieceCost: Int { 256 }

  private let constants: SwiftConstants
  /// With none, only constants are followed.
  private var evaluator: SwiftEvaluator?
  private let root: Location
  /// The size at which it stops with what it has, if only the start is wanted.
  private let cutoff: Int?
  private var splice: Splice
  private var size = 0
  /// The constants that are being followed, and their names.
  private var chain: [(value: Location, name: Name)] = []
  package private(set) var trace = Trace()

  /// Unless it has a `cutoff`, it throws if constants refer to each other, or if the text is too large.
  init(
    of subject: Subject, in file: SwiftFile, constants: SwiftConstants, evaluator: SwiftEvaluator? = nil,
    cutoff: Int? = nil
  ) throws {
    self.init(at: subject.expression.location, constants: constants, cutoff: cutoff)
    self.evaluator = evaluator
    guard cutoff != nil || constants.budget.withLock({ $0 > 0 }) else { throw tooLarge }
    defer { if cutoff == nil { constants.budget.withLock { [size] in $0 -= size } } }
    do { try add(subject.expression, in: SwiftFrame(in: file), as: subject.mode) } catch
      where cutoff != nil && !(error is SwiftPath.DeadEnd)
    {}
    trace.parts.remove(root.start)
    self.evaluator = nil
  }

  /// As much of an expression as can be put together, to learn which constants go into it.
  static func tracing(
    _ expression: SwiftExpression, of file: SwiftFile, as mode: Mode = .text, constants: SwiftConstants,
    cutoff: Int = Limits.fileBytes
  ) -> SwiftExpansion {
    var expansion = SwiftExpansion(at: expression.location, constants: constants, cutoff: cutoff)
    try? expansion.add(expression, in: SwiftFrame(in: file), as: mode)
    return expansion
  }

  private init(at root: Location, constants: SwiftConstants, cutoff: Int?) {
    self.constants = constants
    self.cutoff = cutoff
    self.root = root
    splice = Splice(root.source)
  }

  package var bytes: [UInt8] { splice.text }
  /// The text, each part of which knows where it was written.
  package var text: Source { splice.finished(joiningPieces: true) }

  /// Whether a document, or the JSON of a request or a reply, can start with this text.
  package static func mayStartDocument(_ lead: ArraySlice<UInt8>) -> Bool {
    let text = lead.drop(while: \.isWhitespace)
    return ["{", "[", "#", "\"", "query", "mutation", "subscription", "fragment"].contains { word in
      zip(text, word.utf8).allSatisfy { $0 == $1 || $0 == hole }
    }
  }

  private var tooLarge: Finding { Limits.tooLarge("this text, with the constants in it,", at: root) }

  /// `use` is what a hole is blamed on, if not on the expression itself.
  private mutating func add(
    _ expression: SwiftExpression, in frame: SwiftFrame, as mode: Mode, use: Location? = nil, depth: Int = 0
  ) throws {
    let place = expression.location
    guard depth <= Limits.nesting else { throw Limits.tooDeep(at: root) }
    try spend(0)
    switch (expression.form, mode) {
    case (.reference, _), (.unknown, _):
      return try follow(expression, in: frame, as: mode, use: use ?? place, depth: depth)
    case (.string, .json):
      try addQuoted(expression, in: frame, depth: depth)
    case (.sum(let operands), .json):
      let hasText = operands.contains { if case .string = $0.form { true } else { false } }
      if hasText { try addQuoted(expression, in: frame, depth: depth) } else { try insert([Self.hole], for: place) }
    case (.string(let string, let isArgument), _):
      // To learn of other formats takes a search of all the sources, which only a whole text is worth.
      let isFormat = isArgument || (cutoff == nil && mode == .text && constants.isFormat(place))
      trace.strings.append(place)
      try add(string, in: frame, as: mode, isFormat: isFormat, depth: depth)
    case (.sum(let operands), _):
      for operand in operands { try add(operand, in: frame, as: mode, depth: depth + 1) }
    case (.list(let items), .json):
      try enclose(items, at: place, in: "[]") { try $0.add($1, in: frame, as: .json, depth: depth + 1) }
    case (.dictionary(let entries), .json):
      try enclose(entries, at: place, in: "{}") { expansion, entry in
        try expansion.addQuoted(entry.key, in: frame, depth: depth + 1)
        try expansion.insert(":", for: entry.key.location.end)
        try expansion.add(entry.value, in: frame, as: .json, depth: depth + 1)
      }
    case (.scalar(let json), .json):
      return try insert(json, for: place)
    case (.tooDeep, _):
      throw Limits.tooDeep(at: place)
    default:
      return try insert([Self.hole], for: use ?? place)
    }
    if cutoff == nil, frame.arguments.isEmpty { trace.parts.insert(place.start) }
  }

  private mutating func follow(
    _ expression: SwiftExpression, in frame: SwiftFrame, as mode: Mode, use: Location, depth: Int
  ) throws {
    guard let operands = try operands(of: expression, in: frame, depth: depth), mode != .json || operands.count == 1
    else {
      return try insert([Self.hole], for: use)
    }
    for operand in operands {
      let use = operands.count == 1 ? use : nil
      if let constant = operand.constant {
        try add(constant, in: operand.frame, as: mode, use: use ?? operand.place, depth: depth + 1)
      } else {
        try add(constants.code(at: operand.place).expression, in: operand.frame, as: mode, use: use, depth: depth + 1)
      }
    }
  }

  private func operands(of expression: SwiftExpression, in frame: SwiftFrame, depth: Int) throws -> [SwiftOperand]? {
    let place = expression.location
    if let evaluator { return try evaluator.operands(of: SwiftOperand(place: place, frame: frame), depth: depth) }
    guard case .reference(let path) = expression.form else { return nil }
    return constants.constant(path, at: place.span.start, in: frame.file).map {
      [SwiftOperand(place: $0.value.location, frame: SwiftFrame(in: $0.file), constant: $0)]
    }
  }

  private mutating func add(
    _ constant: SwiftConstants.Constant, in frame: SwiftFrame, as mode: Mode, use: Location, depth: Int
  ) throws {
    var innerUse: Location?
    switch (constant.value.form, mode) {
    case (.string, _), (.sum, _), (.reference, _), (.list, .json), (.dictionary, .json): break
    case (.unknown, _) where evaluator != nil: innerUse = use
    default: return try insert([Self.hole], for: use)
    }
    if let first = chain.firstIndex(where: { $0.value == constant.value.location }) {
      // A function may call itself with other arguments.
      guard frame.arguments.isEmpty else { return try insert([Self.hole], for: use) }
      let route = (chain[first...].map(\.name) + [constant.name]).map(\.description).joined(separator: " uses ")
      throw Finding(.includeCycle, "these constants refer to each other: \(route)", at: use)
    }
    trace.references.append((use, constant))
    chain.append((constant.value.location, constant.name))
    defer { chain.removeLast() }
    try add(constant.value, in: frame, as: mode, use: innerUse, depth: depth)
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

  private mutating func addQuoted(_ expression: SwiftExpression, in frame: SwiftFrame, depth: Int) throws {
    try insert("\"", for: expression.location.start)
    try add(expression, in: frame, as: .quoted, depth: depth)
    try insert("\"", for: expression.location.end)
  }

  private mutating func add(_ string: SwiftString, in frame: SwiftFrame, as mode: Mode, isFormat: Bool, depth: Int)
    throws
  {
    let source = frame.file.text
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
        let expression = constants.code(at: source[inner]).expression
        if evaluator == nil {
          try follow(expression, in: frame, as: mode, use: source[span], depth: depth)
        } else {
          try add(expression, in: frame, as: mode, use: source[span], depth: depth + 1)
        }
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
    if let cutoff,
      size > cutoff
        || (evaluator != nil && !Self.mayStartDocument(splice.text.drop { $0 == Self.hole || $0.isWhitespace }))
    {
      throw Enough()
    }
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
