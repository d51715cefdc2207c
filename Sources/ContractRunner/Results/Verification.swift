import ContractBase
import ContractCore
import ContractReleases
import GraphQLTypes
import SchemaChanges
import SwiftModels

/// One test case: a contract, an operation, a model, a release or a change that touches some, or a file's other faults.
package struct CaseResult: Sendable {
  package enum Kind: String, Sendable {
    case contract, operation, model, release, file
  }

  package enum Status: String, Sendable {
    case passed, failed, skipped
  }

  package let kind: Kind
  package var name: String
  package let file: String
  package let position: Position
  package var project: String?
  package var scenario: String?
  /// For a reply that was found with no selector: the operation that it was checked against.
  package var pairedWith: String?
  /// For an operation: what reads its reply. Nil if the project has no Swift to look in.
  package var models: [OperationModels.Model]?
  /// For a change that touches releases: which, and in what operations.
  package var reach: (releases: [String], operations: [String])?
  package var checkedAgainst = CheckLevel.nothing
  package var findings: JudgedFindings
  /// Findings that the case's errors make moot, and that count again once a baseline has excused those.
  var hidden = JudgedFindings()
  package var skipReason: String?
  /// False if `fix` leaves its body alone, whatever is wrong with it.
  package var isEditable = true
  package var seconds = 0.0
  package var status = Status.passed
  /// The positions, among the run's changes, of those that touch this case.
  var changes: [Int] = []

  package init(_ kind: Kind, name: String, at location: Location, findings: JudgedFindings = JudgedFindings()) {
    self.kind = kind
    self.name = name
    self.findings = findings
    file = location.path
    position = location.position
  }

  package mutating func decide(isStrict: Bool) {
    status = findings.hasErrors || (isStrict && !findings.isEmpty) ? .failed : skipReason == nil ? .passed : .skipped
  }
}

/// A change to the schema, and the names of the cases or the operations that it touches.
package struct ChangeImpact: Sendable {
  package var change: SchemaChange
  package var affects: [String] = []
  package var project: String?
  /// The releases that it touches, if it was found in releases.
  package var releases: [String]?
  /// The change, with whom it touches, at its place in the newer schema.
  package var finding: Finding?

  package init(_ change: SchemaChange) { self.change = change }

  /// As `diff` reports it.
  init(_ change: SchemaChange, in newer: Schema) {
    self.change = change
    finding = Finding(change.findingCode, change.message, at: change.place(in: newer))
  }

  package init(_ impact: ReleaseImpact) {
    change = impact.change
    affects = impact.operations
    releases = impact.releases.map(\.description)
    finding = impact.finding
  }
}

/// All that a run of `verify` found. Every report is made from this value alone.
package struct Verification: Sendable {
  package var cases: [CaseResult] = []
  package var changes: [ChangeImpact] = []
  /// What the user should know about how much was checked.
  package var notes: [String] = []
  /// Whether the run got as far as checking. If not, its one case holds the reason.
  package private(set) var didRun = true
  /// After a first run that failed: the command that records its findings, so that only new ones fail.
  package var baselineCommand: String?
  package var coverage: Coverage?
  package var seconds = 0.0

  package init() {}

  /// A run that couldn't start.
  package init(failure error: any Error) {
    let findings = FatalFindings(error).findings
    let location = findings.first?.location ?? .line(1, of: "contracts")
    cases = [CaseResult(.file, name: "contracts could not run", at: location, findings: Rules.standard.judge(findings))]
    cases[0].status = .failed
    didRun = false
  }

  package func count(_ status: CaseResult.Status) -> Int { cases.indices.count { cases[$0].status == status } }
  package var warningCount: Int { cases.indices.reduce(0) { $0 + cases[$1].findings.count { !$0.isError } } }
}

extension Finding {
  /// Whether `contracts fix` mends findings of this kind.
  package var isMendable: Bool { topic == .body && (code.remedy == .fix || (code.remedy == .fixIfError && isError)) }
}
