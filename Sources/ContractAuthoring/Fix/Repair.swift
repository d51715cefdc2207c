import ContractCore
import ContractFiles
import GraphQLSyntax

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
  private var remaining: [Finding] = []

  /// Without `guessing`, it makes only the edits that keep a body's meaning.
  package init(_ workspaces: [Workspace], bystanders: [Workspace], guessing: Bool) throws {
    if let doubt = workspaces.lazy.flatMap(\.unsettled).first {
      throw Finding(
        .unusableSchema, "fix edits nothing until it can tell whose each shared file is", at: doubt.location)
    }
    let first = RepairSurvey(workspaces, bystanders: bystanders, drafts: [:])
    guard first.notes.contains(where: \.isChosen) || !first.faults.isEmpty else {
      guard workspaces.contains(where: { !$0.project.catalog.operations.isEmpty }) else {
        throw workspaces[0].nothingToCheck()
      }
      throw Finding(.nothingToCheck, "no contract or reply was found, and fix never edits an operation", at: nil)
    }
    var survey = first
    var disputed: [Mend] = []
    for _ in 0..<Self.passLimit {
      let decision = MendArbiter.decide(survey.notes, guessing: guessing)
      disputed = decision.disputed
      var didChange = false
      for (file, mends) in decision.accepted where mayEdit(file, at: mends[0].location.path, first) {
        didChange = try apply(mends, to: file) || didChange
      }
      guard didChange else { break }
      survey = RepairSurvey(workspaces, bystanders: bystanders, drafts: drafts.mapValues(\.bytes))
      let harmed = survey.files(harmedSince: first)
      guard !harmed.isEmpty else { continue }
      for file in harmed.isSubset(of: drafts.keys) ? harmed : Set(drafts.keys) {
        drafts[file] = nil
        abandoned[file] = "editing this file would break it, or a contract that passes"
      }
      survey = RepairSurvey(workspaces, bystanders: bystanders, drafts: drafts.mapValues(\.bytes))
    }
    let places = Set(disputed.compactMap(\.finding.location))
    remaining =
      survey.faults
      + survey.notes.filter(\.isChosen).flatMap { errors(leftIn: $0, disputedAt: places, guessing: guessing) }
  }

  private mutating func mayEdit(_ file: Files.Identity, at path: String, _ survey: RepairSurvey) -> Bool {
    if (try? Files.requireWritable(path)) == nil { abandoned[file] = "\(path) is read-only" }
    if survey.hasUnheardUser(path) {
      abandoned[file] = "a contract that doesn't load may share this file; mend that first"
    }
    return abandoned[file] == nil
  }

  private func errors(leftIn notes: BodyNotes, disputedAt places: Set<Location>, guessing: Bool) -> [Finding] {
    let guessed = Set(guessing ? [] : notes.mends.filter(\.isGuess).compactMap(\.finding.location))
    return notes.findings.filter(\.isError).map { finding in
      var reason = notes.refusal
      if notes.mends.contains(where: { $0.notation.isSwift && $0.finding.location == finding.location }) {
        reason = "the edit would take out a hole, or lie in two literals"
      }
      if finding.location.map(guessed.contains) == true { reason = "it takes a guess, and --safe makes none" }
      if finding.location.map(places.contains) == true {
        reason = "this text is shared with a contract that needs it as it is"
      }
      if !abandoned.isEmpty { reason = RepairSurvey.file(of: finding).flatMap { abandoned[$0] } ?? reason }
      return finding.noting(reason.map { "not mended: \($0)" } ?? "not mended, in this contract", at: notes.owner)
    }
  }

  /// Makes the edits that don't overlap; the others come up again in the next pass. Returns whether there were any.
  private mutating func apply(_ mends: [Mend], to file: Files.Identity) throws -> Bool {
    var swift = SwiftEditor()
    let lines = LineBreaks()
    let edits = mends.compactMap { mend in
      (mend.notation.isSwift ? swift.edit(for: mend) : TextEditor.edit(for: mend, lines: lines)).map {
        (mend: mend, edit: $0)
      }
    }
    .filter { !$0.mend.location.resolved.source.bytes[$0.edit.range].elementsEqual($0.edit.text.utf8) }
    .sorted { ($0.edit.range.lowerBound, $0.edit.range.count) < ($1.edit.range.lowerBound, $1.edit.range.count) }
    guard let source = edits.first?.mend.location.resolved.source else { return false }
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
      draft.log.append(RepairLog.Entry(mend, in: draft.path))
    }
    draft.bytes = TextFile.Encoding(of: draft.original).encode(text + source.bytes[copied...])
    drafts[file] = draft
    return true
  }

  private var changed: [Draft] { drafts.values.filter { $0.bytes != $0.original }.sorted { $0.path < $1.path } }

  package func write() throws {
    for draft in changed where try Files.read(draft.path) != draft.original {
      throw Finding(.unwritableFile, "\(draft.path) changed while it was being mended, so nothing was written", at: nil)
    }
    for draft in changed { try Files.write(draft.bytes, to: draft.path) }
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

  package func outcome(isDryRun: Bool, isVerbose: Bool) -> AuthoringOutcome {
    var lines = RepairLog(entries: changed.flatMap(\.log), isVerbose: isVerbose).lines
    let count = changed.reduce(0) { $0 + $1.log.count }
    let done =
      count == 0
      ? "Nothing to mend"
      : "\(isDryRun ? "Would make" : "Made") \(counted(count, "edit")) in \(counted(changed.count, "file"))"
    lines.append(done + (remaining.isEmpty ? "." : "; \(counted(remaining.count, "error")) must be mended by hand."))
    return AuthoringOutcome(lines: lines, problems: remaining)
  }
}
