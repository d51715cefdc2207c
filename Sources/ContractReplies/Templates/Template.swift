import ContractBase
import ContractCore

/// Fills in a body's tags.
///
/// A reply may hold prose with braces in it. So outside Voodoo's dialect, a text is Mustache only if it shows that it
/// is; in any other, only the placeholders that name something are replaced.
package struct Template {
  private static let opening = Array("{{".utf8)

  private(set) var leftovers: [UnknownTag] = []
  private(set) var isMustache = false
  private var renderer: MustacheRenderer
  private var size = 0

  var scope: TemplateScope { renderer.scope }
  private var isGraphQL: Bool { scope.context.contract.selector != nil }

  init(scope: TemplateScope) { renderer = MustacheRenderer(scope: scope) }

  package static func mayAppear(in bytes: [UInt8]) -> Bool { bytes.offset(of: opening) != nil }

  static func mayAppear(in tree: Value) -> Bool {
    switch tree.kind {
    case .string(let text): text.hasByte("{") && mayAppear(in: Array(text.utf8))
    case .list(let items): items.contains { mayAppear(in: $0) }
    case .object(let members):
      members.contains {
        ($0.key.hasByte("{") && mayAppear(in: Array($0.key.utf8))) || mayAppear(in: $0.value)
      }
    default: false
    }
  }

  mutating func fill(_ source: Source, isJSON: Bool) throws -> Source {
    guard Self.mayAppear(in: source.bytes) else { return source }
    let format: TemplateOutput.Format = scope.dialect.isAlwaysMustache ? .textual : isJSON ? .json : .plain
    let pieces = try pieces(of: source) {
      (try? JSONParser.parse(TemplateOutput.text(of: $0, in: source, as: format))) != nil
    }
    return try pieces.map { try TemplateOutput.text(of: $0, in: source, as: format) } ?? source
  }

  /// Fills in a tree's strings and keys, each on its own.
  mutating func fill(_ value: Value, in source: Source) throws -> Value {
    switch value.kind {
    case .string(let text):
      return try fill(text, at: source[value.span])
    case .list(var items):
      for index in items.indices { items[index] = try fill(items[index], in: source) }
      return Value(.list(items), value.span)
    case .object(var members):
      for index in members.indices {
        members[index].key = Name(
          try fill(members[index].key.description, at: source[members[index].keySpan]).insertedText)
        members[index].value = try fill(members[index].value, in: source)
      }
      return Value(.object(members), value.span)
    default:
      return value
    }
  }

  private mutating func fill(_ text: String, at location: Location) throws -> Value {
    guard text.hasByte("{"), case let source = Source(bytes: Array(text.utf8), blaming: location),
      let pieces = try pieces(of: source, isJSON: { _ in true })
    else { return Value(.string(text), location.span) }
    let lone = pieces.count == 1 ? try TemplateOutput.value(of: pieces[0]) : nil
    let value = try lone ?? Value(TemplateOutput.text(of: pieces, in: source, as: .plain).bytes.text)
    size += value.insertedText.utf8.count
    guard size <= Limits.fileBytes else { throw Limits.tooLarge("the body, with its replacements,", at: location) }
    return value.placed(at: location.span)
  }

  /// Nil if the text stays as it is. `isJSON` says whether it is valid with only its placeholders replaced.
  private mutating func pieces(of source: Source, isJSON: ([TemplatePiece]) -> Bool) throws -> [TemplatePiece]? {
    guard !scope.dialect.isAlwaysMustache else {
      isMustache = true
      return try render(MustacheParser.parse(source, .strict))
    }
    let earlier = leftovers.count
    let plain = try render(MustacheParser.parse(source, .placeholders))
    if renderer.unknowns.isEmpty { return plain }
    let nodes = try MustacheParser.parse(source, .lenient)
    let sign = try sign(of: nodes)
    let showsItself =
      switch sign {
      case .comment: isGraphQL && !isJSON(plain)
      case .section: !isGraphQL || !isJSON(plain)
      case .meant: true
      }
    guard showsItself else { return plain.allSatisfy { if case .text = $0 { true } else { false } } ? nil : plain }
    isMustache = true
    leftovers.removeSubrange(earlier...)
    return try render(nodes)
  }

  /// How strongly a text suggests that it is Mustache.
  private enum Sign: Comparable {
    /// A comment, or any other tag that names nothing.
    case comment
    /// A section or a partial, which prose may speak of.
    case section
    case meant
  }

  private mutating func sign(of nodes: [MustacheNode]) throws -> Sign {
    var sign = Sign.comment
    for node in nodes where sign < .meant {
      switch node {
      case .section(let tag, _, let content) where tag.name.utf8.first?.startsName == true:
        sign = renderer.scope.knows(tag.name) ? .meant : max(sign, .section, try self.sign(of: content))
      case .partial(let tag, _) where tag.name.utf8.first?.continuesName == true:
        let isPlainPartial = tag.location.bytes.starts(with: "{{>".utf8)
        let isMeant = try (isPlainPartial && tag.location.isWholeValue) || renderer.scope.partial(tag.name) != nil
        sign = isMeant ? .meant : max(sign, isPlainPartial ? .section : .comment)
      default:
        break
      }
    }
    return sign
  }

  private mutating func render(_ nodes: [MustacheNode]) throws -> [TemplatePiece] {
    let pieces = try renderer.render(nodes)
    leftovers += renderer.unknowns.prefix(UnknownTag.limit - leftovers.count)
    return pieces
  }
}

extension Location {
  /// Whether the tag that stands here is all of a JSON string.
  var isWholeValue: Bool {
    bytes.count == source.bytes.count
      || (source.bytes.has("\"".utf8, at: span.start - 1) && source.bytes.has("\"".utf8, at: span.end))
  }
}
