import ContractBase
import SwiftSource

/// Turns a mend into an edit of a Swift string. The edit is made in the string's value, and then spelled as its literal needs.
struct SwiftEditor {
  /// Those of each file that has been edited.
  private var strings: [Location: [SwiftString]] = [:]
  /// Each string's value, as a file of its own.
  private var values: [Location: Source] = [:]
  private let lines = LineBreaks()

  /// Nil if the edit would take out a hole, or doesn't lie in one literal.
  mutating func edit(for mend: Mend) -> TextEdit? {
    let value = values[mend.source.start] ?? Source(path: mend.source.path, bytes: mend.source.bytes)
    values[mend.source.start] = value
    let plain = Mend(
      action: mend.action, source: value, finding: mend.finding, notation: Mend.Notation(), isGuess: mend.isGuess)
    guard let edit = TextEditor.edit(for: plain, lines: lines),
      !Hole.appears(in: Array(value.bytes[edit.range]) + edit.text.utf8)
    else { return nil }
    func place(_ offset: Int) -> Location { mend.source[Span(offset, offset + 1)].resolved }
    let start = place(edit.range.lowerBound)
    let file = start.source
    guard file === mend.location.resolved.source, let string = string(at: start) else { return nil }
    // Up to where the next byte is written, so that a line's margin goes with its line break.
    let ends =
      edit.range.isEmpty
      ? [start.span.start]
      : [place(edit.range.upperBound), place(edit.range.upperBound - 1)].enumerated()
        .filter { $1.source === file }.map { $0 == 0 ? $1.span.start : $1.span.end }
    guard let end = ends.first(where: { $0 >= start.span.start && string.isText(start.span.start..<$0) }) else {
      return nil
    }
    return TextEdit(
      range: start.span.start..<end, text: string.spelling(of: Array(edit.text.utf8), in: file.bytes).text)
  }

  private mutating func string(at place: Location) -> SwiftString? {
    let file = place.source.start
    let all = strings[file] ?? SwiftTokens(place.source).strings
    strings[file] = all
    let index = all.partitionPoint { $0.span.end > place.span.start }
    return index < all.count ? all[index] : nil
  }
}
