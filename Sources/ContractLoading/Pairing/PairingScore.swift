import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes

/// How much of a reply one operation, or the schema alone, accounts for.
struct PairingScore: Sendable {
  let operation: AppOperation?
  /// How many of the reply's keys are selected, leaving out `__typename`; and how many aren't, with all inside them.
  let explained: Int
  let unexplained: Int
  let errors: Int
  /// An operation with a hole for some of its fields would take any reply, so it is never said to fit one.
  private let isKnownInFull: Bool
  private let isValid: Bool
  /// How many keys are missing, counting each place in a list's items once.
  let absences: Int
  let hidesObjects: Bool
  /// The paths of the keys that are fields, and aren't selected.
  private let unselected: Set<[PathStep]>

  private final class Counter: BodyObserver {
    var explained = 0
    var unexplained = 0
    var hidesObjects = false
    var absent: Set<[PathStep]> = []
    var unselected: Set<[PathStep]> = []

    func visit(_ value: Value, as type: TypeReference, in slot: Slot, key: Location, path: [PathStep]) {
      if case .key = path.last, !slot.isTypename { explained += 1 }
      if value.isHole, slot.field?.selectionSet != nil { hidesObjects = true }
    }

    func find(_ fault: BodyFault, _ finding: Finding, plan: SelectionPlan) {
      // What lies under a key that isn't selected was counted with that key.
      if let path = finding.path, path.indices.contains(where: { unselected.contains(Array(path[..<$0])) }) { return }
      if case .unexpected(let member, _, _, _) = fault { unexplained += 1 + member.value.keyCount }
      if finding.code == .unselectedField { unselected.insert(finding.path ?? []) }
      if case .missing(let slot, _, _) = fault, !slot.isTypename { absent.insert(finding.path?.withoutIndices ?? []) }
    }
  }

  init(of body: ValueDocument, by operation: AppOperation?, in project: Project) {
    let counter = Counter()
    let expectation = operation.map { Execution($0, values: []).expectation } ?? .schema
    errors = project.bodyChecker.check(body, against: expectation, observer: counter).count(where: \.isError)
    let faults = operation.map(project.validate) ?? []
    isKnownInFull = !faults.contains { $0.code == .unreadSource }
    isValid = !faults.hasErrors
    self.operation = operation
    explained = counter.explained
    unexplained = counter.unexplained
    hidesObjects = counter.hidesObjects
    absences = counter.absent.count
    unselected = counter.unselected
  }

  var title: String { operation?.operation.title ?? "" }
  /// Whether it is just what the operation asks for.
  var fits: Bool { operation != nil && isKnownInFull && errors == 0 && unexplained == 0 }
  var explainsMost: Bool { explained > unexplained || unexplained == 0 }

  /// Higher is better. Operations that fit aren't told apart by their keys, so the reply's name decides among them.
  var rank: Rank {
    [
      fits.score, fits ? 0 : explained, (operation != nil).score, isKnownInFull.score, (errors == 0).score,
      isValid.score,
    ]
  }

  /// Whether the path leads to or through a key that isn't selected.
  func leavesUnselected(_ path: [PathStep]) -> Bool {
    path.indices.contains { unselected.contains(Array(path[...$0])) }
  }
}

extension Value {
  /// The keys at every depth, but for `__typename`.
  package var keyCount: Int {
    let members = members?.filter { $0.key != .typename } ?? []
    return (items ?? members.map(\.value)).reduce(members.count) { $0 + $1.keyCount }
  }
}
