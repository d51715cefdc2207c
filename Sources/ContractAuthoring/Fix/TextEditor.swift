import ContractBase
import ContractFiles
import ContractReplies

/// Replaces a range of a file's text.
struct TextEdit {
  let range: Range<Int>
  let text: String
}

/// Turns a mend into an edit of the user's own text, in the style of what is around it.
struct TextEditor {
  private let mend: Mend
  private let file: Source
  private let bytes: [UInt8]
  private let lines: LineBreaks

  /// Nil when the faulty text isn't written as such, as when a placeholder or a substitution stands for it.
  static func edit(for mend: Mend, lines: LineBreaks) -> TextEdit? {
    let file = mend.location.resolved.source
    let editor = TextEditor(mend: mend, file: file, bytes: file.bytes, lines: lines)
    switch mend.action {
    case .add(let key, let value, let object): return editor.add(key, value, to: object)
    case .drop(let member, let object): return editor.drop(member, from: object)
    case .replace(let old, let new): return editor.replace(old, with: new)
    case .removeComma(let span): return editor.range(of: span).map { TextEdit(range: $0, text: "") }
    case .rename(let member, let key):
      return editor.range(of: member.keySpan).map { TextEdit(range: $0, text: editor.key(key, like: member)) }
    }
  }

  // MARK: Reading

  /// Where a span is written in this file.
  private func range(of span: Span) -> Range<Int>? {
    let place = mend.source[span].resolved
    // What a placeholder stands for is blamed on the whole of it.
    guard place.source === file, !Template.mayAppear(in: Array(bytes[place.span.start...].prefix(3))) else {
      return nil
    }
    // Text from a YAML string may be escaped; any other must be just what was checked.
    return quoting != nil || place.bytes.first == mend.source[span].bytes.first ? place.span.range : nil
  }

  /// The offset of an object's last byte, which for JSON may lie after a substitution.
  private func closingOffset(of object: Value) -> Int? {
    range(of: Span(object.span.end - 1, object.span.end))?.lowerBound
  }

  /// The members that are written in the object itself, rather than merged into it, with their keys' offsets.
  private func ownMembers(of object: Value) -> [(member: Value.Member, start: Int)] {
    (object.members ?? []).filter { object.span.range.contains($0.keySpan.start) }
      .compactMap { member in range(of: member.keySpan).map { (member, $0.lowerBound) } }
  }

  private func isFlow(_ value: Value) -> Bool {
    mend.source[value.span].bytes.first.map { $0 == "{" || $0 == "[" } ?? true
  }
  private func lineStart(of offset: Int) -> Int { lines.last(before: offset, in: file).map { $0 + 1 } ?? 0 }
  private func lineEnd(of offset: Int) -> Int { lines.first(from: offset, in: file) ?? bytes.count }
  private func contentEnd(before offset: Int) -> Int {
    bytes[..<offset].lastIndex { !$0.isWhitespace }.map { $0 + 1 } ?? 0
  }
  private var quoting: Mend.Notation.Quoting? { mend.notation.quoting }
  private var isQuoted: Bool { quoting != nil && quoting != .block }

  /// The white space before `offset`, if nothing else is on its line.
  private func indentation(at offset: Int) -> String? {
    let start = bytes[..<offset].lastIndex { !$0.isBlank }.map { $0 + 1 } ?? 0
    return !isQuoted && (start == 0 || bytes[start - 1].isLineBreak) ? bytes[start..<offset].text : nil
  }

  private func newline(near offset: Int) -> String {
    guard
      let end = lines.last(before: offset, in: file) ?? lines.first(from: offset, in: file)
    else { return "\n" }
    return bytes.has("\r\n".utf8, at: end - 1) || bytes.has("\r\n".utf8, at: end)
      ? "\r\n" : bytes[end] == "\r" ? "\r" : "\n"
  }

  // MARK: Writing

  /// Text as it must be written inside the YAML string that holds the body.
  private func escaped(_ text: String) -> String {
    if quoting == .double { return String(Value(text).json.dropFirst().dropLast()) }
    return quoting == .single ? text.utf8.flatMap { $0 == "'" ? [$0, $0] : [$0] }.text : text
  }

  private func isDoubleQuoted(_ span: Span?) -> Bool {
    mend.notation.isJSON || span.map { mend.source[$0].bytes.first == UInt8(ascii: "\"") } == true
  }

  private func key(_ key: Name, like sibling: Value.Member?) -> String {
    escaped(isDoubleQuoted(sibling?.keySpan) ? Value(key.description).json : Value(key.description).flowYAML)
  }

  private func text(_ value: Value, asJSON: Bool, indentation: String?, near offset: Int) -> String {
    guard asJSON else { return escaped(value.flowYAML) }
    guard let indentation, mend.notation.isJSON, value.members != nil || value.items != nil else {
      return escaped(value.json)
    }
    let unit = lines.firstStarts(9, in: file).lazy.map { bytes[$0...].prefix(while: \.isBlank) }.first { !$0.isEmpty }
    return value.jsonBytes(indent: unit?.text ?? "  ").split(separator: UInt8(ascii: "\n")).map(\.text).joined(
      separator: newline(near: offset) + indentation)
  }

  /// A key goes in ahead of another, so that no existing line needs a comma.
  private func add(_ name: Name, _ value: Value, to object: Value) -> TextEdit? {
    guard let start = range(of: Span(object.span.start, object.span.start + 1))?.lowerBound else { return nil }
    let own = ownMembers(of: object)
    let next = name == .typename ? own.first : own.last
    let offset = next?.start ?? (isFlow(object) ? start + 1 : start)
    let indentation =
      isFlow(object) ? indentation(at: offset) : String(repeating: " ", count: offset - lineStart(of: offset))
    let entry =
      key(name, like: next?.member) + ": "
      + text(value, asJSON: isDoubleQuoted(next?.member.keySpan), indentation: indentation, near: offset)
    let comma = isFlow(object) && object.members?.isEmpty == false ? "," : ""
    guard isFlow(object) || !isQuoted else { return nil }
    return TextEdit(
      range: offset..<offset,
      text: entry + comma + (indentation.map { newline(near: offset) + $0 } ?? (comma.isEmpty ? "" : " ")))
  }

  private func replace(_ old: Value, with new: Value) -> TextEdit? {
    guard let range = range(of: old.span), !Template.mayAppear(in: Array(bytes[range])) else { return nil }
    // A YAML tag would go on deciding the value's type.
    let previousWord = bytes[lineStart(of: range.lowerBound)..<range.lowerBound].suffix(40).split(
      whereSeparator: \.isBlank
    ).last
    guard previousWord?.starts(with: "!!".utf8) != true else { return nil }
    let isCollection = old.members != nil || old.items != nil
    guard !isCollection || !isFlow(old) || closingOffset(of: old) == range.upperBound - 1 else { return nil }
    let text = text(
      new, asJSON: isDoubleQuoted(old.span),
      indentation: isQuoted ? nil : bytes[lineStart(of: range.lowerBound)...].prefix(while: \.isBlank).text,
      near: range.lowerBound)
    let end = max(range.lowerBound, contentEnd(before: range.upperBound))
    // A block collection starts on a line of its own, and an empty value straight after its colon.
    let colon = contentEnd(before: range.lowerBound)
    if range.isEmpty || (isCollection && !isFlow(old) && bytes.has([UInt8(ascii: ":")], at: colon - 1)) {
      return TextEdit(range: colon..<end, text: " " + text)
    }
    return TextEdit(range: range.lowerBound..<end, text: text)
  }

  private func drop(_ member: Value.Member, from object: Value) -> TextEdit? {
    guard let start = range(of: member.keySpan)?.lowerBound, object.span.range.contains(member.keySpan.start) else {
      return nil
    }
    let next = object.members?.lazy.filter {
      $0.keySpan.start > member.keySpan.start && $0.keySpan.start < object.span.end
    }.first
    let nextStart = next.flatMap { range(of: $0.keySpan)?.lowerBound }
    guard isFlow(object) else {
      return dropLines(of: member, at: start, next: nextStart, isAlone: object.members?.count == 1)
    }
    if !mend.notation.isJSON, let end = range(of: member.value.span)?.upperBound, end > start,
      let limit = nextStart ?? closingOffset(of: object), limit >= end,
      bytes[end..<limit].contains(UInt8(ascii: "#"))
        || bytes[lineStart(of: max(contentEnd(before: start) - 1, 0))..<start].contains(UInt8(ascii: "#"))
    {
      // The comments around it stay, and YAML doesn't mind a comma after the last key.
      let comma = bytes[end..<limit].firstIndex { !$0.isBlank }.flatMap { bytes[$0] == "," ? $0 + 1 : nil }
      let stop = comma ?? end
      let last = lineEnd(of: stop)
      guard indentation(at: start) != nil, bytes[stop..<last].allSatisfy(\.isBlank) else {
        return TextEdit(range: start..<stop, text: "")
      }
      return TextEdit(range: lineStart(of: start)..<last + newline(near: start).utf8.count, text: "")
    }
    if next != nil { return nextStart.map { TextEdit(range: start..<$0, text: "") } }
    guard let close = closingOffset(of: object), close > start else { return nil }
    let previous = contentEnd(before: start)
    if bytes[previous - 1] == "{" { return TextEdit(range: previous..<close, text: "") }
    return TextEdit(range: (bytes[previous - 1] == "," ? previous - 1 : start)..<contentEnd(before: close), text: "")
  }

  private func dropLines(of member: Value.Member, at start: Int, next: Int?, isAlone: Bool) -> TextEdit? {
    guard !isQuoted else { return nil }
    // An alias's span is its anchor's, so then the value ends with the key's line.
    let valueEnd = member.value.span.start >= member.keySpan.end ? range(of: member.value.span)?.upperBound : nil
    let end = contentEnd(
      before: valueEnd ?? bytes[start..<lineEnd(of: start)].firstIndex(of: UInt8(ascii: "#")) ?? lineEnd(of: start))
    if isAlone { return TextEdit(range: start..<end, text: "{}") }
    if let comment = bytes[end..<lineEnd(of: end)].firstIndex(of: UInt8(ascii: "#")) {
      return TextEdit(range: start..<comment, text: "")
    }
    if let next, bytes[end..<next].allSatisfy(\.isWhitespace), indentation(at: start) == nil {
      return TextEdit(range: start..<next, text: "")
    }
    guard indentation(at: start) != nil else { return TextEdit(range: start..<end, text: "") }
    return TextEdit(
      range: lineStart(of: start)..<min(lineEnd(of: end) + newline(near: start).utf8.count, bytes.count), text: "")
  }
}
