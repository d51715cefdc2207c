import ContractBase
import Foundation
import SwiftSource

/// What an app does that bears on all of its models.
struct DecodingHabits: Sendable {
  /// How a key of a reply is turned into a model's.
  /// Releases store the raw values.
  enum KeyStyle: String, Sendable {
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
      let later = words.dropFirst().map(\.capitalized)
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

  private static let standardProtocols = ["Decodable", "RawRepresentable", "CaseIterable"].map(Name.init)

  private(set) var keyStyle = KeyStyle.asWritten
  /// The types for which the app overloads a container's `decode`, which the compiler's own decoding then calls.
  private var overloads: [Overload] = []
  private(set) var setsDateStrategy = false
  /// The files that make a `JSONDecoder`, by the names of their generic functions.
  private(set) var decodingFiles: [Name: [FileSyntax]] = [:]
  /// The protocols that an extension of one of Swift's own requires, to give a type its decoding.
  private(set) var decodingProtocols: Set<Name> = []

  private let declaringCounts = Memo<Name, Int>()

  init(of code: AppCode) {
    func files(using word: String) -> [FileSyntax] {
      code.files(having: [word]).map { code.files[$0].syntax }.filter { !$0.positions(of: Name(word)).isEmpty }
    }
    if !files(using: "convertFromSnakeCase").isEmpty { keyStyle = .either }
    setsDateStrategy = !files(using: "dateDecodingStrategy").isEmpty
    for syntax in files(using: "JSONDecoder") {
      let generic = syntax.positions(of: Name("func")).filter { syntax.tokens.has("<", at: $0 + 2) }
      for name in Set(generic.compactMap { syntax.tokens.name(at: $0 + 1) }) {
        decodingFiles[name, default: []].append(syntax)
      }
    }
    for name in Self.standardProtocols {
      for part in code.extensions(named: name) { add(constrained: part, in: code.syntax(at: part.site)) }
    }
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

  func countFiles(declaringGeneric name: Name, in code: AppCode) -> Int {
    declaringCounts.value(for: name) {
      code.files(having: [name.description]).count { code.files[$0].source.bytes.contains("func \(name)<") }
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

  /// As in `extension RawRepresentable where Self: Lenient { init(from:) }`.
  private mutating func add(constrained part: TypeDeclaration, in syntax: FileSyntax) {
    let members = DeclaredMembers(of: part, in: syntax)
    guard let body = part.body, !members.decoders.isEmpty else { return }
    let required = Set((part.statement.head + 1..<body).compactMap(syntax.tokens.name).filter(\.startsWithCapital))
      .subtracting(["Self", "RawValue", "String", "Int"].map(Name.init))
    let telling = required.subtracting(["Decodable", "Codable", "RawRepresentable"].map(Name.init))
    decodingProtocols.formUnion(telling.isEmpty ? ["Decodable", "Codable"].map(Name.init) : Array(telling))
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
