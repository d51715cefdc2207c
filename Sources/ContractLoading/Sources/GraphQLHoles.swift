import ContractBase
import SwiftSource

/// Fills the holes of a document with what the grammar takes at each place.
struct GraphQLHoles {
  private enum Scope {
    case selections, variables, list
    /// Arguments, or the fields of an input object.
    case members
  }

  /// A hole between the definitions, which may hold more of them.
  private(set) var hidingDefinitions: Location?
  /// A hole that may define variables.
  private(set) var hidingVariables: Location?
  private var text: HoledText
  private var scopes: [Scope] = []
  /// The keyword of the definition that is being read.
  private var keyword: ArraySlice<UInt8>?
  private var previous: ArraySlice<UInt8> = []

  init(_ source: Source) { text = HoledText(source) }

  mutating func fill() throws -> Source {
    var offset = text.bytes.contains(where: \.isHole) ? 0 : text.bytes.count
    while offset < text.bytes.count { offset = try read(at: offset) }
    return try text.finish()
  }

  private func follows(_ token: String) -> Bool { previous.elementsEqual(token.utf8) }

  /// Reads one token, and returns its end.
  private mutating func read(at start: Int) throws -> Int {
    let bytes = text.bytes
    let byte = bytes[start]
    var end = start + 1
    if byte.isWhitespace || byte == "," { return end }
    if byte == "#" {
      end = bytes[start...].firstIndex(where: \.isLineBreak) ?? bytes.count
      try text.replaceHoles(in: start..<end, with: " ")
      return end
    }
    if byte == "\"" {
      let quotes = Array("\"\"\"".utf8)
      end =
        bytes.has(quotes, at: start)
        ? bytes.offset(of: quotes, from: start + 3).map { $0 + 3 } ?? bytes.count : text.endOfString(at: start)
      try text.replaceHoles(in: start..<end, with: Hole.text)
    } else if byte.continuesName || byte.isHole || byte == "-" {
      end = endOfWord(at: start)
      if let hole = text.hole(in: start..<end) {
        try text.replace(start..<end, with: standIn(for: hole, before: text.next(from: end)))
      } else if scopes.isEmpty, keyword == nil {
        keyword = bytes[start..<end]
      }
    } else {
      pass(punctuator: byte)
    }
    previous = bytes[start..<end]
    return end
  }

  private func endOfWord(at start: Int) -> Int {
    let rest = text.bytes[(start + 1)...]
    // A hole that ends an operation's name, with no variables after it, is likelier to be those than part of the name.
    if scopes.isEmpty, keyword == previous, !follows("fragment"), case let name = rest.prefix(while: \.continuesName),
      text.bytes[start].startsName, text.bytes.has([SwiftExpansion.hole], at: name.endIndex),
      text.next(from: name.endIndex + 1) == "{"
    {
      return name.endIndex
    }
    // Between definitions, a hole is no part of the keyword beside it.
    if scopes.isEmpty, keyword == nil {
      return text.bytes[start].isHole ? start + 1 : rest.prefix(while: \.continuesName).endIndex
    }
    return rest.prefix { $0.continuesName || $0.isHole || ($0 == "." && scopes.last != .selections) }.endIndex
  }

  private mutating func pass(punctuator: UInt8) {
    switch punctuator {
    case "{": scopes.append(scopes.last ?? .selections == .selections ? .selections : .members)
    case "(": scopes.append(scopes.isEmpty ? .variables : .members)
    case "[": scopes.append(.list)
    case "}", ")", "]":
      _ = scopes.popLast()
      if scopes.isEmpty, punctuator == "}" { keyword = nil }
    default: break
    }
  }

  private mutating func standIn(for hole: Location, before next: UInt8) -> String {
    let isInVariables = scopes.first == .variables
    if follows("$"), isInVariables { hidingVariables = hole }
    if follows("$") || follows("@") { return text.name() }
    switch scopes.last {
    case nil:
      return standInAtTop(for: hole, before: next)
    case .selections:
      return text.name(forSeveral: next != ":")
    case .variables where !follows(":") && !follows("="):
      hidingVariables = hole
      return next == ":" ? "$\(text.name())" : "$\(text.name()): \(text.name())"
    case .members where !follows(":"):
      return next == ":" ? text.name() : "\(text.name(forSeveral: true)): null"
    case .variables, .members, .list:
      // No variable can stand in a type or in a default value.
      return (isInVariables ? "" : "$") + text.name()
    }
  }

  private mutating func standInAtTop(for hole: Location, before next: UInt8) -> String {
    if follows("fragment") || follows("on") { return text.name(forSeveral: follows("on")) }
    if keyword == nil {
      hidingDefinitions = hole
    } else if next != "(", !follows(")") {
      hidingVariables = hole
    }
    return " "
  }
}
