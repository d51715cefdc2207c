import ContractBase
import SwiftSource

/// What the body of a type or an extension declares, as far as decoding depends on it.
struct DeclaredMembers {
  /// One that is stored in each value.
  struct Property {
    let name: Name
    let position: Int
    var type = SwiftType.other
    /// Where a `?` would make it optional, if its type is written.
    var typeEnd: Location?
    /// A `let` that has its value already is never decoded.
    var isConstant = false
    /// Whether a property wrapper, a macro or `#if` has a say in it.
    var isUncertain = false
  }

  struct Case {
    let name: Name
    /// Its string, or else its name.
    let rawValue: String
  }

  private(set) var properties: [Property] = []
  private(set) var cases: [Case] = []
  /// Each `init(from:)` that takes a `Decoder`.
  private(set) var decoders: [Statement] = []
  /// Whether it has an `init(rawValue:)`, or the `stringValue` of a key.
  private(set) var hasOwnRawValues = false
  /// Whether it may have other cases or members than those that were read.
  private(set) var isOpen = false
  private let tokens: SwiftTokens

  init(of type: TypeDeclaration, in syntax: FileSyntax) {
    tokens = syntax.tokens
    for statement in syntax.statements(in: type.body) {
      switch statement.keyword {
      case "let", "var": readProperties(statement)
      case "case": readCases(statement)
      case "init": readInitializer(statement)
      case "#warning", "#error", "#sourceLocation": break
      default: isOpen = isOpen || statement.keyword.hasPrefix("#")
      }
    }
  }

  private mutating func readProperties(_ statement: Statement) {
    guard !["static", "class", "lazy"].contains(where: { tokens.has(modifier: $0, in: statement) }) else { return }
    if tokens.has("stringValue", asNameAt: statement.head + 1) { hasOwnRawValues = true }
    // The commas of generic arguments part nothing.
    let starts = tokens.outermost(in: statement.rest).filter { position in
      position == statement.head + 1
        || (tokens.has(",", at: position - 1) && tokens.name(at: position)?.startsWithCapital == false)
        || (tokens.has(",", at: position - 1) && tokens.has(anyOf: ":=", at: position + 1))
    }
    var declared: [Property] = []
    for (start, end) in zip(starts, starts.dropFirst() + [statement.range.upperBound]).reversed() {
      guard var property = property(in: start..<end, of: statement) else { continue }
      // In `let a, b: Int`, both are `Int`.
      if tokens.has(",", at: start + 1), let next = declared.last {
        property.type = next.type
        declared[declared.count - 1].typeEnd = nil
      }
      declared.append(property)
    }
    properties += declared.reversed()
  }

  /// Nil for one that is computed.
  private func property(in range: Range<Int>, of statement: Statement) -> Property? {
    guard let name = tokens.name(at: range.lowerBound) else { return nil }
    var property = Property(name: name, position: range.lowerBound)
    property.isUncertain = statement.isConditional || tokens.hasCustomAttribute(statement)
    let equals = tokens.outermost(in: range).first { tokens.has("=", at: $0) }
    property.isConstant = statement.keyword == "let" && equals != nil
    if equals == nil, let brace = tokens.brace(in: range), !["didSet", "willSet"].contains(tokens.text(at: brace + 1)) {
      return nil
    }
    if tokens.has(":", at: range.lowerBound + 1) {
      guard let written = tokens.type(at: range.lowerBound + 2),
        written.next >= range.upperBound || tokens.has(anyOf: "={,", at: written.next)
      else { return property }
      property.type = written.type
      property.typeEnd = tokens.source[Span(written.end, written.end)]
    } else if let equals {
      property.type = type(
        ofValueIn: (equals + 1)..<(range.upperBound - (tokens.has(",", at: range.upperBound - 1) ? 1 : 0)))
    }
    return property
  }

  /// That of a literal, or of an initializer with no arguments, which can't fail.
  private func type(ofValueIn range: Range<Int>) -> SwiftType {
    let start = range.lowerBound
    if range.count == 1 {
      let text = tokens.text(at: start)
      if tokens.string(at: start) != nil { return .named([.string]) }
      if text == "true" || text == "false" { return .named([Name("Bool")]) }
      return tokens.kind(at: start) == .number ? .named([Int(text) == nil ? Name("Double") : .int]) : .other
    }
    guard let written = tokens.type(at: start), written.next + 2 == range.upperBound, tokens.has("(", at: written.next),
      written.type.name?.startsWithCapital != false
    else { return .other }
    return written.type
  }

  private mutating func readCases(_ statement: Statement) {
    isOpen = isOpen || statement.isConditional || tokens.hasCustomAttribute(statement)
    for part in tokens.split(statement.rest, at: ",") {
      guard !part.isEmpty, let name = tokens.name(at: part.lowerBound) else { continue }
      cases.append(Case(name: name, rawValue: tokens.plainString(at: part.upperBound - 1) ?? name.description))
    }
  }

  private mutating func readInitializer(_ statement: Statement) {
    guard let open = tokens.outermost(in: statement.rest).first(where: { tokens.has("(", at: $0) }) else { return }
    let parameters = tokens.inside(open)
    if tokens.has("rawValue", asNameAt: open + 1) { hasOwnRawValues = true }
    guard tokens.has("from", asNameAt: open + 1), tokens.has("Decoder", asNameAt: parameters.upperBound - 1),
      !parameters.contains(where: { tokens.has(",", at: $0) })
    else { return }
    decoders.append(statement)
  }
}
