import ContractBase

/// A type that decodes from one JSON scalar.
enum SwiftScalar: Equatable {
  case string, bool, floating
  case integer(bits: Int, isSigned: Bool)
  /// A string of some form: a URL or a UUID.
  case formatted
  /// A date or data, whose form the decoder's strategy decides.
  case byStrategy
  /// Apollo's `GraphQLEnum`, which takes any string.
  case openEnum

  static let named: [Name: SwiftScalar] = {
    var named: [String: SwiftScalar] = [
      "String": .string, "Bool": .bool, "URL": .formatted, "UUID": .formatted, "Date": .byStrategy,
      "Data": .byStrategy, "GraphQLEnum": .openEnum,
    ]
    for name in ["Double", "Float", "Float32", "Float64", "CGFloat", "Decimal", "TimeInterval"] {
      named[name] = .floating
    }
    for (suffix, bits) in ["": 64, "8": 8, "16": 16, "32": 32, "64": 64] {
      named["Int" + suffix] = .integer(bits: bits, isSigned: true)
      named["UInt" + suffix] = .integer(bits: bits, isSigned: false)
    }
    return Dictionary(uniqueKeysWithValues: named.map { (Name($0), $1) })
  }()
}

/// What the generic parameters of one use of a type stand for.
final class GenericBindings: Sendable {
  private let arguments: [Name: WrittenType]
  /// Those in force where the arguments are written.
  private let outer: GenericBindings?
  /// Equal for the same arguments.
  let digest: Int

  static let none = GenericBindings([:], outer: nil)

  fileprivate init(_ arguments: [Name: WrittenType], outer: GenericBindings?) {
    self.arguments = arguments
    self.outer = outer
    var hasher = Hasher()
    hasher.combine(arguments.mapValues(\.site))
    hasher.combine(arguments.mapValues(\.type.description))
    hasher.combine(outer?.digest)
    digest = hasher.finalize()
  }

  fileprivate subscript(parameter: Name) -> BoundType? {
    arguments[parameter].map { BoundType($0, outer ?? .none) }
  }
}

/// A written type, with what its generic parameters stand for.
struct BoundType {
  let written: WrittenType
  let bindings: GenericBindings

  init(_ written: WrittenType, _ bindings: GenericBindings = .none) {
    self.written = written
    self.bindings = bindings
  }

  func part(_ type: SwiftType) -> BoundType {
    BoundType(WrittenType(type: type, site: written.site), bindings)
  }
}

/// A struct, a class or an enum of the app's.
enum ModelType: Hashable, Sendable {
  case code(TypeDeclaration)
  /// By its name in a release's lock.
  case stored(Name)
}

/// The outermost layer of a type, with aliases followed. Its parts are resolved as they are needed, so recursion is free.
enum ResolvedType {
  case scalar(SwiftScalar)
  case optional(BoundType)
  case array(BoundType)
  case dictionary(BoundType)
  case declared(ModelType, GenericBindings)
  case unknown
}

extension TypeLookup {
  func resolve(_ start: BoundType) -> ResolvedType {
    var bound = start
    // An alias that leads back to itself ends here.
    for _ in 0..<Limits.nesting {
      switch bound.written.type {
      case .optional(let inner): return .optional(bound.part(inner))
      case .array(let item): return .array(bound.part(item))
      case .dictionary(let key, let value): return key.name == .string ? .dictionary(bound.part(value)) : .unknown
      case .other: return .unknown
      case .named(let path, let arguments):
        switch meaning(of: path, at: bound.written.site) {
        case .ambiguous, .genericParameter(_, isOfFunction: true): return .unknown
        case .external: return Self.standard(path[path.count - 1], arguments.map(bound.part))
        case .genericParameter(let name, _):
          guard let argument = bound.bindings[name] else { return .unknown }
          bound = argument
        case .declaration(let type):
          let bindings = bindings(of: type, given: arguments, in: bound)
          guard type.kind == .typealias else { return .declared(.code(type), bindings) }
          guard type.inherited.count == 1 else { return .unknown }
          bound = BoundType(WrittenType(type: type.inherited[0], site: type.inside), bindings)
        }
      }
    }
    return .unknown
  }

  private func bindings(of type: TypeDeclaration, given arguments: [SwiftType], in use: BoundType) -> GenericBindings {
    guard type.genericParameters.isEmpty else {
      let pairs = zip(type.genericParameters, arguments.map { use.part($0).written })
      return GenericBindings(Dictionary(pairs) { first, _ in first }, outer: use.bindings)
    }
    // A type that is nested in a generic one shares its parameters.
    return code.syntax(at: type.site).block(around: type.site.position) == FileSyntax.top ? .none : use.bindings
  }

  private static func standard(_ name: Name, _ arguments: [BoundType]) -> ResolvedType {
    if let scalar = SwiftScalar.named[name] { return .scalar(scalar) }
    switch (name.description, arguments.count) {
    case ("Optional", 1): return .optional(arguments[0])
    case ("Array", 1), ("Set", 1), ("ContiguousArray", 1): return .array(arguments[0])
    case ("Dictionary", 2) where arguments[0].written.type.name == .string: return .dictionary(arguments[1])
    default: return .unknown
    }
  }
}
