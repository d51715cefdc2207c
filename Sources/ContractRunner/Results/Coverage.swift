import ContractCore
import ContractEngine
import ContractReplies
import ContractThreads
import GraphQLSyntax
import GraphQLTypes
import SwiftModels

/// Which of the replies that a server could send to each operation some passing stub tries.
package struct Coverage: Sendable {
  package struct Operation: Sendable {
    package let project: String?
    package let name: String
    package let file: String
    package let line: Int
    package let contracts: Int
    package let total: Int
    package let untried: [Variation]
    /// The selected fields that no model reads.
    package let unreadFields: [String]

    package var tried: Int { total - untried.count }
  }

  /// What one contract tries of one operation.
  struct Trial: Sendable {
    let operation: ResolvedOperation
    let isApp: Bool
    let variations: Set<Variation>
  }

  package let operations: [Operation]

  package var total: Int { operations.reduce(0) { $0 + $1.total } }
  package var tried: Int { operations.reduce(0) { $0 + $1.tried } }
  package var percent: Double { total == 0 ? 0 : Double(tried) * 100 / Double(total) }

  /// The contracts of one operation, and all that they try.
  private struct Tally: Sendable {
    let operation: ResolvedOperation
    var contracts = 0
    var tried: Set<Variation> = []
  }

  /// An operation of the app is one thing, and so are the selectors that have the same text.
  private enum Key: Hashable {
    case app(ObjectIdentifier)
    case selector([UInt8])
  }

  /// Covers these operations of the app, and whatever else the trials are of.
  init(_ trials: [Trial], of operations: [ResolvedOperation], in project: Project, models: ProjectModels) {
    var tallies = operations.filter { !$0.isLocal }.map { Tally(operation: $0) }
    var positions = Dictionary(tallies.enumerated().map { (Key.app(ObjectIdentifier($1.operation)), $0) }) { first, _ in
      first
    }
    for trial in trials where !trial.operation.isLocal {
      let key: Key =
        trial.isApp ? .app(ObjectIdentifier(trial.operation)) : .selector(RequestDocument([trial.operation]).text)
      let position = positions[key] ?? tallies.count
      if position == tallies.count {
        positions[key] = position
        tallies.append(Tally(operation: trial.operation))
      }
      tallies[position].contracts += 1
      tallies[position].tried.formUnion(trial.variations)
    }
    self.operations = tallies.concurrentMap { tally in
      let all = Variation.all(of: tally.operation, in: project.schema)
      let location = tally.operation.definition.location
      return Operation(
        project: project.settings.projectName, name: tally.operation.title, file: location.path,
        line: location.position.line, contracts: tally.contracts,
        total: all.count, untried: all.filter { !tally.tried.contains($0) },
        unreadFields: models[tally.operation]?.unreadFields ?? [])
    }
  }

  init(joining parts: [Coverage]) { operations = parts.flatMap(\.operations) }

  static func trials(of checked: CheckedContract, in project: Project) -> [Trial] {
    checked.targets.map { target in
      var variations: Set<Variation> = []
      if let reply = checked.rendered, checked.skipReason == nil, !checked.findings.hasErrors {
        let recorder = VariationRecorder()
        for body in reply.checkableBodies {
          _ = project.bodyChecker.check(body, against: target.expectation, observer: recorder)
        }
        variations = recorder.variations
        if reply.error != nil || reply.head.status >= 400 || reply.hasGraphQLErrors { variations.insert(.error) }
      }
      // Another text of an operation, or a recording of one, counts for the operation.
      let recorded =
        checked.contract.origin == .recording ? target.operation.name.flatMap { project.catalog.named($0).first } : nil
      let app = (target.app ?? recorded).map { project.catalog.family(of: $0)[0] }
      return Trial(operation: app?.operation ?? target.operation, isApp: app != nil, variations: variations)
    }
  }
}
