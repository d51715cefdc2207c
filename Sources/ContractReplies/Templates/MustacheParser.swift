import ContractBase

enum MustacheNode {
  struct Tag {
    let name: String
    let location: Location
    /// White space to put ahead of each line that it brings in.
    var indentation: Location?
  }

  struct Block {
    let tag: Tag
    let content: [MustacheNode]
    /// How much white space the lines of its own content start with.
    let depth: Int
  }

  /// It ends with its line, or at a tag.
  case text(Location)
  case variable(Tag, isEscaped: Bool)
  case section(Tag, isInverted: Bool, [MustacheNode])
  /// With the blocks that it overrides, if it is a parent.
  case partial(Tag, [Block])
  case block(Block)
  case pragma(Tag)
}

/// Mustache's specification with its module for inheritance, and without lambdas or dynamic names.
struct MustacheParser {
  private let source: Source
  private var tokens: [MustacheToken]
  /// The tags that are alone on their lines, each with the white space that stood ahead of it.
  private var standalone: [Int: Location] = [:]
  private var removed: Set<Int> = []

  static func parse(_ source: Source, _ grammar: MustacheScanner.Grammar) throws -> [MustacheNode] {
    var parser = MustacheParser(source: source, tokens: try MustacheScanner.tokens(of: source, grammar))
    try parser.pair(isStrict: grammar == .strict)
    parser.removeStandaloneLines()
    return try parser.nodes(in: parser.tokens.indices, depth: 0)
  }

  private func location(_ range: Range<Int>) -> Location { source[Span(range.lowerBound, range.upperBound)] }

  /// Unless `isStrict`, a tag with no partner is text.
  private mutating func pair(isStrict: Bool) throws {
    var open: [Int] = []
    for index in tokens.indices {
      if tokens[index].kind.opens { open.append(index) }
      guard tokens[index].kind == .close, case let name = tokens[index].name,
        // A section with a transform may be closed without it.
        let depth = open.suffix(isStrict ? 1 : Limits.nesting).lastIndex(where: {
          tokens[$0].name == name || tokens[$0].name.hasSuffix("(\(name))")
        })
      else { continue }
      tokens[index].partner = open[depth]
      tokens[open[depth]].partner = index
      open.removeSubrange(depth...)
    }
    for index in tokens.indices
    where (tokens[index].kind.opens || tokens[index].kind == .close) && tokens[index].partner == nil {
      let token = tokens[index]
      guard isStrict else {
        tokens[index].kind = .text
        continue
      }
      let message =
        token.kind == .close
        ? "this tag closes nothing that is open" : "this tag needs {{/\(token.name.shortened())}} to close it"
      throw Finding(.invalidTemplate, message, at: location(token.range))
    }
  }

  private func endsLine(_ index: Int) -> Bool {
    tokens[index].kind == .text && source.bytes[tokens[index].range.upperBound - 1] == "\n"
  }

  private func isBlank(_ index: Int) -> Bool {
    tokens[index].kind == .text && source.bytes[tokens[index].range].allSatisfy(\.isWhitespace)
  }

  /// A line of one tag that sends nothing of its own leaves no trace, and nor does one of a parent's tags and its blocks'.
  private mutating func removeStandaloneLines() {
    var start = 0
    for last in tokens.indices where endsLine(last) || last + 1 == tokens.count {
      let line = start...last
      start = last + 1
      let tags = line.filter { !isBlank($0) }
      let kinds = tags.map { tokens[tokens[$0].kind == .close ? tokens[$0].partner ?? $0 : $0].kind }
      let isInheritance = kinds.contains(.parent) && kinds.allSatisfy { $0 == .parent || $0 == .block }
      guard isInheritance || (kinds.count == 1 && ![.text, .variable, .unescaped].contains(kinds[0])) else { continue }
      removed.formUnion(line.filter(isBlank))
      let indentation = location(tokens[line.lowerBound].range.lowerBound..<tokens[tags[0]].range.lowerBound)
      for tag in tags { standalone[tag] = indentation }
    }
  }

  private func nodes(in positions: Range<Int>, depth: Int) throws -> [MustacheNode] {
    var nodes: [MustacheNode] = []
    var index = positions.lowerBound
    while index < positions.upperBound {
      let token = tokens[index]
      let tag = MustacheNode.Tag(name: token.name, location: location(token.range), indentation: standalone[index])
      let end = token.kind.opens ? token.partner ?? index : index
      guard depth < Limits.nesting else { throw Limits.tooDeep(at: tag.location) }
      let content = end > index ? try self.nodes(in: index + 1..<end, depth: depth + 1) : []
      switch token.kind {
      case .text: if !removed.contains(index) { nodes.append(.text(tag.location)) }
      case .variable, .unescaped: nodes.append(.variable(tag, isEscaped: token.kind == .variable))
      case .section, .inverted: nodes.append(.section(tag, isInverted: token.kind == .inverted, content))
      case .partial, .parent:
        nodes.append(.partial(tag, content.compactMap { if case .block(let block) = $0 { block } else { nil } }))
      case .block: nodes.append(.block(block(tag, at: index, content: content)))
      case .pragma: nodes.append(.pragma(tag))
      case .close, .comment, .delimiters: break
      }
      index = end + 1
    }
    return nodes
  }

  /// A block whose content starts on a line of its own is indented as that line is, and any other as its tag is.
  private func block(_ tag: MustacheNode.Tag, at index: Int, content: [MustacheNode]) -> MustacheNode.Block {
    var tag = tag
    let bytes = source.bytes
    guard standalone[index] != nil else {
      let startsLine = index > 0 && isBlank(index - 1) && !endsLine(index - 1) && (index == 1 || endsLine(index - 2))
      tag.indentation = startsLine ? location(tokens[index - 1].range) : nil
      return MustacheNode.Block(tag: tag, content: content, depth: 0)
    }
    let start = bytes[tag.location.span.end...].firstIndex(of: UInt8(ascii: "\n")).map { $0 + 1 } ?? bytes.count
    let blanks = bytes[start...].prefix(while: \.isBlank).indices
    tag.indentation = location(blanks)
    return MustacheNode.Block(tag: tag, content: content, depth: blanks.count)
  }
}
