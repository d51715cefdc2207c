import ContractBase

extension ByteView {
  /// The value of the string token that spans `span`, quotes included (specification, section 2.10.4).
  func stringValue(_ span: Span) -> String {
    guard span.end - span.start >= 6, self[span.start + 1] == "\"", self[span.start + 2] == "\"" else {
      return unescaped(from: span.start + 1, to: span.end - 1, isGraphQL: true)
    }
    var lines: [[UInt8]] = [[]]
    var offset = span.start + 3
    while offset < span.end - 3 {
      let byte = self[offset]
      offset += 1
      if byte.isLineBreak {
        if byte == "\r", self[offset] == "\n" { offset += 1 }
        lines.append([])
      } else if byte != "\\" || self[offset] != "\"" || self[offset + 1] != "\"" || self[offset + 2] != "\"" {
        lines[lines.count - 1].append(byte)
      }
    }
    let indents = lines.map { line in line.firstIndex { !$0.isBlank } }
    guard let first = indents.firstIndex(where: { $0 != nil }), let last = indents.lastIndex(where: { $0 != nil })
    else { return "" }
    let common = indents.dropFirst().compactMap { $0 }.min() ?? 0
    return Array((first...last).map { lines[$0].dropFirst($0 == 0 ? 0 : common) }.joined(separator: [0x0A])).text
  }
}

/// A definition's description. Most are never shown, so a literal is decoded only when it is asked for.
package enum Description: Sendable {
  case literal(Location)
  case text(String)

  package var text: String {
    switch self {
    case .literal(let location): ByteView.of(location.source.bytes) { $0.stringValue(location.span) }
    case .text(let text): text
    }
  }
}
