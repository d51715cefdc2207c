extension Value {
  /// Compact JSON.
  package var json: String { jsonBytes().text }

  /// JSON, on one line or with `indent` for each level.
  package func jsonBytes(indent: String? = nil) -> [UInt8] {
    var output = ByteBuffer()
    writeJSON(to: &output, indent: indent, depth: 0)
    return output.bytes
  }

  private func writeJSON(to output: inout ByteBuffer, indent: String?, depth: Int) {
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

  private func writeScalar(to output: inout ByteBuffer) {
    switch kind {
    case .boolean(let value): output.append(value ? "true" : "false")
    case .number(let text): output.append(text)
    case .string(let text): output.appendQuoted(text)
    case .enumValue(let name): output.appendQuoted(name)
    case .variable(let name): output.appendQuoted("{{variables.\(name)}}")
    default: output.append("null")
    }
  }

  private static func separate(_ output: inout ByteBuffer, comma: Bool, indent: String?, depth: Int) {
    if comma { output.append(0x2C) }
    guard let indent else { return }
    output.append(0x0A)
    for _ in 0..<depth { output.append(indent) }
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

extension ByteBuffer {
  /// Appends `text` as a JSON string, which is also a GraphQL and a YAML string.
  fileprivate mutating func appendQuoted(_ text: String) { ByteView.of(text) { appendQuoted($0) } }

  fileprivate mutating func appendQuoted(_ name: Name) {
    name.withBytes { appendQuoted(ByteView(base: $0.baseAddress.unsafelyUnwrapped, count: $0.count)) }
  }

  private mutating func appendQuoted(_ text: ByteView) {
    append(0x22)
    var (start, offset) = (0, 0)
    while true {
      offset = text.endOfPlainASCII(from: offset)
      guard offset < text.count else { break }
      let byte = text[offset]
      // DEL and the C1 controls are legal in JSON, but terminals obey them and YAML refuses them.
      let isC1 = byte == 0xC2 && text[offset &+ 1] &- 0x80 < 0x20
      guard byte < 0x20 || byte == 0x22 || byte == 0x5C || byte == 0x7F || isC1 else {
        offset &+= 1
        continue
      }
      append(text, from: start, to: offset)
      append(0x5C)
      if isC1 { offset += 1 }
      switch text[offset] {
      case "\"", "\\": append(byte)
      case "\n": append(0x6E)
      case "\r": append(0x72)
      case "\t": append(0x74)
      case let control: append((control < 16 ? "u000" : "u00") + String(control, radix: 16))
      }
      offset += 1
      start = offset
    }
    append(text, from: start, to: text.count)
    append(0x22)
  }
}
