import ContractBase
import ContractFiles

/// The edits that one pass may make, and why it may not make the others.
struct EditPlan {
  /// Tells a fault from others, whichever of the contracts that share its text met it.
  struct Fault: Hashable {
    private let path: String?
    private let offset: Int?
    private let code: FindingCode
    private let step: PathStep?

    init(_ finding: Finding) {
      let place = finding.location?.resolved
      (path, offset, code, step) = (place?.path, place?.span.start, finding.code, finding.path?.last)
    }
  }

  /// For each file, in the order of its text.
  private(set) var edits: [Files.Identity: [(mend: Mend, edit: TextEdit)]] = [:]
  private(set) var refusals: [Fault: String] = [:]

  init(
    for survey: RepairSurvey, guessing: Bool, sparing protected: ProtectedText,
    mayEdit: (Files.Identity, _ path: String) -> Bool
  ) {
    let decision = MendArbiter.decide(survey.notes, guessing: guessing)
    for mend in decision.disputed {
      refuse(mend, because: "this text is shared with a contract that needs it as it is")
    }
    protected.update(to: survey)
    for (file, mends) in decision.accepted where mayEdit(file, mends[0].location.path) {
      add(mends, of: file, sparing: protected)
    }
  }

  /// The faults that the edits are for.
  var faults: Set<Fault> { Set(edits.values.joined().flatMap(\.mend.findings).map(Fault.init)) }

  private mutating func add(_ mends: [Mend], of file: Files.Identity, sparing protected: ProtectedText) {
    var swift = SwiftEditor()
    let lines = LineBreaks()
    for mend in mends {
      guard let edit = mend.notation.isSwift ? swift.edit(for: mend) : TextEditor.edit(for: mend, lines: lines) else {
        if mend.notation.isSwift { refuse(mend, because: "the edit would take out a hole, or lie in two literals") }
        continue
      }
      guard !mend.location.resolved.source.bytes[edit.range].elementsEqual(edit.text.utf8) else { continue }
      if let objection = protected.objection(to: edit, for: mend) {
        refuse(mend, because: objection)
      } else {
        edits[file, default: []].append((mend, edit))
      }
    }
    edits[file]?.sort {
      ($0.edit.range.lowerBound, $0.edit.range.count) < ($1.edit.range.lowerBound, $1.edit.range.count)
    }
  }

  private mutating func refuse(_ mend: Mend, because reason: String) {
    for finding in mend.findings { refusals[Fault(finding)] = reason }
  }
}
