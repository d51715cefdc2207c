import ContractBase
import SwiftSource

/// A type that some code may decode a reply as.
struct Mention: Sendable {
  enum Form: Sendable {
    /// `Reply.self`
    case metatype
    /// The type of a variable or of a function's result, or a generic argument.
    case annotation
  }

  let written: WrittenType
  let form: Form
}

extension FileSyntax {
  /// Those that are written among some tokens, each followed by the types that it is made of.
  func mentions(in range: Range<Int>, of file: Int) -> [Mention] {
    var mentions: [Mention] = []
    var position = range.lowerBound
    while position < range.upperBound {
      let start = position
      position += 1
      guard tokens.name(at: start)?.startsWithCapital == true || tokens.has("[", at: start),
        !tokens.has(".", at: start - 1),
        let found = tokens.type(at: start)
      else { continue }
      position = max(position, found.next)
      let isMetatype = tokens.has(".", at: found.next) && tokens.has("self", asNameAt: found.next + 1)
      let isWhole = isMetatype || (introducesType(at: start - 1) && !tokens.has(anyOf: "(.", at: found.next))
      var pending = isWhole ? [found.type] : found.type.name == nil ? [] : found.type.parts
      while let type = pending.popLast() {
        let written = WrittenType(type: type, site: Site(file: file, position: start))
        mentions.append(Mention(written: written, form: isMetatype ? .metatype : .annotation))
        pending += type.parts
      }
    }
    return mentions
  }

  /// The colon of a variable, an arrow, `as`, or the sign of a type alias.
  private func introducesType(at position: Int) -> Bool {
    if tokens.has(":", at: position) { return ["let", "var"].contains(tokens.text(at: position - 2)) }
    if tokens.has("=", at: position) { return tokens.has("typealias", asNameAt: position - 2) }
    return ["->", "as"].contains(tokens.text(at: position))
  }
}
