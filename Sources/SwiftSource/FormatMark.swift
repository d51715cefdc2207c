import ContractBase

/// A `%@`, `%1$d`, `%%` or the like, which `String(format:)` replaces.
package struct FormatMark {
  let text: ArraySlice<UInt8>

  var isPercentSign: Bool { text.last == UInt8(ascii: "%") }

  /// Whether it is as likely to be part of a URL, as in `a%20dog`.
  private var mayBeEscape: Bool { text.count > 2 && text.dropFirst().prefix(2).allSatisfy { $0.hexValue != nil } }

  static func first(in text: ArraySlice<UInt8>) -> FormatMark? {
    var rest = text
    while let percent = rest.firstIndex(of: UInt8(ascii: "%")) {
      rest = rest[(percent + 1)...].drop { $0.isDigit || "$.-+#*'lhqztjL".utf8.contains($0) }
      guard let letter = rest.first, "@%dDiuUxXoOfFeEgGcCsSpaA".utf8.contains(letter) else { continue }
      return FormatMark(text: text[percent...rest.startIndex])
    }
    return nil
  }

  /// Whether a text looks like a format, whatever is done with it.
  package static func appears(in text: ArraySlice<UInt8>) -> Bool {
    var rest = text
    while let mark = first(in: rest) {
      guard mark.mayBeEscape else { return true }
      rest = rest[mark.text.endIndex...]
    }
    return false
  }
}
