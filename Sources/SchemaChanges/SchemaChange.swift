import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// One difference between two schemas.
package struct SchemaChange: Sendable {
  /// From the worst.
  package enum Severity: String, CaseIterable, Sendable {
    case breaking, dangerous, safe
  }

  /// The raw values are promises to users.
  package enum Kind: String, CaseIterable, Sendable {
    case typeAdded = "type-added"
    case typeRemoved = "type-removed"
    case typeChangedKind = "type-changed-kind"
    case rootTypeAdded = "root-type-added"
    case rootTypeRemoved = "root-type-removed"
    case rootTypeChanged = "root-type-changed"
    case fieldAdded = "field-added"
    case fieldRemoved = "field-removed"
    case fieldChangedKind = "field-changed-kind"
    case fieldChangedKindSafe = "field-changed-kind-safe"
    case requiredArgumentAdded = "required-arg-added"
    case optionalArgumentAdded = "optional-arg-added"
    case argumentRemoved = "arg-removed"
    case argumentChangedKind = "arg-changed-kind"
    case argumentChangedKindSafe = "arg-changed-kind-safe"
    case argumentDefaultChanged = "arg-default-value-change"
    case argumentDefaultAdded = "arg-default-value-added"
    case requiredInputFieldAdded = "required-input-field-added"
    case optionalInputFieldAdded = "optional-input-field-added"
    case inputFieldDefaultChanged = "input-field-default-value-change"
    case inputFieldDefaultAdded = "input-field-default-value-added"
    case oneOfAdded = "one-of-added"
    case oneOfRemoved = "one-of-removed"
    case valueAddedToEnum = "value-added-to-enum"
    case valueRemovedFromEnum = "value-removed-from-enum"
    case typeAddedToUnion = "type-added-to-union"
    case typeRemovedFromUnion = "type-removed-from-union"
    case interfaceAdded = "implemented-interface-added"
    case interfaceRemoved = "implemented-interface-removed"
    case directiveAdded = "directive-added"
    case directiveRemoved = "directive-removed"
    case requiredDirectiveArgumentAdded = "required-directive-arg-added"
    case optionalDirectiveArgumentAdded = "optional-directive-arg-added"
    case directiveArgumentRemoved = "directive-arg-removed"
    case directiveRepeatableAdded = "directive-repeatable-added"
    case directiveRepeatableRemoved = "directive-repeatable-removed"
    case directiveLocationAdded = "directive-location-added"
    case directiveLocationRemoved = "directive-location-removed"
    case deprecationAdded = "deprecation-added"
    case deprecationRemoved = "deprecation-removed"
    /// A release's operation that the schema no longer allows, where no one change of another kind is to blame.
    case operationBroken = "operation-broken"

    /// Whether what changed is gone, so that only the older schema can show it.
    package var isRemoval: Bool {
      switch self {
      case .typeRemoved, .fieldRemoved, .argumentRemoved, .valueRemovedFromEnum, .directiveRemoved,
        .directiveArgumentRemoved:
        true
      default:
        false
      }
    }
  }

  package var kind: Kind
  package var severity: Severity
  package let coordinate: Coordinate
  package var message: String
  /// In the newer schema, or in the older for what was removed.
  package let location: Location
  /// The uses that this change touches.
  package var touches: [Use]
  /// The coordinate that type errors caused by this change have.
  package let subject: Coordinate
  /// What the element became, where its kind of change has several outcomes: its type, or its default.
  package var outcome = ""

  /// Worst first, and then by coordinate.
  package static func ordered(_ changes: [SchemaChange]) -> [SchemaChange] {
    let sorted = changes.map { (key: ($0.coordinate.description, $0.message), change: $0) }.sorted { $0.key < $1.key }
    return Severity.allCases.flatMap { severity in sorted.map(\.change).filter { $0.severity == severity } }
  }
}

extension SchemaChange {
  /// Says what became of an operation, at the part of `schema` that the finding is about.
  package init(breaking message: String, about coordinate: Coordinate, in schema: Schema) {
    self.init(
      kind: .operationBroken, severity: .breaking, coordinate: coordinate, message: message,
      location: schema.location(nearest: coordinate), touches: [], subject: coordinate)
  }

  package var findingCode: FindingCode { severity == .breaking ? .breakingChange : .dangerousChange }

  /// What its test case is called.
  package var title: String { "\(coordinate) (\(kind.rawValue))" }

  /// Its place in the newer schema. For what was removed, that is the place of what held it.
  package func place(in newer: Schema) -> Location {
    kind.isRemoval || kind == .rootTypeRemoved ? newer.location(nearest: coordinate) : location
  }
}

extension Schema {
  fileprivate func location(nearest coordinate: Coordinate) -> Location {
    let member = member(at: coordinate) ?? member(at: Coordinate(coordinate.type, coordinate.member))
    let owner = coordinate.type.map { self[$0]?.location } ?? coordinate.member.flatMap(directive)?.location
    return [member?.location, owner].compactMap { $0 }.first { $0.source !== BuiltIns.source } ?? definition.location
  }
}
