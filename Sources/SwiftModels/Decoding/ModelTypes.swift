import ContractBase

/// Where a model's types are looked up.
enum ModelTypes: Sendable {
  case code(Decodings)
  /// Those that a release's lock keeps, with aliases and generics already resolved.
  case stored([Name: [DecodingStep]])

  func resolve(_ bound: BoundType) -> ResolvedType {
    if case .code(let decodings) = self { return decodings.lookup.resolve(bound) }
    switch bound.written.type {
    case .optional(let inner): return .optional(bound.part(inner))
    case .array(let item): return .array(bound.part(item))
    case .dictionary(_, let value): return .dictionary(bound.part(value))
    case .named(let path, _):
      return SwiftScalar.named[path[0]].map(ResolvedType.scalar) ?? .declared(.stored(path[0]), .none)
    case .other: return .unknown
    }
  }

  /// Nil unless it is known how the type decodes itself.
  func steps(of type: ModelType) -> [DecodingStep]? {
    switch (self, type) {
    case (.code(let decodings), .code(let declaration)): decodings.steps(of: declaration)
    case (.stored(let steps), .stored(let name)): steps[name]
    default: nil
    }
  }

  func title(of type: ModelType) -> String {
    switch (self, type) {
    case (.code(let decodings), .code(let declaration)): decodings.title(of: declaration)
    case (_, .code(let declaration)): declaration.name.description
    case (_, .stored(let name)): name.description
    }
  }
}
