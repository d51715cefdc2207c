import GraphQLSyntax

/// Fills in `{{key}}` and `{{variables.key}}`. Any other tag stays as it was typed.
package struct Template {
  /// A tag that stayed.
  struct Leftover: Sendable {
    let name: String
    let location: Location
    /// Whether it is all of a JSON string.
    let isWholeValue: Bool
  }

  /// A placeholder, and the value that stands for it.
  private typealias Tag = (range: Range<Int>, value: Value)

  let data: [Value.Member]
  let prompt: Prompt
  /// Whether the result depends on the request.
  private(set) var usesVariables = false
  /// Whether a variable's value was unknown.
  private(set) var hasStandIns = false
  private(set) var leftovers: [Leftover] = []

  private static let opening = Array("{{".utf8)

  init(data: [Value.Member], prompt: Prompt) {
    self.data = data
    self.prompt = prompt
  }

  package static func mayAppear(in bytes: [UInt8]) -> Bool { bytes.offset(of: opening) != nil }

  static func mayAppear(in tree: Value) -> Bool {
    switch tree.kind {
    case .string(let text): text.hasByte("{")
    case .list(let items): items.contains { mayAppear(in: $0) }
    case .object(let members): members.contains { $0.key.utf8.contains(UInt8(ascii: "{")) || mayAppear(in: $0.value) }
    default: false
    }
  }

  /// Fills in text. In JSON, a value is escaped inside a string, and a string that is only a placeholder takes its type.
  mutating func fill(_ source: Source, isJSON: Bool) throws -> Source {
    let bytes = source.bytes
    var splice = Splice(source)
    var copied = 0
    var scanned = 0
    var stringStart: Int?
    for (range, value) in placeholders(in: bytes, at: { source[Span($0.lowerBound, $0.upperBound)] }) {
      while isJSON, scanned < range.lowerBound {
        if bytes[scanned] == "\"" { stringStart = stringStart == nil ? scanned : nil }
        scanned += bytes[scanned] == "\\" ? 2 : 1
      }
      var replaced = range
      var text = Array(Self.text(of: value).utf8)
      let isKey = bytes.dropFirst(range.upperBound + 1).first { !$0.isWhitespace } == UInt8(ascii: ":")
      if stringStart == range.lowerBound - 1, bytes.has("\"".utf8, at: range.upperBound), !isKey {
        replaced = range.lowerBound - 1..<range.upperBound + 1
        text = value.jsonBytes()
        stringStart = nil
      } else if isJSON {
        text = stringStart == nil ? value.jsonBytes() : Array(Value(text.text).jsonBytes().dropFirst().dropLast())
      }
      try splice.copy(source[Span(copied, replaced.lowerBound)])
      try splice.insert(text, replacing: source[Span(replaced.lowerBound, replaced.upperBound)])
      copied = replaced.upperBound
      scanned = copied
    }
    guard copied > 0 else { return source }
    try splice.copy(source[Span(copied, bytes.count)])
    return splice.finished()
  }

  /// Fills in a tree's strings and keys.
  mutating func fill(_ value: Value, in source: Source) throws -> Value {
    var size = 0
    return try fill(value, in: source, size: &size)
  }

  private mutating func fill(_ value: Value, in source: Source, size: inout Int) throws -> Value {
    switch value.kind {
    case .string(let text):
      return try fill(text, at: source[value.span], size: &size)
    case .list(var items):
      for index in items.indices { items[index] = try fill(items[index], in: source, size: &size) }
      return Value(.list(items), value.span)
    case .object(var members):
      for index in members.indices {
        members[index].key = Name(
          Self.text(of: try fill(members[index].key.description, at: source[members[index].keySpan], size: &size)))
        members[index].value = try fill(members[index].value, in: source, size: &size)
      }
      return Value(.object(members), value.span)
    default:
      return value
    }
  }

  private mutating func fill(_ text: String, at location: Location, size: inout Int) throws -> Value {
    let bytes = Array(text.utf8)
    var output: [UInt8] = []
    var copied = 0
    for (range, value) in placeholders(in: bytes, at: { _ in location }) {
      let inserted = Self.text(of: value).utf8
      size += inserted.count
      guard size <= Limits.fileBytes else { throw Limits.tooLarge("the body, with its replacements,", at: location) }
      if range.count == bytes.count { return value.placed(at: location.span) }
      output += bytes[copied..<range.lowerBound] + inserted
      copied = range.upperBound
    }
    return Value(.string((output + bytes[copied...]).text), location.span)
  }

  private static func text(of value: Value) -> String {
    if case .enumValue(let name) = value.kind { return name.description }
    return value.string ?? value.variable.map { "{{variables.\($0)}}" } ?? value.json
  }

  private mutating func placeholders(in bytes: [UInt8], at place: (Range<Int>) -> Location) -> [Tag] {
    var found: [Tag] = []
    var from = 0
    while let open = bytes.offset(of: Self.opening, from: from) {
      let tag = bytes[(open + 2)...].prefix(200).prefix { $0 != "{" && $0 != "}" }
      let floor = found.last?.range.upperBound ?? 0
      from = open + 1
      guard bytes.has("}}".utf8, at: tag.endIndex) else { continue }
      var range = open..<tag.endIndex + 2
      let name = tag.text.trimmed
      guard let value = value(named: name) else {
        let isQuoted = bytes.has("\"".utf8, at: open - 1) && bytes.has("\"".utf8, at: range.upperBound)
        leftovers.append(
          Leftover(name: name, location: place(range), isWholeValue: isQuoted || range.count == bytes.count))
        continue
      }
      if open > floor, bytes[open - 1] == "{", bytes.has("}".utf8, at: range.upperBound) {
        range = open - 1..<range.upperBound + 1
      }
      found.append((range, value))
      from = range.upperBound
    }
    return found
  }

  private mutating func value(named name: String) -> Value? {
    if let value = data.first(where: { $0.key.description == name })?.value { return value }
    var steps = name.split(separator: ".").map(String.init)[...]
    var value: Value? = Value(.object(data))
    if steps.count > 1, steps.first == "variables" {
      usesVariables = true
      value = prompt.value(ofVariable: Name(steps[1]), reaching: steps.dropFirst(2))
      steps = steps.dropFirst(2)
      if value?.variable != nil { hasStandIns = true }
    } else if steps.isEmpty {
      return nil
    }
    for step in steps where value?.variable == nil {
      value =
        value?[step]
        ?? Int(step).flatMap { index in value?.items.flatMap { $0.indices.contains(index) ? $0[index] : nil } }
    }
    return value
  }
}
