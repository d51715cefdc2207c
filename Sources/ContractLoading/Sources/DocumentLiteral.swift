import ContractBase
import ContractCore
import GraphQLSyntax
import SwiftSource

/// Tells a Swift string that holds GraphQL from prose that starts like it, and parses it.
enum DocumentLiteral {
  enum Outcome {
    case document(OperationText)
    /// GraphQL that couldn't be parsed.
    case unread(Finding)
  }

  /// How a text starts.
  enum Opening {
    case keyword
    /// A brace and a name, as a query with no keyword has.
    case brace
    /// Nothing but white space, comments and holes.
    case nothing
  }

  /// Nil if no document starts that way.
  static func opening(of text: [UInt8]) -> Opening? {
    var rest = significant(text[...]) { $0.isHole }
    func take(_ isWanted: (UInt8) -> Bool) -> ArraySlice<UInt8> {
      let taken = rest.prefix(while: isWanted)
      rest = significant(rest[taken.endIndex...]) { _ in false }
      return taken
    }
    func takeName() -> ArraySlice<UInt8> { take { $0.continuesName || $0.isHole || $0 == "-" } }
    guard !rest.isEmpty else { return .nothing }
    if rest.first == UInt8(ascii: "\"") { return openingAfterDescription(rest) }
    if take({ $0 == "{" }).count == 1 {
      return rest.first.map { $0.startsName || $0.isHole || $0 == "." } == true ? .brace : nil
    }
    let isAfterHole = text.first { !$0.isWhitespace }?.isHole == true
    let keyword = take(\.continuesName).text
    let name = takeName()
    if keyword == "fragment" {
      if !name.isEmpty, rest.first == UInt8(ascii: "(") {
        return rest.dropFirst().first { !$0.isWhitespace } == UInt8(ascii: "$") && text.contains("{") ? .keyword : nil
      }
      guard !name.isEmpty, takeName().text == "on", !takeName().isEmpty else { return nil }
    } else if OperationKind(rawValue: keyword) == nil,
      !(isAfterHole && name.isEmpty && keyword.utf8.first?.isUppercase == true && text.count { $0 == "{" } > 1)
    {
      return nil
    }
    _ = take(\.isHole)
    if !take({ $0 == "(" }).isEmpty {
      return rest.first.map { $0 == "$" || $0.isHole || $0 == "\"" } == true || text.contains("{") ? .keyword : nil
    }
    if rest.isEmpty { return name.first?.isUppercase == true && text.contains(where: \.isHole) ? .keyword : nil }
    return rest.first.map { $0 == "{" || $0 == "@" } == true ? .keyword : nil
  }

  private static func openingAfterDescription(_ text: ArraySlice<UInt8>) -> Opening? {
    let bytes = Array(text)
    let quotes = Array((bytes.starts(with: "\"\"\"".utf8) ? "\"\"\"" : "\"").utf8)
    guard var end = bytes.offset(of: quotes, from: quotes.count) else { return nil }
    while bytes[end - 1] == "\\", let next = bytes.offset(of: quotes, from: end + 1) { end = next }
    let rest = significant(bytes[(end + quotes.count)...]) { _ in false }
    return rest.first?.isLetter == true && opening(of: Array(rest)) == .keyword ? .keyword : nil
  }

  private static func significant(_ text: ArraySlice<UInt8>, skipping isSkipped: (UInt8) -> Bool) -> ArraySlice<UInt8> {
    var rest = text.drop { $0.isWhitespace || isSkipped($0) }
    while rest.first == UInt8(ascii: "#") {
      rest = rest.drop { !$0.isLineBreak }.drop { $0.isWhitespace || isSkipped($0) }
    }
    return rest
  }

  /// Nil if it is no document after all. With `isKnown`, the same code also makes texts that are documents.
  static func read(_ source: Source, of literal: SwiftLiteral, in kind: SourceKind, isKnown: Bool = false) -> Outcome? {
    let opening = opening(of: source.bytes)
    let isNested = source.bytes.count { $0 == "{" } > 1
    guard opening != .nothing, opening != nil || (literal.isCalledQuery && isNested) else { return nil }
    var holes = GraphQLHoles(source)
    let document: Document
    do { document = try Parser.parse(holes.fill()) } catch {
      if isKnown, !kind.isTest, !source.bytes.contains(where: \.isHole) { return .unread(Finding(error)) }
      let hasArguments = source.bytes.drop { !$0.continuesName }.drop(while: \.continuesName).first == UInt8(ascii: "(")
      guard opening == .keyword || (isNested && (literal.isCalledQuery || hasArguments)) else { return nil }
      return fault(Finding(error), in: source, of: literal, in: kind, isCertain: opening == .keyword).map(
        Outcome.unread)
    }
    var text = OperationText(document, in: kind)
    text.hidingDefinitions = holes.hidingDefinitions
    text.hidingVariables = holes.hidingVariables
    guard let operation = document.operations.first else { return opening == nil ? nil : .document(text) }
    if opening == .brace, operation.readsAsProse, !literal.isCalledQuery { return nil }
    let isBuilt = opening == .keyword && operation.name == nil && source.bytes.contains(where: \.isHole)
    text.mayBeProse = (operation.readsAsProse && !isBuilt) || (opening == .brace && !literal.isCalledQuery)
    return .document(text)
  }

  /// What to say of a text that starts as a document and doesn't parse. Only one that is plainly whole is an error.
  private static func fault(
    _ cause: Finding, in source: Source, of literal: SwiftLiteral, in kind: SourceKind, isCertain: Bool
  ) -> Finding? {
    let bytes = source.bytes
    let opened = bytes.count { $0 == "{" }
    let isBalanced = opened > 0 && opened == bytes.count { $0 == "}" }
    let isClosed = bytes.last { !$0.isWhitespace && !$0.isHole } == UInt8(ascii: "}")
    // Tests look for pieces of a request, and messages have placeholders in braces.
    if kind.isTest, !isBalanced { return nil }
    if opened < 2, !isClosed, !literal.mayBeUnfinished, !bytes.contains("$"), !bytes.contains("{ "),
      !bytes.contains("{\n")
    {
      return nil
    }
    let place = cause.location?.resolved
    let holes = bytes.indices.filter { bytes[$0].isHole }.map { source[Span($0, $0 + 1)].resolved }
    if let hole = holes.last(where: { $0.source === place?.source && $0.span.start <= place?.span.start ?? 0 })
      ?? holes.first
    {
      return Finding.unread(hole, "this document can't be read, and wasn't checked").noting(
        "without it, \(cause.message)", at: place)
    }
    if isCertain, isClosed, !kind.isTest, !literal.mayBeUnfinished, isBalanced || literal.label != nil,
      opened > 1 || bytes.contains("{ ") || bytes.contains("{\n")
    {
      return cause
    }
    return Finding(
      .unreadSource, "this starts as GraphQL, but isn't a whole document, so it wasn't checked: \(cause.message)",
      at: place)
  }
}

extension OperationDefinition {
  /// As "query failed {code}" does.
  fileprivate var readsAsProse: Bool {
    isFlat && name?.utf8.first?.isUppercase != true
      && extent.source[selectionSet.span].bytes.dropFirst().first?.isWhitespace == false
  }
}
