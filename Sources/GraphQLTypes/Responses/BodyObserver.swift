import ContractBase
import GraphQLSyntax

/// Follows the body checker through a body, for those who need more than its findings: coverage, drift and repair.
package protocol BodyObserver: AnyObject {
  /// A field's value, or an item inside it, and the type that it should have. `key` is where the field's key stands.
  func visit(_ value: Value, as type: TypeReference, in slot: Slot, key: Location, path: [PathStep])
  /// An object, and the type that it was taken for.
  func resolve(_ object: Location, as type: NamedType, path: [PathStep])
  func find(_ fault: BodyFault, _ finding: Finding, plan: SelectionPlan)
}

extension BodyObserver {
  package func visit(_ value: Value, as type: TypeReference, in slot: Slot, key: Location, path: [PathStep]) {}
  package func resolve(_ object: Location, as type: NamedType, path: [PathStep]) {}
  package func find(_ fault: BodyFault, _ finding: Finding, plan: SelectionPlan) {}
}

/// Passes on only the faults of a part that the app doesn't read, since its values are no use of the schema.
final class FaultObserver: BodyObserver {
  private let observer: any BodyObserver

  init(_ observer: any BodyObserver) { self.observer = observer }

  func find(_ fault: BodyFault, _ finding: Finding, plan: SelectionPlan) { observer.find(fault, finding, plan: plan) }
}

/// What is wrong at one place in a body's data.
package enum BodyFault {
  case missing(Slot, in: Value, type: NamedType)
  /// A key that isn't selected. `meant` is the absent key that it clearly stands for, if there is one.
  case unexpected(Value.Member, in: Value, type: NamedType, meant: Name?)
  /// A value that doesn't fit its type.
  case misfit(Value, TypeReference, Slot)
  /// A `__typename` that isn't a possible type, and the type that fits best.
  case typename(Value, declared: NamedType, resolved: NamedType)
}
