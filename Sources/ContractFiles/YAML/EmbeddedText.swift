import ContractBase

extension Source {
  /// A YAML string of this source as a source of its own, whose positions lead back to where each character is written.
  package func embedded(_ text: String, at span: Span) -> Source {
    let bytes = Array(text.utf8)
    guard span.end > span.start else { return Source(bytes: bytes, blaming: self[span]) }
    let table = Once<[Int32]>()
    return Source(path: path, bytes: bytes) { inner in
      let offsets = table.get { Self.align(bytes, with: self.bytes, in: span) }
      let start = Int(offsets[min(inner.start, bytes.count)])
      guard inner.end > inner.start, inner.end <= bytes.count else { return self[Span(start, start)] }
      let last = Int(offsets[inner.end - 1])
      let width =
        Self.isEscape(self.bytes[last], style: self.bytes[span.start]) ? Self.escapeLength(in: self.bytes, at: last) : 1
      return self[Span(start, min(max(start, last + width), span.end))]
    }
  }

  /// A tree of this source as JSON text, whose positions lead back to the innermost value that holds them.
  package func json(of tree: Value) -> Source {
    let bytes = tree.jsonBytes()
    let parsed = Once<Value?>()
    return Source(path: path, bytes: bytes) { span in
      var written = tree
      var printed = parsed.get { try? JSONParser.parse(Source(path: "", bytes: bytes)).root }
      while let children = printed?.children, case let index = children.partitionPoint({ $0.span.end > span.start }),
        index < children.count
      {
        if let member = written.members?[index], span.start < children[index].span.start {
          return self[span.start == printed?.span.start ? written.span : member.keySpan]
        }
        guard span.start >= children[index].span.start else { break }
        written = written.children[index]
        printed = children[index]
      }
      return self[written.span]
    }
  }

  /// For each byte of `text`, and for its end, the offset where it is written.
  ///
  /// Every style of scalar keeps the order of what isn't white space, so those bytes pair off, but for escapes.
  private static func align(_ text: [UInt8], with raw: [UInt8], in span: Span) -> [Int32] {
    let style = raw[span.start]
    var offset = span.start + (style == "\"" || style == "'" ? 1 : 0)
    if style == "|" || style == ">" { offset = raw[span.range].firstIndex(where: \.isLineBreak) ?? span.end }
    var offsets: [Int32] = []
    offsets.reserveCapacity(text.count + 1)
    while offsets.count < text.count {
      let byte = text[offsets.count]
      while !byte.isWhitespace, offset < span.end {
        if raw[offset].isWhitespace {
          offset += 1
        } else if style == "\"", let length = lengthOfEscapedBlank(in: raw, at: offset) {
          offset += length
        } else {
          break
        }
      }
      guard !byte.isWhitespace, offset < span.end else {
        offsets.append(Int32(min(offset, span.end - 1)))
        continue
      }
      let isEscape = isEscape(raw[offset], style: style)
      let width = isEscape ? escapeLength(in: raw, at: offset) : 1
      offsets.append(Int32(offset))
      while isEscape, offsets.count < text.count, text[offsets.count].isContinuation { offsets.append(Int32(offset)) }
      offset += width
    }
    offsets.append(Int32(min(offset, span.end)))
    return offsets
  }

  private static func isEscape(_ byte: UInt8, style: UInt8) -> Bool {
    (style == "\"" && byte == "\\") || (style == "'" && byte == "'")
  }

  /// Nil unless an escape for white space starts at `offset`.
  private static func lengthOfEscapedBlank(in raw: [UInt8], at offset: Int) -> Int? {
    guard raw[offset] == "\\", offset + 1 < raw.count else { return nil }
    let next = raw[offset + 1]
    let length = escapeLength(in: raw, at: offset)
    let code = UInt8(raw[offset + 2..<min(offset + length, raw.count)].text, radix: 16)
    return next.isWhitespace || next == "n" || next == "r" || next == "t" || code?.isWhitespace == true ? length : nil
  }

  private static func escapeLength(in raw: [UInt8], at offset: Int) -> Int {
    guard raw[offset] == "\\", offset + 3 < raw.count else { return 2 }
    let isPair = raw[offset + 2].hexValue == 0xD && (raw[offset + 3].hexValue ?? 0) >= 8
    return raw[offset + 1] == "x" ? 4 : raw[offset + 1] == "u" ? (isPair ? 12 : 6) : raw[offset + 1] == "U" ? 10 : 2
  }
}

extension Value {
  fileprivate var children: [Value] { items ?? members?.map(\.value) ?? [] }
}
