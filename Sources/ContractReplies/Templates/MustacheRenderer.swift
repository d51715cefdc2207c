import ContractBase

/// What a template comes to, before its values are spelled for the body's format.
enum TemplatePiece {
  case text(Location)
  case value(Value, Location, isEscaped: Bool)
  case partial([TemplatePiece], Location)
}

/// A tag that names nothing.
struct UnknownTag {
  /// How many are kept.
  static let limit = 100

  let kind: MustacheToken.Kind
  let name: String
  let location: Location
}

/// Walks a parsed template.
struct MustacheRenderer {
  /// How the lines of the text that is being walked are moved.
  private struct Margin {
    var added: [Location] = []
    var removed = 0

    func indented(by tag: MustacheNode.Tag, removing depth: Int = 0) -> Margin {
      let own = tag.indentation.map { $0.source[Span(min($0.span.start + removed, $0.span.end), $0.span.end)] }
      return Margin(added: added + [own].compactMap { $0?.bytes.isEmpty == false ? $0 : nil }, removed: depth)
    }
  }

  /// Sections in sections, and partials that bring in each other, multiply.
  private static var stepLimit: Int { 2_000_000 }

  var scope: TemplateScope
  /// Outside Voodoo's dialect, these are sent as they are typed.
  private(set) var unknowns: [UnknownTag] = []
  private var pieces: [TemplatePiece] = []
  /// The outermost template's come first, and win.
  private var overrides: [MustacheNode.Block] = []
  private var isAtLineStart = true
  private var escapes = true
  private var steps = 0

  init(scope: TemplateScope) { self.scope = scope }

  mutating func render(_ nodes: [MustacheNode]) throws -> [TemplatePiece] {
    pieces = []
    unknowns = []
    isAtLineStart = true
    try render(nodes, margin: Margin(), depth: 0)
    return pieces
  }

  private mutating func render(_ nodes: [MustacheNode], margin: Margin, depth: Int) throws {
    for node in nodes {
      steps += 1 + margin.added.count
      switch node {
      case .text(let text): add(text, margin: margin)
      case .pragma(let tag): escapes = !tag.name.uppercased().hasSuffix("TEXT")
      case .variable(let tag, let isEscaped):
        indent(margin)
        if let value = scope.value(named: tag.name) {
          pieces.append(.value(value, tag.location, isEscaped: isEscaped && escapes))
        } else {
          addUnknown(.variable, tag)
          if scope.dialect.isAlwaysMustache, let text = scope.textOfUnknownName() {
            pieces.append(.value(text, tag.location, isEscaped: false))
          }
        }
        try checkSteps(at: tag)
      case .section(let tag, let isInverted, let content):
        try render(section: tag, isInverted: isInverted, content, margin: margin, depth: descent(from: depth, at: tag))
      case .partial(let tag, let blocks):
        try render(partial: tag, overriding: blocks, margin: margin, depth: descent(from: depth, at: tag))
      case .block(let block):
        let chosen = overrides.first { $0.tag.name == block.tag.name }
        let inner = chosen.map { margin.indented(by: block.tag, removing: $0.depth) } ?? margin
        try render((chosen ?? block).content, margin: inner, depth: descent(from: depth, at: block.tag))
      }
    }
  }

  private mutating func descent(from depth: Int, at tag: MustacheNode.Tag) throws -> Int {
    guard depth < Limits.nesting else { throw Limits.tooDeep(at: tag.location) }
    steps += 1 + depth / 8 + overrides.count / 8
    try checkSteps(at: tag)
    return depth + 1
  }

  private func checkSteps(at tag: MustacheNode.Tag) throws {
    guard steps + scope.work > Self.stepLimit else { return }
    throw Finding(
      .limitExceeded, "this template takes more than the limit of \(Self.stepLimit) steps", at: tag.location)
  }

  private mutating func render(
    section tag: MustacheNode.Tag, isInverted: Bool, _ content: [MustacheNode], margin: Margin, depth: Int
  ) throws {
    let frames = scope.frames(ofSection: tag.name)
    if frames.isEmpty, scope.isUndeclaredVariable(tag.name) { addUnknown(.section, tag) }
    steps += frames.count
    guard !isInverted else { return frames.isEmpty ? try render(content, margin: margin, depth: depth) : () }
    for frame in frames {
      scope.frames.append(frame)
      defer { scope.frames.removeLast() }
      try render(content, margin: margin, depth: descent(from: depth - 1, at: tag))
    }
  }

  private mutating func render(
    partial tag: MustacheNode.Tag, overriding blocks: [MustacheNode.Block], margin: Margin, depth: Int
  ) throws {
    guard let nodes = try scope.partial(tag.name) else { return addUnknown(.partial, tag) }
    var outer: [TemplatePiece] = []
    swap(&outer, &pieces)
    overrides += blocks
    try render(nodes, margin: margin.indented(by: tag), depth: depth)
    overrides.removeLast(blocks.count)
    swap(&outer, &pieces)
    pieces.append(.partial(outer, tag.location))
  }

  private mutating func addUnknown(_ kind: MustacheToken.Kind, _ tag: MustacheNode.Tag) {
    if unknowns.count < UnknownTag.limit {
      unknowns.append(UnknownTag(kind: kind, name: tag.name, location: tag.location))
    }
    if kind != .section, !scope.dialect.isAlwaysMustache { pieces.append(.text(tag.location)) }
  }

  private mutating func add(_ text: Location, margin: Margin) {
    let startsLine = text.span.start == 0 || text.source.bytes[text.span.start - 1] == "\n"
    let skipped = startsLine ? text.bytes.prefix(margin.removed).prefix(while: \.isBlank).count : 0
    guard skipped < text.bytes.count else { return }
    indent(margin)
    pieces.append(.text(text.source[Span(text.span.start + skipped, text.span.end)]))
    isAtLineStart = text.bytes.last == UInt8(ascii: "\n")
  }

  private mutating func indent(_ margin: Margin) {
    if isAtLineStart { pieces += margin.added.map(TemplatePiece.text) }
    isAtLineStart = false
  }
}
