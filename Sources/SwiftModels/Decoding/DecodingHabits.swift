import ContractBase
import SwiftSource

/// What an app does that bears on all of its models.
struct DecodingHabits: Sendable {
  /// How a key of a reply is turned into a model's.
  enum KeyStyle: Sendable {
    case asWritten
    case fromSnakeCase
    /// Some decoder of the app's converts from snake case, and it isn't known which.
    case either
    /// The app has a strategy of its own, so a key that seems to be missing may not be.
    case custom

    /// Whether a model's key reads a key of the reply.
    func reads(_ selected: Name, as key: String) -> Bool {
      switch self {
      case .asWritten: selected.isSpelled(key)
      case .fromSnakeCase: Self.camelCased(selected.description) == key
      case .either: selected.isSpelled(key) || Self.camelCased(selected.description) == key
      case .custom: selected.description.lowercasedWords.joined() == key.lowercasedWords.joined()
      }
    }

    /// As `.convertFromSnakeCase` does it. Underscores at either end stay.
    static func camelCased(_ key: String) -> String {
      let words = key.split(separator: "_")
      guard words.count > 1, let last = words.last else { return key }
      let later = words.dropFirst().map { $0.prefix(1).uppercased() + $0.dropFirst().lowercased() }
      return key[..<words[0].startIndex] + words[0].lowercased() + later.joined() + key[last.endIndex...]
    }
  }

  /// The type that a function takes, in which its generic parameters stand for any.
  private struct Overload: Sendable {
    let pattern: SwiftType
    let parameters: [Name]

    func matches(_ type: SwiftType, as pattern: SwiftType) -> Bool {
      switch (pattern, type) {
      case (.named(let path, _), _) where parameters.contains(path[0]): true
      case (.named, .named): pattern.name == type.name
      case (.optional(let own), .optional(let other)), (.array(let own), .array(let other)),
        (.dictionary(_, let own), .dictionary(_, let other)):
        matches(other, as: own)
      default: false
      }
    }
  }

  private(set) var keyStyle = KeyStyle.asWritten
  /// The types for which the app overloads a container's `decode`, which the compiler's own decoding then calls.
  private var overloads: [Overload] = []

  init(of code: AppCode) {
    if !code.files(having: ["convertFromSnakeCase"]).isEmpty { keyStyle = .either }
    for number in code.files(having: ["keyDecodingStrategy"])
    where Self.setsOwnStrategy(code.files[number].syntax.tokens) {
      keyStyle = .custom
    }
    for container in ["KeyedDecodingContainer", "KeyedDecodingContainerProtocol"].map(Name.init) {
      for part in code.extensions(named: container) where !code.files[part.file].kind.isTest {
        let syntax = code.syntax(at: part.site)
        for function in syntax.statements(in: part.body) { add(overload: function, in: syntax.tokens) }
      }
    }
  }

  func isOverloaded(_ type: SwiftType) -> Bool {
    if case .optional(let inner) = type, isOverloaded(inner) { return true }
    return overloads.contains { $0.matches(type, as: $0.pattern) }
  }

  private static func setsOwnStrategy(_ tokens: SwiftTokens) -> Bool {
    (0..<tokens.count).contains { position in
      tokens.has("keyDecodingStrategy", asNameAt: position) && tokens.has("=", at: position + 1)
        && tokens.has(".", at: position + 2)
        && !["convertFromSnakeCase", "useDefaultKeys"].contains(tokens.text(at: position + 3))
    }
  }

  /// It has the form `func decode<T>(_ type: [T].Type, forKey key: Key)`.
  private mutating func add(overload function: Statement, in tokens: SwiftTokens) {
    guard function.keyword == "func", ["decode", "decodeIfPresent"].contains(tokens.text(at: function.head + 1)) else {
      return
    }
    let generics = tokens.genericParameters(at: function.head + 2, limit: function.range.upperBound)
    guard tokens.has("(", at: generics.end), case let parameters = tokens.inside(generics.end),
      case let colons = Array(tokens.outermost(in: parameters).filter { tokens.has(":", at: $0) }), colons.count == 2,
      colons[1] - 2 > colons[0], (colons[1] - 2..<colons[1]).contains(where: { tokens.has("forKey", asNameAt: $0) }),
      let type = tokens.type(at: colons[0] + 1)?.type
    else { return }
    var pattern = type
    if case .named(let path, _) = type, path.count > 1 { pattern = .named(path.dropLast()) }
    // `Wrapper<T>.Type` is read as no one type.
    if case .other = type, let name = tokens.name(at: colons[0] + 1) { pattern = .named([name]) }
    overloads.append(Overload(pattern: pattern, parameters: generics.names))
  }
}
