import ContractBase
import SwiftSource

/// A token of one of the app's files. It decides what a name that is written there means.
struct Site: Hashable, Sendable {
  let file: Int
  let position: Int
}

/// The head of a type, an extension or a type alias.
final class TypeDeclaration: Sendable {
  enum Kind: String, CaseIterable, Sendable {
    case `struct`, `class`, `enum`, `actor`, `protocol`, `extension`, `typealias`
  }

  let kind: Kind
  /// Only an extension has several names.
  let path: [Name]
  let statement: Statement
  let file: Int
  let location: Location
  /// The position of its opening brace.
  let body: Int?
  let genericParameters: [Name]
  /// The superclass, the raw type and the protocols; or what an alias stands for.
  let inherited: [SwiftType]
  let isPrivate: Bool

  init?(_ statement: Statement, in tokens: SwiftTokens, file: Int) {
    guard let kind = Kind(rawValue: statement.keyword), statement.rest.count > 1,
      let name = tokens.name(at: statement.head + 1)
    else { return nil }
    self.kind = kind
    self.statement = statement
    self.file = file
    location = tokens.location(at: statement.head + 1)
    body = kind == .typealias ? nil : tokens.brace(in: statement.rest)
    isPrivate = tokens.isPrivate(statement)
    var next = statement.head + 2
    if kind == .extension, let extended = tokens.type(at: statement.head + 1), case .named(let names, _) = extended.type
    {
      path = names
      next = extended.next
    } else {
      path = [name]
    }
    let generics = tokens.genericParameters(at: next, limit: body ?? statement.range.upperBound)
    genericParameters = generics.names
    inherited = tokens.has(anyOf: ":=", at: generics.end) ? tokens.types(after: generics.end) : []
  }

  var name: Name { path[path.count - 1] }

  /// Where it stands among other declarations.
  var site: Site { Site(file: file, position: statement.head) }

  /// A place where its own members and generic parameters can be named.
  var inside: Site { Site(file: file, position: body.map { $0 + 1 } ?? statement.head) }
}

extension TypeDeclaration: Hashable {
  static func == (left: TypeDeclaration, right: TypeDeclaration) -> Bool { left === right }
  func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}

extension SwiftTokens {
  /// The names in `<A, B: P>`, if that starts here, and the position after it.
  func genericParameters(at start: Int, limit: Int) -> (names: [Name], end: Int) {
    guard has("<", at: start), start < limit else { return ([], start) }
    var names: [Name] = []
    var depth = 0
    for position in outermost(in: start..<limit) {
      if depth == 1, has(anyOf: "<,", at: position - 1), let name = name(at: position) { names.append(name) }
      let marks = source.bytes[self[position].span.range]
      depth += marks.count { $0 == "<" } - marks.count { $0 == ">" }
      if depth <= 0 { return (names, position + 1) }
    }
    return (names, limit)
  }

  /// Those after a colon or an equals sign, parted by commas or ampersands.
  fileprivate func types(after mark: Int) -> [SwiftType] {
    var types: [SwiftType] = []
    var position = mark
    repeat {
      // As in `@unchecked Sendable`.
      position += has("@", at: position + 1) ? 3 : 1
      guard let found = type(at: position), found.next > position, text(at: found.next) != "->" else {
        return types + [.other]
      }
      types.append(found.type)
      position = found.next
    } while has(anyOf: ",&", at: position)
    return types
  }
}
