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

  /// An object of a reply, and what is selected of it.
  private struct Place {
    let shape: Shape
    let declared: NamedType
    let path: [PathStep]
  }

  /// Fragments can make the number of places exponential, so those nearest the root stand for all.
  private static var placeLimit: Int { 10_000 }

  /// Every variation of a reply to the operation, from the root outward.
  package static func all(of operation: ResolvedOperation, in schema: Schema) -> [Variation] {
    var variations: [Variation] = [.data, .error]
    guard let root = schema.root(operation.definition.kind) else { return variations }
    var seen: Set<Variation> = []
    func add(_ variation: Variation) { if seen.insert(variation).inserted { variations.append(variation) } }
    let plan = SelectionPlan(schema: schema, operation: operation)
    var places = [Place(shape: plan.rootShape(on: root), declared: root, path: [])]
    var next = 0
    while next < min(places.count, placeLimit) {
      let place = places[next]
      next += 1
      let shared = place.declared.kind == .interface ? plan.layout(of: place.shape, on: place.declared).slots.count : -1
      var visited: Set<Location?> = []
      for type in place.declared.objectTypes.compactMap({ schema[$0] }) {
        let slots = plan.layout(of: place.shape, on: type).slots
        // An interface's implementer is a variation only if the operation selects something more of it.
        if place.declared.kind.isAbstract, slots.count > shared {
          add(Variation(kind: .type, path: place.path.dotted, value: type.name.description))
        }
        for slot in slots where visited.insert(slot.field?.location).inserted && place.path.count < Limits.nesting {
          guard let reference = slot.definition?.type, let named = schema[reference.name] else { continue }
          let steps = place.path + [.key(slot.key)]
          let path = steps.dotted
          if !reference.isNonNull { add(Variation(kind: .null, path: path)) }
          if reference.isList { add(Variation(kind: .emptyList, path: path)) }
          for value in named.members where named.kind == .enumeration {
            add(Variation(kind: .enumValue, path: path, value: value.name.description))
          }
          if named.kind.isComposite {
            places.append(Place(shape: plan.shape(inside: slot), declared: named, path: steps))
          }
        }
      }
    }
    return variations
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
