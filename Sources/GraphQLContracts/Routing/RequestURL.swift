import GraphQLSyntax

/// A URL, split and decoded on demand. Each part is decoded once only, and in a query `+` is a space.
package struct RequestURL: Sendable {
  package let text: String

  package init(_ text: String) { self.text = text }

  private var parts: (origin: ArraySlice<UInt8>, path: ArraySlice<UInt8>, query: ArraySlice<UInt8>) {
    let bytes = Array(text.utf8).prefix { $0 != "#" }
    let head = bytes.prefix { $0 != "?" }
    let scheme = head.prefix { $0.isLetter }
    let authority = !scheme.isEmpty && head[scheme.endIndex...].starts(with: "://".utf8) ? scheme.endIndex + 3 : nil
    let pathStart = authority.map { head[$0...].firstIndex(of: 0x2F) ?? head.endIndex } ?? 0
    return (head[..<pathStart], head[pathStart...], bytes[head.endIndex...].dropFirst())
  }

  /// The scheme, host and port, in lower case.
  var origin: String { parts.origin.text.lowercased() }
  var segments: [String] { parts.path.split(separator: 0x2F).map { Self.decoded($0, isForm: false) } }
  var queryItems: [(name: String, value: String)] { text.utf8.contains(0x3F) ? Self.formItems(parts.query) : [] }

  /// The URL with all that needs it percent-encoded.
  var encoded: String {
    origin + "/" + segments.map { Self.escaped($0.utf8) }.joined(separator: "/") + Self.queryString(queryItems)
  }

  /// The URL without its credentials and its query, either of which may be secret.
  package var redacted: String {
    let (origin, path, _) = parts
    guard let at = origin.lastIndex(of: 0x40), let slash = origin.firstIndex(of: 0x2F) else {
      return (origin + path).text
    }
    return (origin[...(slash + 1)] + origin[(at + 1)...] + path).text
  }

  static func formItems(_ form: ArraySlice<UInt8>) -> [(name: String, value: String)] {
    form.split(separator: 0x26).map { item in
      let name = item.prefix { $0 != "=" }
      return (decoded(name, isForm: true), decoded(item[name.endIndex...].dropFirst(), isForm: true))
    }
  }

  static func queryString(_ items: [(name: String, value: String)]) -> String {
    items.isEmpty ? "" : "?" + items.map { "\(escaped($0.name.utf8))=\(escaped($0.value.utf8))" }.joined(separator: "&")
  }

  /// Percent-encodes all but the unreserved characters of RFC 3986.
  static func escaped(_ text: some Sequence<UInt8>) -> String {
    let digits = Array("0123456789ABCDEF".utf8)
    var output: [UInt8] = []
    for byte in text {
      if byte.continuesName || byte == "-" || byte == "." || byte == "~" {
        output.append(byte)
      } else {
        output.append(0x25)
        output.append(digits[Int(byte >> 4)])
        output.append(digits[Int(byte & 15)])
      }
    }
    return output.text
  }

  private static func decoded(_ text: ArraySlice<UInt8>, isForm: Bool) -> String {
    var (output, offset) = ([UInt8](), text.startIndex)
    while offset < text.endIndex {
      if text[offset] == "%", offset + 2 < text.endIndex, let high = text[offset + 1].hexValue,
        let low = text[offset + 2].hexValue
      {
        output.append(UInt8(high << 4 | low))
        offset += 3
      } else {
        output.append(isForm && text[offset] == "+" ? 0x20 : text[offset])
        offset += 1
      }
    }
    return output.text
  }
}
