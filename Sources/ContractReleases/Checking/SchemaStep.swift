import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes
import SchemaChanges
import SwiftModels

/// The step from the schema that some releases were made for to another, and what it does to each of their operations.
///
/// The rules are those of `verify --against`. But an operation or a model is held against both schemas, and only what
/// is new counts, so that no fault that a release always had is blamed on a change.
struct SchemaStep: Sendable {
  /// A change as one operation meets it. A model can make a dangerous change a breaking one.
  struct Effect: Sendable {
    var change: SchemaChange
    /// What the operation's model throws on, or why the model doesn't settle it.
    var reason: String?
  }

  let changes: [SchemaChange]
  private let older: Project
  private let newer: Project
  private let isOfOrdinaryLock: Bool
  /// Whether an operation that no change touches may be invalid all the same.
  private let mayHideBreaks: Bool
  /// The fields and types that have changed.
  private var interests = NameIndex()
  private var changesByUse: [Use: [Int]] = [:]
  /// What the fields of interfaces are, in the types that implement them.
  private var changesByInterfaceField: [Use: [Int]] = [:]

  /// With `listingDeprecations`, those are among the changes.
  init(from group: ReleaseGroup, to schema: Schema, listingDeprecations: Bool) {
    older = Project(schema: group.schema, catalog: .empty, settings: .detached)
    newer = Project(schema: schema, catalog: .empty, settings: .detached)
    isOfOrdinaryLock = group.lock != nil
    changes = (group.lock?.uses.changes(to: schema) ?? SchemaDiff.changes(fromPart: group.schema, to: schema)).filter {
      listingDeprecations || $0.kind != .deprecationAdded
    }
    mayHideBreaks = group.schema.types.contains { $0.mayBeOneOf && schema[$0.name]?.isOneOf == true }
    for (index, change) in changes.enumerated() {
      if let name = change.coordinate.member { interests.add(name) }
      for case .received(let type) in change.touches { interests.add(type) }
      let isOfUse = change.kind == .deprecationAdded || change.kind == .fieldChangedKindSafe
      for use in isOfUse ? [.member(change.coordinate)] : change.touches {
        changesByUse[use, default: []].append(index)
      }
      guard change.kind == .fieldChangedKind else { continue }
      for interface in change.coordinate.type.flatMap({ group.schema[$0] })?.definition.interfaces ?? [] {
        changesByInterfaceField[.member(Coordinate(interface.name, change.coordinate.member)), default: []].append(
          index)
      }
    }
  }

  func effects(on shipped: ShippedOperation) throws -> [Effect] {
    let usage = shipped.usage(
      of: older.schema, fallback: newer.schema, interests: interests, withMergedFields: isOfOrdinaryLock)
    func met(_ table: [Use: [Int]]) -> [Effect] {
      guard !table.isEmpty else { return [] }
      return Set(usage.keys.flatMap { table[$0] ?? [] }).sorted().map { Effect(change: changes[$0]) }
    }
    var effects = met(changesByUse)
    let isTouched = effects.contains { $0.change.kind != .deprecationAdded }
    guard let operation = shipped.operation, !isOfOrdinaryLock else { return effects }
    if !shipped.models.isEmpty, case let hidden = met(changesByInterfaceField),
      !hidden.isEmpty || effects.contains(where: { $0.change.severity != .safe })
    {
      effects = try weigh(effects, and: hidden, byModelsOf: shipped, operation)
    }
    let open = shipped.openFaults
    guard !shipped.wasInvalid, isTouched || mayHideBreaks || !open.isEmpty else { return effects }
    let isBroken = effects.contains { $0.change.severity == .breaking }
    return effects
      + newErrors(of: operation, open: open).filter { !isBroken || open.contains($0.faultKey) }.map { error in
        // A fragment that can never apply is about the type that it names, and a conflict about no part of the schema.
        let about = error.coordinate ?? effects.first { $0.change.kind == .fieldChangedKindSafe }?.change.coordinate
        let root = Coordinate(newer.schema.rootName(operation.definition.kind))
        // Code that has shipped can take no advice.
        let message = String(error.message.split(separator: "; did you mean")[0])
        return Effect(change: SchemaChange(breaking: message, about: about ?? root, in: newer.schema))
      }
  }

  private func newErrors(of operation: ResolvedOperation, open: [String]) -> [Finding] {
    let errors = newer.validator.validate(operation).filter(\.isError)
    guard !errors.isEmpty else { return [] }
    let known = older.validator.validate(operation).filter { $0.isError && !open.contains($0.faultKey) }
    return errors.filter { error in !known.contains { $0.code == error.code && $0.location == error.location } }
  }

  /// Drops the changes that the models take, and makes those breaking that they throw on. The `hidden` count only so.
  private func weigh(
    _ effects: [Effect], and hidden: [Effect], byModelsOf shipped: ShippedOperation, _ operation: ResolvedOperation
  ) throws -> [Effect] {
    let (models, faults) = StoredModel.compare(
      try shipped.models.map { try StoredModel($0, at: shipped.location) }, of: operation,
      areSoleReaders: !shipped.mayHaveOtherReaders, from: older, to: newer)
    var all = effects + hidden
    let suspects = all.indices.filter { all[$0].change.concernsReplies }
    for fault in faults {
      let causes = suspects.filter { all[$0].change.subject.member.map(fault.causes.contains) == true }
      // An object of another type has other fields, of which no change tells.
      let retyped = suspects.filter { all[$0].change.kind == .fieldChangedKind }
      for index in [causes, retyped, suspects].first(where: { !$0.isEmpty }) ?? [] {
        all[index].change.severity = .breaking
        all[index].reason = all[index].reason ?? fault.message
      }
    }
    return all.indices.filter { index in
      all[index].reason != nil
        || (index < effects.count && !models.take(all[index].change, from: older.schema, to: newer.schema))
    }.map { index in
      var effect = all[index]
      if shipped.mayHaveOtherReaders, effect.reason == nil, effect.change.kind == .fieldChangedKind {
        effect.reason = "no model that is known throws on it, but other code may read the same reply"
      }
      return effect
    }
  }
}

extension SchemaChange {
  fileprivate var concernsReplies: Bool {
    [.fieldChangedKind, .valueAddedToEnum, .typeAddedToUnion, .interfaceAdded].contains(kind)
  }
}
