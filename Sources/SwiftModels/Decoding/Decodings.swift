import ContractBase
import SwiftSource

/// Says how each of the app's types decodes itself: as the compiler would write it, or as its `init(from:)` does.
final class Decodings: Sendable {
  let lookup: TypeLookup
  let habits: DecodingHabits
  private let known = Memo<TypeDeclaration, [DecodingStep]?>()

  init(_ code: AppCode) {
    lookup = TypeLookup(code)
    habits = DecodingHabits(of: code)
  }

  var code: AppCode { lookup.code }

  /// Nil unless it is known to be `Decodable`, or a selection set of Apollo's.
  func steps(of type: TypeDeclaration) -> [DecodingStep]? { known.value(for: type) { read(type) } }

  /// `Reply.Book`
  func title(of type: TypeDeclaration) -> String { lookup.path(of: type).map(\.description).joined(separator: ".") }

  /// The strings of an enum's cases, by their names. Nil if they aren't all known.
  func rawValues(of type: TypeDeclaration) -> [Name: String]? {
    let parts = ([type] + lookup.extensions(of: type)).map(members)
    guard type.kind == .enum, !parts.contains(where: { $0.isOpen || $0.hasOwnRawValues }) else { return nil }
    return Dictionary(parts[0].cases.map { ($0.name, $0.rawValue) }) { first, _ in first }
  }

  private func members(of type: TypeDeclaration) -> DeclaredMembers {
    DeclaredMembers(of: type, in: code.syntax(at: type.site))
  }

  private func read(_ type: TypeDeclaration) -> [DecodingStep]? {
    let syntax = code.syntax(at: type.site)
    guard [.struct, .class, .enum].contains(type.kind), let body = type.body else { return nil }
    if let selections = GeneratedSelections(of: type, titled: title(of: type), in: syntax) { return selections.steps }
    let conformances = Conformances(of: type, in: lookup, habits: habits)
    let inheritsDecoding = isDecodable(superclass: conformances.superclass)
    guard conformances.isDecodable || inheritsDecoding else { return nil }
    guard syntax.tokens[body].last > body, !syntax.isWaived(type.statement.head) else { return [.unknown] }

    let parts = ([type] + lookup.extensions(of: type)).map { (part: $0, members: members(of: $0)) }
    let decoders = parts.flatMap { part, members in members.decoders.map { (part: part, statement: $0) } }
    if let (part, statement) = decoders.first {
      guard decoders.count == 1, !statement.isConditional, !part.statement.isConditional || part === type else {
        return [.unknown]
      }
      return DecoderReader(statement, in: part.file, of: type, superclass: conformances.superclass, by: self).steps
    }
    if conformances.mayBeDecodedElsewhere || syntax.tokens.hasCustomAttribute(type.statement)
      || parts.contains(where: \.members.isOpen)
    {
      return [.unknown]
    }
    if inheritsDecoding, let superclass = conformances.superclass { return [.value(superclass)] }
    let hasOwnRawValues = parts.contains(where: \.members.hasOwnRawValues)
    if type.kind == .enum, let raw = conformances.rawType {
      guard raw.type.name == .string, !hasOwnRawValues else { return [.value(raw), .unknown] }
      let values = Set(parts[0].members.cases.map(\.rawValue))
      return [
        .value(raw), .oneOf(Choices(values: values, title: "the enum \(title(of: type))", location: type.location)),
      ]
    }
    if conformances.isRawRepresentable { return [.unknown] }
    return type.kind == .enum
      ? [.object, .unknown] : synthesizedSteps(of: type, properties: parts[0].members.properties)
  }

  private func isDecodable(superclass: WrittenType?) -> Bool {
    let chain = sequence(first: superclass.flatMap(conformances)) { $0?.superclass.flatMap(self.conformances) }
    return chain.prefix(Limits.nesting).contains { $0?.isDecodable == true || $0?.mayBeDecodedElsewhere == true }
  }

  private func conformances(of written: WrittenType) -> Conformances? {
    guard case .declared(.code(let type), _) = lookup.resolve(BoundType(written)) else { return nil }
    return Conformances(of: type, in: lookup, habits: habits)
  }

  private func synthesizedSteps(of type: TypeDeclaration, properties: [DeclaredMembers.Property]) -> [DecodingStep] {
    var keys: [Name: String]?
    if let meaning = lookup.member(Name("CodingKeys"), of: type, seenFrom: type.inside) {
      guard let declared = meaning.declaration, !declared.statement.isConditional || type.statement.isConditional,
        let values = rawValues(of: declared)
      else { return [.object, .unknown] }
      keys = values
    }
    let syntax = code.syntax(at: type.site)
    let owner = title(of: type)
    let steps = properties.filter { !$0.isConstant }.flatMap { property -> [DecodingStep] in
      guard let key = keys.map({ $0[property.name] }) ?? property.name.description else { return [] }
      let written = WrittenType(type: property.type, site: Site(file: type.file, position: property.position))
      let resolved = lookup.resolve(BoundType(written))
      var read = KeyRead(
        key: key, content: [.value(written)], presence: .required,
        property: ModelProperty(
          owner: type, title: "\(owner).\(property.name)", location: syntax.tokens.location(at: property.position),
          typeEnd: property.typeEnd))
      if case .optional = resolved { read.presence = .ifPresent }
      // A type that isn't written may be an optional.
      let isUnwritten = if case .other = property.type { true } else { false }
      guard
        property.isUncertain || isUnwritten || syntax.isWaived(property.position) || habits.isOverloaded(property.type)
      else { return [.key(read)] }
      read.content = [.unknown]
      return [.perhaps([.key(read)])]
    }
    return steps.isEmpty ? [] : [.object] + steps
  }
}
