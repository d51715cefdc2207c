import ContractBase

/// Splits GraphQL text into tokens (specification, section 2.1), one at a time and without allocating.
struct Lexer {
  enum Token: UInt8 {
    case end, name, number, string, blockString, spread
    case bang = 0x21
    case dollar = 0x24
    case ampersand = 0x26
    case openParen = 0x28
    case closeParen = 0x29
    case colon = 0x3A
    case equals = 0x3D
    case at = 0x40
    case openBracket = 0x5B
    case closeBracket = 0x5D
    case openBrace = 0x7B
    case pipe = 0x7C
    case closeBrace = 0x7D
  }

  let source: Source
  let bytes: ByteView
  private(set) var token = Token.end
  private(set) var start = 0
  private(set) var end = 0
  /// Where the token before this one ended.
  private(set) var previousEnd = 0
  /// The token's text, when it is a name.
  private(set) var name = Name.null

  init(source: Source, bytes: ByteView, from offset: Int) {
    self.source = source
    self.bytes = bytes
    end = offset
  }

  var span: Span { Span(start, end) }

  mutating func advance() throws {
    previousEnd = end
    start = endOfIgnored(from: end)
    let byte = bytes[start]
    if byte.startsName {
      end = bytes.endOfName(from: start &+ 1)
      token = .name
      name = bytes.name(from: start, to: end, lifetime: source.nameLifetime)
    } else if byte == 0x22 {
      try scanString()
    } else if byte > 0x20, let punctuator = Token(rawValue: byte) {
      (token, end) = (punctuator, start &+ 1)
    } else {
      try scanOther(byte)
    }
  }

  private func endOfIgnored(from start: Int) -> Int {
    var offset = start
    while true {
      offset = bytes.endOfWhitespace(from: offset)
      let byte = bytes[offset]
      if byte == 0x2C {
        offset &+= 1
      } else if byte == 0x23 {
        offset = bytes.endOfLine(from: offset)
      } else if byte == 0xEF, bytes[offset + 1] == 0xBB, bytes[offset + 2] == 0xBF {
        offset &+= 3
      } else {
        return offset
      }
    }
  }

  private mutating func scanOther(_ byte: UInt8) throws {
    if start >= bytes.count {
      (token, end) = (.end, start)
    } else if byte.isDigit || byte == "-" {
      let (stop, isValid) = bytes.number(at: start)
      guard isValid else { throw fault("this number is malformed at \(bytes.character(at: stop))", at: stop) }
      (token, end) = (.number, stop)
    } else if byte == ".", bytes[start + 1] == ".", bytes[start + 2] == "." {
      (token, end) = (.spread, start + 3)
    } else {
      let hint = byte == "'" ? "; strings take double quotes" : byte == "/" ? "; comments start with #" : ""
      throw fault("\(bytes.character(at: start)) has no meaning in GraphQL\(hint)", at: start)
    }
  }

  private func hasTripleQuote(at offset: Int) -> Bool {
    bytes[offset] == 0x22 && bytes[offset &+ 1] == 0x22 && bytes[offset &+ 2] == 0x22
  }

  private mutating func scanString() throws {
    if hasTripleQuote(at: start) { return try scanBlockString() }
    var offset = start + 1
    while true {
      offset = bytes.endOfPlainText(from: offset)
      if bytes[offset] == "\"" { break }
      if offset >= bytes.count || bytes[offset].isLineBreak {
        throw fault("this string has no closing quote", at: offset)
      }
      if bytes[offset] == "\\" {
        guard let escape = bytes.escape(at: offset, isGraphQL: true) else {
          throw fault("this escape isn't valid", at: offset)
        }
        offset = escape.end
      } else {
        offset += 1
      }
    }
    (token, end) = (.string, offset + 1)
  }

  private mutating func scanBlockString() throws {
    var offset = start + 3
    while true {
      offset = bytes.endOfPlainText(from: offset)
      if offset >= bytes.count {
        throw fault("a block string has no closing \"\"\"", at: offset).noting(
          "it starts here", at: source[Span(start, start + 3)])
      }
      if hasTripleQuote(at: offset) { break }
      offset &+= bytes[offset] == 0x5C && hasTripleQuote(at: offset + 1) ? 4 : 1
    }
    (token, end) = (.blockString, offset + 3)
  }

  func fault(_ message: String, at offset: Int) -> Finding {
    Finding(.syntaxError, message, at: source[byteAt: offset])
  }
}
