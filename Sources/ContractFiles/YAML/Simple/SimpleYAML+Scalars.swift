import GraphQLSyntax

extension SimpleYAML {
  /// A plain or a quoted scalar that lies on one line.
  struct Scalar {
    let span: Span
    var isQuoted = false
    var hasEscapes = false
  }

  mutating func scanScalar(isInFlow: Bool) throws(Unsupported) -> Scalar {
    switch bytes[offset] {
    case "\"", "'":
      return try scanQuoted()
    case "?", ":", ",", "[", "]", "{", "}", "#", "&", "*", "!", "|", ">", "%", "@", "`", 0:
      throw Unsupported()
    // These may start a list's item, or start or end a document.
    case "-" where isSeparator(at: offset + 1) || bytes[offset + 1] == "-", "." where bytes[offset + 1] == ".":
      throw Unsupported()
    default:
      let start = offset
      offset = isInFlow ? try endOfPlainInFlow() : endOfPlainInBlock()
      while bytes[offset - 1] == " " { offset -= 1 }
      return Scalar(span: Span(start, offset))
    }
  }

  private func endsPlain(at end: Int) -> Bool {
    switch bytes[end] {
    case ":": isSeparator(at: end + 1)
    case "#": bytes[end - 1] == " "
    default: bytes[end] == "\n" || end == bytes.count
    }
  }

  private func endOfPlainInBlock() -> Int {
    var end = offset
    repeat {
      end = bytes.next(UInt8(ascii: ":"), UInt8(ascii: "#"), UInt8(ascii: "\n"), from: end + 1)
    } while !endsPlain(at: end)
    return end
  }

  private func endOfPlainInFlow() throws(Unsupported) -> Int {
    var end = offset + 1
    while !endsPlain(at: end) {
      switch bytes[end] {
      case ",", "[", "]", "{", "}": return end
      // Releases of libyaml differ on these.
      case ":", "?": throw Unsupported()
      default: end += 1
      }
    }
    return end
  }

  private mutating func scanQuoted() throws(Unsupported) -> Scalar {
    let start = offset
    let quote = bytes[start]
    let introducer = quote == "'" ? quote : UInt8(ascii: "\\")
    var hasEscapes = false
    offset += 1
    while true {
      offset = bytes.next(quote, introducer, UInt8(ascii: "\n"), from: offset)
      guard let escape = escape(at: offset, between: quote) else { break }
      hasEscapes = true
      offset = escape.end
    }
    guard bytes[offset] == quote else { throw Unsupported() }
    offset += 1
    return Scalar(span: Span(start, offset), isQuoted: true, hasEscapes: hasEscapes)
  }

  /// What stands at `start`, if it is one of the common escapes.
  private func escape(at start: Int, between quote: UInt8) -> (scalar: Unicode.Scalar, end: Int)? {
    let next = bytes[start + 1]
    guard quote == "\"" else { return bytes[start] == quote && next == quote ? ("'", start + 2) : nil }
    guard bytes[start] == "\\" else { return nil }
    switch next {
    case "\"", "\\", "/": return (Unicode.Scalar(next), start + 2)
    case "n": return ("\n", start + 2)
    case "r": return ("\r", start + 2)
    case "t": return ("\t", start + 2)
    case "u", "U":
      let end = start + (next == "u" ? 6 : 10)
      return bytes.hexNumber(from: start + 2, to: end).flatMap(Unicode.Scalar.init).map { ($0, end) }
    default: return nil
    }
  }

  func name(of scalar: Scalar) -> Name {
    scalar.isQuoted ? Name(text(of: scalar)) : bytes.name(from: scalar.span.start, to: scalar.span.end, under: nil)
  }

  func value(of scalar: Scalar) throws(Unsupported) -> Value {
    let text = text(of: scalar)
    guard let kind = scalar.isQuoted ? .string(text) : YAMLScalar.kind(ofPlain: text) else { throw Unsupported() }
    return Value(kind, scalar.span)
  }

  private func text(of scalar: Scalar) -> String {
    let span = scalar.span
    guard scalar.isQuoted else { return bytes.string(from: span.start, to: span.end) }
    guard scalar.hasEscapes else { return bytes.string(from: span.start + 1, to: span.end - 1) }
    let quote = bytes[span.start]
    var text: [UInt8] = []
    var next = span.start + 1
    while next < span.end - 1 {
      if let escape = escape(at: next, between: quote) {
        UTF8.encode(escape.scalar) { text.append($0) }
        next = escape.end
      } else {
        text.append(bytes[next])
        next += 1
      }
    }
    return text.text
  }

  /// A `|` or `|-` block whose first line isn't blank. It stops at the start of the first line that isn't part of it.
  mutating func literalBlock(inside outer: Int) throws(Unsupported) -> Value {
    let start = offset
    let keepsLineFeed = bytes[start + 1] != "-"
    offset += keepsLineFeed ? 2 : 3
    guard bytes[offset - 1] == "\n" else { throw Unsupported() }
    let indent = bytes.endOfSpaces(from: offset) - offset
    guard indent > max(outer, 0), !isSeparator(at: offset + indent) else { throw Unsupported() }
    var text: [UInt8] = []
    var contentLength = 0
    while offset < bytes.count {
      let content = min(bytes.endOfSpaces(from: offset), offset + indent)
      guard content == offset + indent || bytes[content] == "\n" else { break }
      let lineFeed = bytes.next(UInt8(ascii: "\n"), from: content)
      guard lineFeed < bytes.count else { throw Unsupported() }
      offset = lineFeed + 1
      bytes.append(from: content, to: offset, onto: &text)
      if content < lineFeed { contentLength = text.count }
    }
    return Value(.string(text[..<(keepsLineFeed ? contentLength : contentLength - 1)].text), Span(start, offset))
  }
}
