import ContractBase
import ContractCore
import GraphQLTypes
import SchemaChanges

/// What reads the reply to one operation.
package struct OperationModels: Sendable {
  /// A model, and why it is taken to be the operation's.
  package struct Model: Sendable {
    package let name: String
    package let location: Location
    /// `comment`, `use`, `shape` or `generated`.
    package let reason: String
    /// Where the code names it, for one that is tied by use.
    package let use: Location?
  }

  package internal(set) var models: [Model] = []
  /// What is wrong with its generated code. Those of other models are their own cases'.
  package internal(set) var findings: [Finding] = []
  /// The paths of the selected fields that none of its models reads.
  package internal(set) var unreadFields: [String] = []
  var risks: [ModelReading.Risks] = []
  var mayHaveOtherReaders = false
  var candidates: [Candidate] = []
  /// Its generated documents, if they differ from it, since those are what the app sends.
  package internal(set) var staleCopies: [AppOperation] = []

  /// Whether all that reads the reply is known.
  package var areSoleReaders: Bool { !mayHaveOtherReaders && findings.isEmpty }
  /// Whether the models were held against a generated document, which asks for each object's `__typename`.
  package var expectTypenames: Bool { candidates.contains(where: \.setup.isGenerated) }

  /// Whether its models are known to decode the replies as they are after a change. `older` is the schema before that.
  package func take(_ change: SchemaChange, from older: Schema, to newer: Schema) -> Bool {
    guard !risks.isEmpty, areSoleReaders else { return false }
    switch change.kind {
    case .fieldChangedKind:
      guard let owner = change.coordinate.type, let name = change.coordinate.member, change.coordinate.argument == nil,
        let before = older.composite(owner)?[name]?.type, let after = newer.composite(owner)?[name]?.type
      else { return false }
      let isOnlyNullability = before.name == after.name && before.listDepth == after.listDepth
      return !risks.contains { $0.nulls.contains(name) || (!isOnlyNullability && $0.values.contains(name)) }
    case .valueAddedToEnum, .typeAddedToUnion, .interfaceAdded:
      guard case .received(let type) = change.touches.first else { return false }
      return !risks.contains { $0.types.contains(type) }
    default:
      return false
    }
  }
}
