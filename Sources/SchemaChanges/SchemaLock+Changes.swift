import ContractBase
import GraphQLSyntax
import GraphQLTypes

extension SchemaLock {
  /// The changes that touch the app that the lock was made for. What the lock lacks is no change.
  package func changes(to new: Schema) -> [SchemaChange] {
    let conflicts = conflicts(in: new)
    let all = SchemaDiff.changes(fromPart: schema, to: new).map { change in
      var change = change
      if change.kind == .fieldChangedKindSafe, let partner = conflicts[change.coordinate] {
        change.kind = .fieldChangedKind
        change.severity = .breaking
        change.message += ", so it conflicts with \(partner), which the app selects under the same key"
        change.touches = [.merged(change.coordinate, partner)]
      } else if change.kind == .requiredArgumentAdded || change.kind == .requiredDirectiveArgumentAdded {
        // A lock leaves out the optional arguments that the app doesn't give, so this may have been one.
        change.message = "\(change.coordinate) is now required"
      }
      return change
    }
    return SchemaChange.ordered(all.filter(concernsApp))
  }

  private func concernsApp(_ change: SchemaChange) -> Bool {
    switch change.kind {
    case .deprecationAdded, .fieldChangedKindSafe: true
    case .requiredInputFieldAdded: change.coordinate.type.map { uses.contains(.sent($0)) } == true
    default: change.touches.contains { if case .merged = $0 { true } else { uses.contains($0) } }
    }
  }

  /// The fields that share a response key with one of another shape in `new`, each with such a one.
  private func conflicts(in new: Schema) -> [Coordinate: Coordinate] {
    func type(of field: Coordinate) -> TypeReference? {
      field.type.flatMap { new[$0] }.flatMap { owner in field.member.flatMap { new.field($0, of: owner)?.type } }
    }
    var conflicts: [Coordinate: Coordinate] = [:]
    for case .merged(let first, let second) in uses {
      guard let one = type(of: first), let other = type(of: second), !one.hasSameWrappers(as: other) else { continue }
      for (field, partner) in [(first, second), (second, first)] {
        if conflicts[field].map({ partner.description < $0.description }) ?? true { conflicts[field] = partner }
      }
    }
    return conflicts
  }
}
