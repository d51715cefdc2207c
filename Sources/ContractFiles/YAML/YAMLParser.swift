import ContractBase

/// Reads YAML into positioned values: the 1.2 core schema, with anchors, aliases and `<<`. It doesn't recurse.
package struct YAMLParser {
  /// What a value comes to once its aliases are expanded.
  private struct Size {
    var values = 1
    var bytes = 0
    var depth = 0
  }

  private struct Collection {
    let start: Int
    let isMapping: Bool
    let anchor: String?
    /// Where its entries start on the stack of members or of items.
    let base: Int
    var key: (name: Name, span: Span, isMerge: Bool)?
    var merged: [Value.Member] = []
    var mergeIndex = 0
    var size = Size()
    var end: Int
  }

  /// A contract's own keys take a few levels above its body, whose depth is checked apart.
  private static var depthLimit: Int { Limits.nesting + 8 }

  private let source: Source
  private let events: YAMLEvents
  private var pasted: PastedJSON?
  private let hasOlderBooleans: Bool
  private var documents: [Value] = []
  private var open: [Collection] = []
  private var members: [Value.Member] = []
  private var items: [Value] = []
  private var anchors: [String: (value: Value, size: Size)] = [:]
  private var expanded = Size()

  /// The file's documents, less those that are empty. YAML 1.1's Booleans are also `yes`, `no`, `on` and `off`.
  package static func parse(_ source: Source, withOlderBooleans isOlder: Bool = false) throws -> [Value] {
    do {
      do { return try documents(in: source, pasted: nil, isOlder: isOlder) } catch let failure as YAMLEvents.Failure {
        guard let pasted = PastedJSON(source.bytes) else { throw failure }
        return try documents(in: source, pasted: pasted, isOlder: isOlder)
      }
    } catch let failure as YAMLEvents.Failure {
      throw TextFile.disguise(of: source) ?? finding(for: failure, in: source)
    }
  }

  /// The value of a file that holds at most one document.
  package static func parseOne(_ source: Source) throws -> Value {
    let documents = try parse(source)
    guard documents.count < 2 else {
      throw Finding(
        .invalidYAML, "this file must hold one YAML document, but a second starts here", at: source[documents[1].span])
    }
    return documents.first ?? Value(.null)
  }

  private static func documents(in source: Source, pasted: PastedJSON?, isOlder: Bool) throws -> [Value] {
    var parser = YAMLParser(
      source: source, events: YAMLEvents(pasted?.bytes ?? source.bytes), pasted: pasted, hasOlderBooleans: isOlder)
    while true {
      switch try parser.events.next() {
      case .streamEnd: return parser.documents
      case .scalar: try parser.scalar()
      case .mappingStart: try parser.begin(isMapping: true)
      case .listStart: try parser.begin(isMapping: false)
      case .end: try parser.end()
      case .alias: try parser.alias()
      case .documentStart: parser.anchors = [:]
      case .other: break
      }
    }
  }

  private static func finding(for failure: YAMLEvents.Failure, in source: Source) -> Finding {
    let bytes = source.bytes
    let offset = failure.offset
    let place = source[byteAt: offset]
    if failure.isTooDeep { return Limits.tooDeep(at: place) }
    let problem = bytes.has("\t".utf8, at: offset) ? "YAML is indented with spaces, but this is a tab" : failure.problem
    let isPattern = bytes.has("*".utf8, at: offset - 1) || bytes.has("}/".utf8, at: offset - 1)
    let hint =
      problem.hasPrefix("mapping values")
      ? "; check the indentation, and quote any text that holds \": \""
      : isPattern ? "; a pattern that starts with * or { needs quotes" : ""
    let finding = Finding(.invalidYAML, "this isn't YAML: \(problem)\(hint)", at: place)
    guard let context = failure.context, context.offset != offset else { return finding }
    return finding.noting("\(context.text) that starts here", at: source[Span(context.offset, context.offset)])
  }

  private var here: Location { source[events.span] }
  private var expectsKey: Bool { !open.isEmpty && open[open.count - 1].isMapping && open[open.count - 1].key == nil }

  // MARK: Nodes

  private mutating func scalar() throws {
    let anchor = events.anchor
    if expectsKey {
      let name = pasted == nil ? events.name : Name(text())
      let isMerge = events.firstByte == "<" && events.isPlain && name.description == "<<"
      open[open.count - 1].key = (name, events.span, isMerge)
      open[open.count - 1].size.bytes += events.length
      if let anchor { anchors[anchor] = (Value(.string(name.description), events.span), Size(bytes: events.length)) }
      return
    }
    let tag = events.tag
    let kind: Value.Kind =
      if let tag {
        try YAMLScalar.kind(of: text(), tagged: tag, at: here)
      } else if hasOlderBooleans, events.isPlain, let flag = YAMLScalar.olderBooleans[text().lowercased()] {
        .boolean(flag)
      } else {
        events.isPlain ? try YAMLScalar.kind(ofPlain: text(), at: here) : .string(text())
      }
    let span = anchor == nil && tag == nil ? events.span : Span(contentStart(), events.span.end)
    try add(Value(kind, span), size: Size(bytes: events.length), anchor: anchor)
  }

  private func text() -> String {
    pasted?.restored(events.text, span: events.span, isDoubleQuoted: events.isDoubleQuoted) ?? events.text
  }

  /// Where the node starts, after its anchor and its tag.
  private func contentStart() -> Int {
    var rest = source.bytes[events.span.range]
    while let first = rest.first, first == "&" || first == "!" || first == "#" {
      rest = rest.drop { first == "#" ? !$0.isLineBreak : !$0.isWhitespace }.drop(while: \.isWhitespace)
    }
    return rest.startIndex
  }

  private mutating func begin(isMapping: Bool) throws {
    guard !expectsKey else {
      throw Finding(.invalidYAML, "a key must be plain text; if this is a {{placeholder}}, put it in quotes", at: here)
    }
    guard open.count < Self.depthLimit else { throw Limits.tooDeep(at: here) }
    let anchor = events.anchor
    let tag = events.tag
    if let tag { try YAMLScalar.checkCollectionTag(tag, at: here) }
    open.append(
      Collection(
        start: anchor == nil && tag == nil ? events.span.start : contentStart(), isMapping: isMapping, anchor: anchor,
        base: isMapping ? members.count : items.count, end: events.span.end))
  }

  private mutating func end() throws {
    guard var collection = open.popLast() else { return }
    // A block collection's end event has no width, and stands at the next token, past any comments.
    let span = Span(
      collection.start, events.span.end > events.span.start ? events.span.end : max(collection.start, collection.end))
    collection.size.depth += 1
    guard collection.isMapping else {
      let list = items.takeLast(from: collection.base)
      return try add(Value(.list(list), span), size: collection.size, anchor: collection.anchor)
    }
    var own = members.takeLast(from: collection.base)
    if !collection.merged.isEmpty {
      var keys = NameIndex()
      for member in own { keys.add(member.key) }
      own.insert(contentsOf: collection.merged.filter { keys.add($0.key) == nil }, at: collection.mergeIndex)
    }
    try add(Value(.object(own), span), size: collection.size, anchor: collection.anchor)
  }

  private mutating func alias() throws {
    let name = events.anchor ?? ""
    guard let (value, size) = anchors[name] else {
      let message =
        "no anchor named &\(name) is complete before this alias\(Suggestions.hint(for: name, among: anchors.keys))"
      throw Finding(.invalidYAML, message, at: here)
    }
    expanded.values += size.values
    expanded.bytes += size.bytes
    guard expanded.values <= Limits.aliasValues, expanded.bytes <= Limits.aliasBytes else {
      let message =
        "this file's aliases expand past the limit of \(Limits.aliasValues) values or \(Limits.aliasBytes >> 20) MB"
      throw Finding(.limitExceeded, message, at: here)
    }
    guard open.count + size.depth <= Self.depthLimit else { throw Limits.tooDeep(at: here) }
    if expectsKey {
      guard let key = value.string ?? value.number else {
        throw Finding(.invalidYAML, "a key must be plain text", at: here)
      }
      open[open.count - 1].key = (Name(key), events.span, false)
    } else {
      try add(value, size: size, anchor: nil, end: events.span.end)
    }
  }

  private mutating func add(_ value: Value, size: Size, anchor: String?, end: Int? = nil) throws {
    if let anchor { anchors[anchor] = (value, size) }
    let top = open.count - 1
    guard top >= 0 else { return value.isNull ? () : documents.append(value) }
    open[top].end = end ?? value.span.end
    open[top].size.values += size.values
    open[top].size.bytes += size.bytes
    open[top].size.depth = max(open[top].size.depth, size.depth)
    guard let key = open[top].key else { return items.append(value) }
    open[top].key = nil
    guard key.isMerge else { return members.append(Value.Member(key.name, value, keySpan: key.span)) }
    open[top].mergeIndex = members.count - open[top].base
    for mapping in value.items ?? [value] {
      guard let merged = mapping.members else {
        throw Finding(.invalidYAML, "<< merges mappings, but this is \(mapping.summary)", at: source[key.span])
      }
      open[top].merged += merged
    }
  }
}
