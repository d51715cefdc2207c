extension Value {
  /// Compact JSON.
  package var json: String { jsonBytes().text }

  /// JSON, on one line or with `indent` for each level.
  package func jsonBytes(indent: String? = nil) -> [UInt8] {
    var output: [UInt8] = []
    writeJSON(to: &output, indent: indent, depth: 0)
    return output
  }

  private func writeJSON(to output: inout [UInt8], indent: String?, depth: Int) {
    switch kind {
    case .list(let items):
      output.append(0x5B)
      for index in items.indices {
        Self.separate(&output, comma: index > 0, indent: indent, depth: depth + 1)
        items[index].writeJSON(to: &output, indent: indent, depth: depth + 1)
      }
      if !items.isEmpty { Self.separate(&output, comma: false, indent: indent, depth: depth) }
      output.append(0x5D)
    case .object(let members):
      output.append(0x7B)
      for index in members.indices {
        Self.separate(&output, comma: index > 0, indent: indent, depth: depth + 1)
        output.appendQuoted(members[index].key)
        output.append(0x3A)
        if indent != nil { output.append(0x20) }
        members[index].value.writeJSON(to: &output, indent: indent, depth: depth + 1)
      }
      if !members.isEmpty { Self.separate(&output, comma: false, indent: indent, depth: depth) }
      output.append(0x7D)
    default:
      writeScalar(to: &output)
    }
  }

  private func writeScalar(to output: inout [UInt8]) {
    switch kind {
    case .boolean(let value): output += (value ? "true" : "false").utf8
    case .number(let text): output += text.utf8
    case .string(let text): output.appendQuoted(text)
    case .enumValue(let name): output.appendQuoted(name)
    case .variable(let name): output.appendQuoted("{{variables.\(name)}}")
    default: output += "null".utf8
    }
  }

  private static func separate(_ output: inout [UInt8], comma: Bool, indent: String?, depth: Int) {
    if comma { output.append(0x2C) }
    guard let indent else { return }
    output.append(0x0A)
    for _ in 0..<depth { output += indent.utf8 }
  }

  /// The value as a GraphQL literal.
  package var literal: String {
    switch kind {
    case .enumValue(let name): name.description
    case .variable(let name): "$\(name)"
    case .list(let items): "[\(items.map(\.literal).joined(separator: ", "))]"
    case .object(let members):
      members.isEmpty ? "{}" : "{ \(members.map { "\($0.key): \($0.value.literal)" }.joined(separator: ", ")) }"
    default: json
    }
  }
}

extension [UInt8] {
  /// Appends `text` as a JSON string, which is also a GraphQL and a YAML string.
  fileprivate mutating func appendQuoted(_ text: String) { ByteView.of(text) { appendQuoted($0) } }

  fileprivate mutating func appendQuoted(_ name: Name) {
    name.withBytes { appendQuoted(ByteView(base: $0.baseAddress.unsafelyUnwrapped, count: $0.count)) }
  }

  private mutating func appendQuoted(_ text: ByteView) {
    append(0x22)
    var start = 0
    var offset = 0
    while offset < text.count {
      defer { offset &+= 1 }
      let byte = text[offset]
      // DEL and the C1 controls are legal in JSON, but terminals obey them and YAML refuses them.
      let isC1 = byte &- 0x80 < 0x20 && offset > 0 && text[offset - 1] == 0xC2
      guard byte < 0x20 || byte == "\"" || byte == "\\" || byte == 0x7F || isC1 else { continue }
      text.append(from: start, to: isC1 ? offset - 1 : offset, onto: &self)
      append(0x5C)
      switch byte {
      case "\"", "\\": append(byte)
      case "\n": append(0x6E)
      case "\r": append(0x72)
      case "\t": append(0x74)
      default: self += ((byte < 16 ? "u000" : "u00") + String(byte, radix: 16)).utf8
      }
      start = offset + 1
    }
    text.append(from: start, to: text.count, onto: &self)
    append(0x22)
  }
}
