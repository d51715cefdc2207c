import ContractBase
import GraphQLSyntax

/// Passes the uses that can't matter to a check of drift: no change touches them, and any lock has them in full.
///
/// Nearly every case has only such uses, and to show that is much quicker than to gather them with their places.
package final class UsageScreen: Sendable {
  private let touched: Set<Use>
  private let lock: SchemaLock?
  private let current: Schema
  /// The names of the fields, and of the fields' types, that have a use which doesn't pass.
  private let interests: NameIndex

  package init(touched: Set<Use>, lock: SchemaLock?, current: Schema) {
    self.touched = touched
    self.lock = lock
    self.current = current
    var interests = NameIndex()
    for use in touched {
      switch use {
      case .received(let type): interests.add(type)
      case .member(let field), .omitted(let field), .null(let field, _), .unknownArguments(let field):
        if let name = field.member { interests.add(name) }
      default: break
      }
    }
    for type in lock?.schema.types ?? [] where current[type.name]?.hasSemanticNulls == true {
      for field in type.members { interests.add(field.name) }
    }
    self.interests = interests
  }

  func passes(_ use: Use) -> Bool {
    guard touched.isEmpty || !touched.contains(use) else { return false }
    guard let lock else { return true }
    return lock.protects(use) && !lock.lacksMark(for: use, in: current)
  }

  /// For a field of the older schema: whether to select it passes, and to leave out an argument that that schema lacks.
  func passes(_ field: MemberDefinition) -> Bool {
    interests.count == 0 || (!interests.contains(field.name) && !interests.contains(field.type.name))
  }
}
