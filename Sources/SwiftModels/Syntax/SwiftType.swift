import ContractBase
import SwiftSource

/// A type as it is written.
indirect enum SwiftType: Sendable, CustomStringConvertible {
  /// `Outer.Inner<Argument>`. Only the last name's arguments are kept.
  case named([Name], arguments: [SwiftType] = [])
  case optional(SwiftType)
  case array(SwiftType)
  case dictionary(key: SwiftType, value: SwiftType)
  /// A tuple, a function, an existential, or what couldn't be read.
  case other

  /// The last name of a named type.
  var name: Name? { if case .named(let path, _) = self { path.last } else { nil } }

  /// The types that it is made of.
  var parts: [SwiftType] {
    switch self {
    case .named(_, let arguments): arguments
    case .optional(let inner), .array(let inner), .dictionary(_, let inner): [inner]
    case .other: []
    }
  }

  var description: String {
    switch self {
    case .named(let path, let arguments):
      path.map(\.description).joined(separator: ".")
        + (arguments.isEmpty ? "" : "<\(arguments.map(\.description).joined(separator: ", "))>")
    case .optional(let inner): "\(inner)?"
    case .array(let item): "[\(item)]"
    case .dictionary(let key, let value): "[\(key): \(value)]"
    case .other: "a type that has no name"
    }
  }
}

extension SwiftTokens {
  /// The type that starts at a token, the position of the token after it, and the offset of its end.
  func type(at position: Int) -> (type: SwiftType, next: Int, end: Int)? {
    guard position < count else { return nil }
    return ByteView.of(source.bytes) { bytes in
      var parser = TypeParser(bytes: bytes, offset: self[position].span.start)
      return parser.type(depth: 0).map { ($0, self.position(atOffset: parser.offset), parser.offset) }
    }
  }
}

/// It reads bytes, since the tokens take `>?` and `>>` for operators.
private struct TypeParser {
  /// No real type is nested as deep, and each token of a long expression may be tried as the start of one.
  private static var depthLimit: Int { 24 }

  let bytes: ByteView
  var offset: Int

  mutating func type(depth: Int) -> SwiftType? {
    guard depth < Self.depthLimit, var type = primary(depth: depth) else { return nil }
    for _ in depth..<Self.depthLimit where bytes[offset] == "?" || bytes[offset] == "!" {
      type = .optional(type)
      offset += 1
    }
    return type
  }

  private mutating func skip(_ mark: Unicode.Scalar) -> Bool {
    let next = bytes.endOfWhitespace(from: offset)
    guard bytes[next] == mark else { return false }
    offset = next + 1
    return true
  }

  private mutating func primary(depth: Int) -> SwiftType? {
    if skip("[") {
      guard let first = type(depth: depth + 1) else { return nil }
      if skip("]") { return .array(first) }
      guard skip(":"), let value = type(depth: depth + 1), skip("]") else { return nil }
      return .dictionary(key: first, value: value)
    }
    if skip("(") {
      guard let inner = type(depth: depth + 1), skip(")") else { return nil }
      return inner
    }
    offset = bytes.endOfWhitespace(from: offset)
    guard let first = name() else { return nil }
    if first.isSpelled("any") || first.isSpelled("some") { return primary(depth: depth + 1).map { _ in .other } }
    return named(from: first, depth: depth)
  }

  private mutating func named(from first: Name, depth: Int) -> SwiftType? {
    var path = [first]
    var isBound = true
    while true {
      guard let arguments = arguments(depth: depth) else { return nil }
      let end = offset
      offset += 1
      guard bytes[end] == ".", let next = name(), !next.isSpelled("self"), !next.isSpelled("init") else {
        offset = end
        return isBound ? .named(path, arguments: arguments) : .other
      }
      isBound = isBound && arguments.isEmpty
      path.append(next)
    }
  }

  private mutating func arguments(depth: Int) -> [SwiftType]? {
    guard bytes[offset] == "<" else { return [] }
    offset += 1
    var arguments: [SwiftType] = []
    repeat {
      guard let argument = type(depth: depth + 1) else { return nil }
      arguments.append(argument)
    } while skip(",")
    return skip(">") ? arguments : nil
  }

  private mutating func name() -> Name? {
    let isQuoted = bytes[offset] == "`"
    let start = offset + (isQuoted ? 1 : 0)
    var end = start
    while bytes[end].continuesSwiftName { end += 1 }
    guard end > start, !bytes[start].isDigit, !isQuoted || bytes[end] == "`" else { return nil }
    offset = end + (isQuoted ? 1 : 0)
    return bytes.name(from: start, to: end, lifetime: .permanent)
  }
}
