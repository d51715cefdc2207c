import ContractBase
import ContractFiles
import ContractLoading
import SwiftModels

/// `contracts fix`: mends bodies in memory, pass after pass, since one mend can uncover the next.
package struct Repair {
  private struct Draft {
    let path: String
    let original: [UInt8]
    var bytes: [UInt8]
    var log: [RepairLog.Entry] = []
  }

  private static var passLimit: Int { 12 }

  private var drafts: [Files.Identity: Draft] = [:]
  /// Files that are left as they were, and why.
  private var abandoned: [Files.Identity: String] = [:]
  /// The errors that are left, each with the reason.
  package private(set) var remaining: [Finding] = []
  /// How many of those a guess would mend, and how many warnings.
  private var guessable = (errors: 0, warnings: 0)

  /// Without `guessing`, it makes only the edits that keep a body's meaning.
  package init(_ workspaces: [Workspace], bystanders: [Workspace], guessing: Bool) throws {
    let first = RepairSurvey(workspaces, bystanders: bystanders, drafts: [:])
    let models = zip(workspaces, ProjectModels.of(workspaces)).flatMap { $1.cases(chosenBy: $0.contracts.choice) }
    guard first.notes.contains(where: \.isChosen) || !first.faults.isEmpty || !models.isEmpty else {
      guard workspaces.contains(where: { !$0.project.catalog.operations.isEmpty }) else {
        throw workspaces[0].nothingToCheck()
      }
      throw Finding(.nothingToCheck, "no contract, reply or model was found, and fix never edits an operation", at: nil)
    }
    var survey = first
    let protected = ProtectedText(in: workspaces + bystanders)
    var plan = plan(for: survey, guessing: guessing, sparing: protected, first: first)
    for _ in 0..<Self.passLimit where !plan.edits.isEmpty {
      for (file, edits) in plan.edits { try apply(edits, to: file) }
      survey = RepairSurvey(workspaces, bystanders: bystanders, drafts: drafts.mapValues(\.bytes))
      let harmed = survey.files(harmedSince: first)
      if !harmed.isEmpty {
        for file in harmed.isSubset(of: drafts.keys) ? harmed : Set(drafts.keys) {
          drafts[file] = nil
          abandoned[file] = "editing this file would break it, or a contract that passes"
        }
        survey = RepairSurvey(workspaces, bystanders: bystanders, drafts: drafts.mapValues(\.bytes))
      }
      plan = self.plan(for: survey, guessing: guessing, sparing: protected, first: first)
    }
    if !guessing { plan = self.plan(for: survey, guessing: true, sparing: protected, first: first) }
    account(for: survey, refusals: plan.refusals, guesses: guessing ? [] : plan.faults)
    try mend(models, guessing: guessing)
  }

  /// To make a property optional is a guess, since the code that uses it must then change too.
  private mutating func mend(_ models: [ModelCase], guessing: Bool) throws {
    var seen: Set<Location> = []
    let marks = models.flatMap(\.optionalMarks).filter { seen.insert($0.place).inserted }
    let marked = Set(marks.map(\.finding.location))
    remaining +=
      models.flatMap(\.findings.errors).filter { $0.code != .modelNotOptional || !marked.contains($0.location) }
      .distinct
    for (path, marks) in Dictionary(grouping: marks, by: \.place.path).sorted(by: { $0.key < $1.key }) {
      guard let file = Files.status(path)?.identity else { continue }
      let objection =
        !guessing
        ? "it takes a guess, which --guess makes"
        : drafts[file] != nil
          ? "a reply in this file was mended first; run fix again"
          : (try? Files.requireWritable(path)) == nil ? "\(path) is read-only" : nil
      if let objection {
        remaining += marks.map { $0.finding.noting("not mended: \(objection)", at: nil) }
        if !guessing { guessable.errors += marks.count }
        continue
      }
      var text = marks[0].place.source.bytes
      for offset in marks.map(\.place.span.start).sorted(by: >) { text.insert(UInt8(ascii: "?"), at: offset) }
      let original = try Files.read(path)
      drafts[file] = Draft(
        path: path, original: original, bytes: TextFile.encode(text, like: original),
        log: marks.map { RepairLog.Entry(makingOptional: $0.finding, at: $0.place) })
    }
  }

  private mutating func plan(
    for survey: RepairSurvey, guessing: Bool, sparing protected: ProtectedText, first: RepairSurvey
  ) -> EditPlan {
    EditPlan(for: survey, guessing: guessing, sparing: protected) { mayEdit($0, at: $1, first) }
  }

  private mutating func mayEdit(_ file: Files.Identity, at path: String, _ survey: RepairSurvey) -> Bool {
    if (try? Files.requireWritable(path)) == nil { abandoned[file] = "\(path) is read-only" }
    if survey.hasUnheardUser(path) {
      abandoned[file] = "a contract that doesn't load may share this file; mend that first"
    }
    return abandoned[file] == nil
  }

  private mutating func account(
    for survey: RepairSurvey, refusals: [EditPlan.Fault: String], guesses: Set<EditPlan.Fault>
  ) {
    remaining = survey.faults
    for notes in survey.notes where notes.isChosen {
      for finding in notes.findings {
        let fault = EditPlan.Fault(finding)
        let takesGuess = guesses.contains(fault)
        if takesGuess { if finding.isError { guessable.errors += 1 } else { guessable.warnings += 1 } }
        guard finding.isError else { continue }
        var reason = takesGuess ? "it takes a guess, which --guess makes" : refusals[fault] ?? notes.refusal
        if !abandoned.isEmpty { reason = RepairSurvey.file(of: finding).flatMap { abandoned[$0] } ?? reason }
        remaining.append(
          finding.noting(reason.map { "not mended: \($0)" } ?? "not mended, in this contract", at: notes.owner))
      }
    }
  }

  /// Makes the edits that don't overlap; the others come up again in the next pass.
  private mutating func apply(_ edits: [(mend: Mend, edit: TextEdit)], to file: Files.Identity) throws {
    guard let source = edits.first?.mend.location.resolved.source else { return }
    var draft = try drafts[file] ?? { Draft(path: source.path, original: $0, bytes: $0) }(Files.read(source.path))
    var (text, copied, lastInsertion) = ([UInt8](), 0, -1)
    for (mend, edit) in edits where edit.range.lowerBound >= copied {
      // Each key that goes into an empty object is written as if it were the only one.
      if edit.range.isEmpty, edit.range.lowerBound == lastInsertion, case .add(_, _, let object) = mend.action,
        object.members?.isEmpty == true
      {
        text += ", ".utf8
      }
      lastInsertion = edit.range.lowerBound
      text += source.bytes[copied..<edit.range.lowerBound] + edit.text.utf8
      copied = edit.range.upperBound
      draft.log.append(RepairLog.Entry(mend, removing: source.bytes[edit.range], in: draft.path))
    }
    draft.bytes = TextFile.encode(text + source.bytes[copied...], like: draft.original)
    drafts[file] = draft
  }

  private var changed: [Draft] { drafts.values.filter { $0.bytes != $0.original }.sorted { $0.path < $1.path } }

  /// Writes every file, or none.
  package func write() throws {
    try Files.replaceAll(changed.map { Files.Replacement(path: $0.path, old: $0.original, new: $0.bytes) })
  }

  /// For a terminal, control characters are spelled out; for a pipe, the diff applies byte for byte.
  package func diff(forTerminal: Bool) -> [UInt8] {
    changed.flatMap { draft -> [UInt8] in
      let texts = [draft.original, draft.bytes].map {
        $0.contains(0) ? (try? TextFile.decode($0, path: ""))?.bytes ?? $0 : $0
      }
      let diff = UnifiedDiff.text(from: texts[0], to: texts[1], path: draft.path)
      guard forTerminal else { return diff }
      return diff.split(whereSeparator: \.isLineBreak).flatMap {
        ($0.map { $0 == "\t" ? UInt8(ascii: " ") : $0 }.text.printable + "\n").utf8
      }
    }
  }

  package func log(isVerbose: Bool) -> [String] {
    RepairLog(entries: changed.flatMap(\.log), isVerbose: isVerbose).lines
  }

  package func summary(isDryRun: Bool) -> String {
    let count = changed.reduce(0) { $0 + $1.log.count }
    let guesses = [(guessable.errors, "error"), (guessable.warnings, "warning")].filter { $0.0 > 0 }.map(counted)
    var clauses = [
      count > 0
        ? "\(isDryRun ? "Would make" : "Made") \(counted(count, "edit")) in \(counted(changed.count, "file"))"
        : guesses.isEmpty ? "Nothing to mend" : "Nothing to mend without a guess"
    ]
    if !guesses.isEmpty { clauses.append("`contracts fix --guess` has guesses for \(listed(guesses, "and"))") }
    if case let rest = remaining.count - guessable.errors, rest > 0 {
      clauses.append("\(counted(rest, "error")) must be mended by hand")
    }
    return clauses.joined(separator: "; ") + "."
  }
}
