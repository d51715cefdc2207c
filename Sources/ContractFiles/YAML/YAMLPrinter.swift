import ContractBase

extension Value {
  /// The value as a YAML document in block style.
  package var yaml: String {
    var output = ""
    writeYAML(to: &output, indent: "", continuesLine: true)
    return output
  }

  /// The value as YAML on one line.
  package var flowYAML: String {
    switch kind {
    case .string(let text): Self.isSafeUnquoted(text) ? text : quotedYAML
    case .list(let items): "[\(items.map(\.flowYAML).joined(separator: ", "))]"
    case .object(let members) where !members.isEmpty:
      "{ \(members.map { "\(Value($0.key.description).flowYAML): \($0.value.flowYAML)" }.joined(separator: ", ")) }"
    default: json
    }
  }

  /// A JSON string, with the characters escaped that libyaml refuses or takes for line breaks.
  private var quotedYAML: String {
    json.unicodeScalars.map { scalar in
      [0x2028, 0x2029, 0xFEFF, 0xFFFE, 0xFFFF].contains(scalar.value)
        ? "\\u" + String(scalar.value, radix: 16) : String(scalar)
    }.joined()
  }

  private var isBlock: Bool { members?.isEmpty == false || items?.isEmpty == false }

  private func writeYAML(to output: inout String, indent: String, continuesLine: Bool) {
    guard isBlock else {
      output += flowYAML + "\n"
      return
    }
    for (index, item) in (items ?? []).enumerated() {
      output += (index == 0 && continuesLine ? "" : indent) + "- "
      item.writeYAML(to: &output, indent: indent + "  ", continuesLine: true)
    }
    for (index, member) in (members ?? []).enumerated() {
      output += (index == 0 && continuesLine ? "" : indent) + Value(member.key.description).flowYAML
      output += member.value.isBlock ? ":\n" : ": "
      member.value.writeYAML(to: &output, indent: indent + "  ", continuesLine: false)
    }
  }

  /// Whether YAML 1.1 and 1.2 both read the bare text as this string.
  private static func isSafeUnquoted(_ text: String) -> Bool {
    let bytes = text.utf8
    guard let first = bytes.first, first.startsName || bytes.starts(with: "../".utf8), bytes.last != UInt8(ascii: " ")
    else {
      return false
    }
    return bytes.allSatisfy { $0.continuesName || $0 == " " || $0 == "-" || $0 == "." || $0 == "/" }
      && !["null", "true", "false", "yes", "no", "on", "off", "y", "n"].contains(text.lowercased())
  }
}
