import ContractBase
import GraphQLSyntax

/// One thing that a reply to an operation can do.
package struct Variation: Hashable, Sendable {
  /// The raw values are promises to users.
  package enum Kind: String, Sendable {
    case data, error, null
    case emptyList = "empty-list"
    case type
    case enumValue = "enum-value"
  }

  package let kind: Kind
  /// Response keys joined by dots, with no list indices.
  package var path = ""
  /// The name of the type or of the enum value.
  package var value = ""

  package static let data = Variation(kind: .data)
  package static let error = Variation(kind: .error)

  package var phrase: String {
    switch kind {
    case .data: "a reply with data"
    case .error: "an error reply"
    case .null: "\(path) is null"
    case .emptyList: "\(path) is empty"
    case .type: "\(path) is of type \(value)"
    case .enumValue: "\(path) is \(value)"
    }
  }

  /// Every variation of a reply to the operation, from the root outward.
  package static func all(of operation: ResolvedOperation, in schema: Schema) -> [Variation] {
    var seen: Set<Variation> = []
    return [.data, .error]
      + ReplyVariant.all(of: operation, in: schema).compactMap(\.variation).filter { seen.insert($0).inserted }
  }
}

/// Follows the body checker, and notes the variations that a body has.
package final class VariationRecorder: BodyObserver {
  package private(set) var variations: Set<Variation> = []

  package init() {}

  private func keys(_ path: [PathStep]) -> String {
    Array(path.dropFirst(path.first == .key(.data) ? 1 : 0)).withoutIndices.dotted
  }

  package func visit(_ value: Value, as type: TypeReference, in slot: Slot, key: Location, path: [PathStep]) {
    if value.isNull, type == slot.definition?.type { variations.insert(Variation(kind: .null, path: keys(path))) }
    if value.items?.isEmpty == true { variations.insert(Variation(kind: .emptyList, path: keys(path))) }
    if let name = value.string, type.name != .string, type.name != .id {
      variations.insert(Variation(kind: .enumValue, path: keys(path), value: name))
    }
  }

  package func resolve(_ object: Location, as type: NamedType, path: [PathStep]) {
    variations.formUnion([.data, Variation(kind: .type, path: keys(path), value: type.name.description)])
  }
}
