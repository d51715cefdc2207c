import ContractBase

/// Finds the comments and the literals of a Swift file. All that lies between them is code, which it doesn't read.
struct SwiftLexer {
  enum Element {
    case comment(Span)
    case string(SwiftString)
    /// A regular expression or a name in backticks. Either may hold quotes that start no string.
    case quoted(Span)

    var span: Span {
      switch self {
      case .comment(let span), .quoted(let span): span
      case .string(let string): string.span
      }
    }
  }

  private let source: Source
  private let bytes: [UInt8]
  /// Where the last element ended.
  private var offset: Int
  private let limit: Int

  init(_ source: Source, in range: Range<Int>? = nil) {
    self.source = source
    bytes = source.bytes
    offset = range?.lowerBound ?? 0
    limit = range?.upperBound ?? bytes.count
  }

  mutating func next() throws -> Element? {
    var start = bytes.offset(of: "\"", "/", or: "`", from: offset)
    while start < limit {
      if let element = try element(at: start, after: offset, depth: 0) {
        offset = element.span.end
        return element
      }
      start = bytes.offset(of: "\"", "/", or: "`", from: start + 1)
    }
    offset = limit
    return nil
  }

  private subscript(offset: Int) -> UInt8 { offset < bytes.count ? bytes[offset] : 0 }
  private func endOfLine(from start: Int) -> Int { bytes.offset(of: "\n", "\r", or: "\n", from: start) }

  private func hasHashes(_ count: Int, at start: Int) -> Bool {
    count == 0 || (start..<start + count).allSatisfy { self[$0] == "#" }
  }

  /// The element whose quote, slash or backtick is at `start`. Nothing before `floor` belongs to it.
  private func element(at start: Int, after floor: Int, depth: Int) throws -> Element? {
    var opening = start
    while opening > floor, bytes[opening - 1] == "#" { opening -= 1 }
    switch bytes[start] {
    case "\"":
      return .string(try string(at: start, hashes: start - opening, depth: depth))
    case "`":
      let end = bytes.offset(of: "`", "\n", or: "\r", from: start + 1)
      return self[end] == "`" ? .quoted(Span(start, end + 1)) : nil
    case "/" where opening < start:
      return .quoted(Span(opening, try endOfRegex(at: start, hashes: start - opening)))
    case "/" where self[start + 1] == "/":
      return .comment(Span(start, endOfLine(from: start)))
    case "/" where self[start + 1] == "*":
      return .comment(Span(start, try endOfBlockComment(at: start)))
    case "/":
      return endOfBareRegex(at: start).map { .quoted(Span(start, $0)) }
    default:
      return nil
    }
  }

  // MARK: Comments and regular expressions

  private func endOfBlockComment(at start: Int) throws -> Int {
    var depth = 0
    var offset = start
    repeat {
      offset = bytes.offset(of: "/", "*", or: "*", from: offset)
      guard offset < bytes.count else { throw fault("this comment never ends", at: start) }
      let step = bytes[offset] == "/" ? (self[offset + 1] == "*" ? 1 : 0) : (self[offset + 1] == "/" ? -1 : 0)
      depth += step
      offset += step == 0 ? 1 : 2
    } while depth > 0
    return offset
  }

  private func endOfRegex(at start: Int, hashes: Int) throws -> Int {
    var offset = start + 1
    while true {
      offset = bytes.offset(of: "/", "\\", or: "/", from: offset)
      guard offset < bytes.count else { throw fault("this regular expression never ends", at: start) }
      if bytes[offset] == "/", hasHashes(hashes, at: offset + 1) { return offset + 1 + hashes }
      offset += bytes[offset] == "\\" ? 2 : 1
    }
  }

  /// A slash starts a regular expression where a prefix operator could stand, if another on its line can end it.
  private func endOfBareRegex(at start: Int) -> Int? {
    guard start == 0 || bytes[start - 1].isWhitespace || "([{,;:=".utf8.contains(bytes[start - 1]),
      !self[start + 1].isWhitespace, self[start + 1] != ")", !bytes.has("= ".utf8, at: start + 1)
    else { return nil }
    // No expression is this long, and a line of nothing but slashes mustn't be read once for each.
    let line = bytes[start...].prefix(1000).prefix { !$0.isLineBreak }
    var close = start + 1
    while close < line.endIndex, bytes[close] != "/" { close += bytes[close] == "\\" ? 2 : 1 }
    guard close < line.endIndex, self[close + 1] != "/", self[close + 1] != "*" else { return nil }
    // A path such as `/Action.tap` is a prefix operator too, and the next slash may then be inside a string.
    func isBalanced(_ text: ArraySlice<UInt8>) -> Bool { text.count { $0 == "\"" } % 2 == 0 }
    return isBalanced(line[close...]) || isBalanced(line[..<close]) ? close + 1 : nil
  }

  // MARK: Strings

  private func string(at quote: Int, hashes: Int, depth: Int) throws -> SwiftString {
    guard depth < Limits.nesting else { throw fault("strings are nested more than \(Limits.nesting) deep", at: quote) }
    var string = SwiftString(hashes: hashes)
    var offset = quote + 1
    if self[quote + 1] == "\"", self[quote + 2] == "\"" {
      var end = quote + 3
      while self[end].isBlank { end += 1 }
      string.isMultiline = self[end].isLineBreak
      if string.isMultiline { offset = end }
    }
    let start = offset
    let quotes = string.isMultiline ? 3 : 1
    while true {
      offset = bytes.offset(of: "\"", "\\", or: string.isMultiline ? "\"" : "\n", from: offset)
      guard offset < bytes.count, bytes[offset] != "\n" else { throw fault("this string never ends", at: quote) }
      if bytes[offset] == "\\", hasHashes(hashes, at: offset + 1) {
        offset = try passEscape(at: offset, in: &string, depth: depth)
      } else if bytes[offset] == "\"", quotes == 1 || (self[offset + 1] == "\"" && self[offset + 2] == "\""),
        hasHashes(hashes, at: offset + quotes)
      {
        string.content = Span(start, offset)
        string.span = Span(quote - hashes, offset + quotes + hashes)
        return string
      } else {
        offset += 1
      }
    }
  }

  private func passEscape(at start: Int, in string: inout SwiftString, depth: Int) throws -> Int {
    let letter = start + 1 + string.hashes
    guard self[letter] == "(" else {
      guard let escape = string.escape(at: start, in: bytes) else { throw fault("this escape isn't valid", at: start) }
      return escape.end
    }
    var open = 0
    var floor = letter
    var offset = letter
    repeat {
      guard offset < bytes.count, string.isMultiline || bytes[offset] != "\n" else {
        throw fault("this interpolation never ends", at: start)
      }
      if bytes[offset] != "#", let element = try element(at: offset, after: floor, depth: depth + 1) {
        floor = element.span.end
        offset = floor
      } else {
        open += bytes[offset] == "(" ? 1 : bytes[offset] == ")" ? -1 : 0
        offset += 1
      }
    } while open > 0
    string.interpolations.append(Span(start, offset))
    return offset
  }

  private func fault(_ message: String, at offset: Int) -> Finding {
    Finding(.unreadSource, "\(message), so the rest of this file wasn't read", at: source[Span(offset, offset + 1)])
  }
}
