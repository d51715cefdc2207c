/// Puts asterisks over what follows a credential's name in a line of JSON, YAML, GraphQL or Swift, which needn't parse.
package struct CredentialMask {
  private var line: [UInt8]
  /// Whether a word with no quotes may be a value, as in YAML. Elsewhere it is a type, a field or a constant.
  private let hasPlainValues: Bool

  /// Every other byte keeps its place.
  package static func apply(to line: [UInt8], hasPlainValues: Bool) -> [UInt8] {
    var mask = CredentialMask(line: line, hasPlainValues: hasPlainValues)
    var offset = 0
    while offset < line.count {
      let end = mask.end(of: \.continuesKey, from: offset)
      offset = Credential.isNamed(line[offset..<end]) ? mask.maskValue(afterName: offset..<end) : max(end, offset + 1)
    }
    return mask.line
  }

  private subscript(offset: Int) -> UInt8 { line.indices.contains(offset) ? line[offset] : 0 }

  private func end(of isWanted: (UInt8) -> Bool, from start: Int) -> Int {
    line[start...].prefix(while: isWanted).endIndex
  }

  /// It returns where to go on.
  private mutating func maskValue(afterName name: Range<Int>) -> Int {
    let sign = end(of: \.isBlank, from: end(of: { $0.isQuote || $0 == "\\" }, from: name.upperBound))
    guard self[sign] == ":" || self[sign] == "=" else { return name.upperBound }
    let start = end(of: \.isBlank, from: sign + 1)
    let before = self[name.lowerBound - 1]
    if before == "?" || before == "&" { return cover(start..<end(of: { !"&#\"' ".utf8.contains($0) }, from: start)) }
    // A declaration has a type before its value.
    let afterType = end(of: { $0.continuesName || "[]!? ".utf8.contains($0) }, from: start)
    if afterType > start, self[afterType] == "=", self[afterType + 1] == " " || before == "$" {
      return maskValue(at: end(of: \.isBlank, from: afterType + 1), mayBePlain: false)
    }
    return maskValue(at: start, mayBePlain: hasPlainValues && before != "$" && self[sign] == ":")
  }

  private mutating func maskValue(at start: Int, mayBePlain: Bool) -> Int {
    guard self[start] == "[" else { return maskScalar(at: start, mayBePlain: mayBePlain) }
    var offset = start
    repeat {
      offset = end(of: \.isBlank, from: maskScalar(at: end(of: \.isBlank, from: offset + 1), mayBePlain: mayBePlain))
    } while self[offset] == ","
    return offset
  }

  private mutating func maskScalar(at start: Int, mayBePlain: Bool) -> Int {
    // A string inside a string has backslashes before its quotes, and a raw one in Swift has # there.
    let quote = end(of: { $0 == "\\" || $0 == "#" }, from: start)
    if self[quote].isQuote {
      let isBlock = line.has(#"""""#.utf8, at: quote)
      let closing = isBlock ? Array(#"""""#.utf8) : line[start...quote].filter { $0 != "#" }
      let first = quote + (isBlock ? 3 : 1)
      var last = first
      while last < line.count, !line.has(closing, at: last) { last += line[last] == "\\" ? 2 : 1 }
      return min(cover(first..<min(last, line.count)) + closing.count, line.count)
    }
    guard mayBePlain else { return self[start].isDigit ? cover(start..<end(of: \.isDigit, from: start)) : start }
    let plain = line[start..<end(of: { !",)]}".utf8.contains($0) }, from: start)].text.trimmed
    let isValue = !["null", "true", "false"].contains(plain) && !"${[|>#".utf8.contains(self[start])
    return isValue ? cover(start..<min(start + plain.utf8.count, line.count)) : start
  }

  private mutating func cover(_ range: Range<Int>) -> Int {
    for offset in range { line[offset] = UInt8(ascii: "*") }
    return range.upperBound
  }
}

extension UInt8 {
  fileprivate var isQuote: Bool { self == "\"" || self == "'" }
  fileprivate var continuesKey: Bool { continuesName || self == "-" }
}
