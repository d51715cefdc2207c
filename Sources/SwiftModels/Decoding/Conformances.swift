import ContractBase

/// What a type inherits and conforms to, in its head and in its extensions, through any protocols of the app's.
struct Conformances {
  private(set) var isDecodable = false
  private(set) var isRawRepresentable = false
  /// Whether a protocol may decode it in place of the compiler.
  private(set) var mayBeDecodedElsewhere = false
  private(set) var superclass: WrittenType?
  private(set) var rawType: WrittenType?
  private let type: TypeDeclaration
  private let lookup: TypeLookup
  private let decodingProtocols: Set<Name>
  private var visited: Set<TypeDeclaration> = []

  /// Those of Apple's that are known to have no say in decoding.
  private static let inert = Set(
    """
    Encodable Equatable Hashable Comparable Identifiable Sendable CaseIterable Error LocalizedError AnyObject NSObject \
    CustomStringConvertible CustomDebugStringConvertible LosslessStringConvertible ObservableObject CodingKey AppEnum \
    ExpressibleByStringLiteral Transferable BitwiseCopyable
    """.split(separator: " ").map(String.init))

  init(of type: TypeDeclaration, in lookup: TypeLookup, habits: DecodingHabits) {
    decodingProtocols = habits.decodingProtocols
    self.type = type
    self.lookup = lookup
    for part in [type] + lookup.extensions(of: type) {
      for (index, inherited) in part.inherited.enumerated() {
        add(WrittenType(type: inherited, site: part.inside), isFirst: part === type && index == 0)
      }
    }
  }

  private mutating func add(_ written: WrittenType, isFirst: Bool) {
    if isFirst, type.kind == .enum, case .scalar = lookup.resolve(BoundType(written)) {
      rawType = written
      return
    }
    guard case .named(let path, _) = written.type else { return }
    let name = path[path.count - 1]
    // An extension that asks for no protocol of the app's own is one for enums with raw values.
    if decodingProtocols.contains(name),
      type.kind == .enum || lookup.meaning(of: path, at: written.site).declaration != nil
    {
      mayBeDecodedElsewhere = true
    }
    guard let declared = lookup.meaning(of: path, at: written.site).declaration else {
      return add(external: name.description, mayBeSuperclass: isFirst && type.kind == .class)
    }
    if declared.kind == .class {
      superclass = written
    } else if visited.count < Limits.nesting, visited.insert(declared).inserted {
      let decodes = lookup.extensions(of: declared).contains { part in
        let members = DeclaredMembers(of: part, in: lookup.code.syntax(at: part.site))
        return !members.decoders.isEmpty || members.hasOwnRawValues
      }
      mayBeDecodedElsewhere = mayBeDecodedElsewhere || decodes
      for inherited in declared.inherited { add(WrittenType(type: inherited, site: declared.site), isFirst: false) }
    }
  }

  private mutating func add(external name: String, mayBeSuperclass: Bool) {
    switch name {
    case "Decodable", "Codable": isDecodable = true
    case "RawRepresentable", "OptionSet": isRawRepresentable = true
    case _ where Self.inert.contains(name): break
    default:
      // A protocol can decode an enum with no help, as those that add a fallback do. A struct's says so in its name.
      let isAboutDecoding = name.lowercasedWords.contains { $0.hasSuffix("codable") }
      mayBeDecodedElsewhere = mayBeDecodedElsewhere || type.kind == .enum || mayBeSuperclass || isAboutDecoding
    }
  }
}
