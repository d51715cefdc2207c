import ContractBase

/// Tells whether anything but replies depends on a piece of Swift text.
package final class SwiftUses {
  /// What else depends on it.
  package enum Dependent {
    case app
    case rawValue
    /// Code that uses the constant of this name, or may.
    case code(Name, at: Location)
    /// The way from the reply to the text couldn't be retraced.
    case unknown
  }

  /// A constant that goes into replies, and the names by which it does.
  private struct Piece {
    let constant: SwiftConstants.Constant
    var references: [Location] = []

    var value: Location { constant.value.location }
  }

  private let code: SwiftCode
  private let filesByPath: [String: SwiftFile]
  /// Both by their file, in its order.
  private var replies: [Location: [SwiftLiteral]] = [:]
  private let pieces: [Location: [Piece]]
  private let mentions: SwiftMentions
  private var verdicts: [Location: Dependent?] = [:]

  /// `starts` has, by path, the offset of each string that is a reply.
  package init(in code: SwiftCode, ofRepliesAt starts: [String: Set<Int>]) {
    self.code = code
    filesByPath = Dictionary(code.files.map { ($0.path, $0) }) { first, _ in first }
    var byValue: [Location: Piece] = [:]
    for file in code.files {
      guard let offsets = starts[file.path] else { continue }
      for reply in SwiftLiterals(in: file, constants: code.constants).literals
      where offsets.contains(reply.location.span.start) {
        replies[reply.location.source.start, default: []].append(reply)
        let expansion = SwiftExpansion.tracing(reply.expression, of: file, constants: code.constants)
        for (place, constant) in expansion.trace.references {
          byValue[constant.value.location, default: Piece(constant: constant)].references.append(place)
        }
      }
    }
    let all = byValue.values.sorted { $0.value.span.start < $1.value.span.start }
    pieces = Dictionary(grouping: all, by: \.value.source.start)
    mentions = SwiftMentions(
      of: Set(all.map(\.constant.name)), constants: code.constants, but: all.flatMap(\.references))
  }

  /// Nil if the text at this offset is only ever a reply, or part of one.
  package func dependent(onTextAt offset: Int, in path: String) -> Dependent? {
    guard let file = filesByPath[path] else { return .unknown }
    return dependent(on: file.syntax.tokens.source[byteAt: offset])
  }

  private func dependent(on place: Location) -> Dependent? {
    func enclosing<Item>(_ items: [Location: [Item]], at location: (Item) -> Location) -> Item? {
      let (items, offset) = (items[place.source.start] ?? [], place.span.start)
      let last = items[..<items.partitionPoint { location($0).span.start > offset }].last
      return last.flatMap { location($0).span.range.contains(offset) ? $0 : nil }
    }
    if let piece = enclosing(pieces, at: \.value) { return dependent(on: piece) }
    guard let reply = enclosing(replies, at: \.location) else { return .unknown }
    let tokens = reply.file.syntax.tokens
    let start = tokens.tokens.partitionPoint { $0.span.start >= reply.location.span.start }
    if tokens.has("=", at: start - 1), tokens.has("case", asNameAt: start - 3) { return .rawValue }
    if case .operation = reply.annotation?.order { return nil }
    return code.isTest(reply.file) ? nil : .app
  }

  private func dependent(on piece: Piece) -> Dependent? {
    if let known = verdicts[piece.value] { return known }
    let constant = piece.constant
    guard !constant.binding.declaration.isCase else { return .rawValue }
    guard code.isTest(constant.file) else { return .app }
    // This ends the search, should a constant go into itself.
    verdicts[piece.value] = .unknown
    var verdict = mentions.first(of: constant).map { Dependent.code(constant.name, at: $0) }
    // A constant changes whatever it goes into.
    for reference in piece.references where verdict == nil { verdict = dependent(on: reference) }
    verdicts[piece.value] = .some(verdict)
    return verdict
  }
}
