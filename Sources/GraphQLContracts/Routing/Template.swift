import GraphQLSyntax

/// Fills in `{{key}}` and `{{variables.key}}`. A name that isn't known stays as it was typed.
package struct Template {
  let data: [Value.Member]
  /// The value of one of the request's variables.
  let variable: (Name) -> Value?
  /// Whether the result depends on the request.
  private(set) var usesVariables = false

  private static let opening = Array("{{".utf8)

  init(data: [Value.Member], variable: @escaping (Name) -> Value?) {
    self.data = data
    self.variable = variable
  }

  package static func mayAppear(in bytes: [UInt8]) -> Bool { bytes.offset(of: opening) != nil }

  /// Fills in text. In JSON, a value is escaped inside a string, and a string that is only a placeholder takes its type.
  mutating func fill(_ source: Source, isJSON: Bool) throws -> Source {
    let bytes = source.bytes
    var (splice, copied, scanned) = (Splice(source), 0, 0)
    var stringStart: Int?
    for (range, value) in try placeholders(in: bytes, at: { source[Span($0.lowerBound, $0.upperBound)] }) {
      while isJSON, scanned < range.lowerBound {
        if bytes[scanned] == "\"" { stringStart = stringStart == nil ? scanned : nil }
        scanned += bytes[scanned] == "\\" ? 2 : 1
      }
      var (replaced, text) = (range, Array(Self.text(of: value).utf8))
      let isKey = bytes.dropFirst(range.upperBound + 1).first { !$0.isWhitespace } == 0x3A
      if stringStart == range.lowerBound - 1, bytes.has([0x22], at: range.upperBound), !isKey {
        (replaced, text, stringStart) = (range.lowerBound - 1..<range.upperBound + 1, value.jsonBytes(), nil)
      } else if isJSON {
        text = stringStart == nil ? value.jsonBytes() : Array(Value(text.text).jsonBytes().dropFirst().dropLast())
      }
      try splice.copy(source[Span(copied, replaced.lowerBound)])
      try splice.insert(text, replacing: source[Span(replaced.lowerBound, replaced.upperBound)])
      (copied, scanned) = (replaced.upperBound, replaced.upperBound)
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
    var (output, copied) = ([UInt8](), 0)
    for (range, value) in try placeholders(in: bytes, at: { _ in location }) {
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

  private mutating func placeholders(in bytes: [UInt8], at place: (Range<Int>) -> Location) throws -> [(
    Range<Int>, Value
  )] {
    var (found, from) = ([(Range<Int>, Value)](), 0)
    while let open = bytes.offset(of: Self.opening, from: from) {
      let tag = bytes[(open + 2)...].prefix(200).prefix { $0 != "{" && $0 != "}" }
      let floor = found.last?.0.upperBound ?? 0
      from = open + 1
      guard bytes.has("}}".utf8, at: tag.endIndex) else { continue }
      var range = open..<tag.endIndex + 2
      let name = tag.text.trimmed
      if let mark = name.utf8.first, "#^/>".utf8.contains(mark),
        name.utf8.dropFirst().drop(while: \.isBlank).first?.startsName == true
      {
        throw Finding.unsupported("Mustache sections or partials", at: place(range))
      }
      guard let value = value(named: name) else { continue }
      if open > floor, bytes[open - 1] == "{", bytes.has([0x7D], at: range.upperBound) {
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
      value = variable(Name(steps[1]))
      steps = steps.dropFirst(2)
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

extension Value {
  /// The value as a reply would hold it, with every part blamed on `span`.
  func placed(at span: Span) -> Value {
    switch kind {
    case .list(let items): Value(.list(items.map { $0.placed(at: span) }), span)
    case .object(let members):
      Value(.object(members.map { Member($0.key, $0.value.placed(at: span), keySpan: span) }), span)
    case .enumValue(let name): Value(.string(name.description), span)
    default: Value(kind, span)
    }
  }
}
