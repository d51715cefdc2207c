import ContractBase
import ContractFiles

extension Verification {
  /// Records the findings in a baseline, and takes them out. A run of part of the project replaces only its own part.
  mutating func record(in output: OutputFile, isConfigured: Bool, isPartial: Bool) throws {
    let path = output.path
    // One that can't be read, as after a merge, accepted nothing.
    let hasEarlier = Files.status(path).map { $0.size > 0 } == true
    let earlier = hasEarlier ? (try? Baseline(path: path)) ?? Baseline(recording: [], at: path) : nil
    let recorded = Baseline(recording: cases, at: path, keeping: isPartial ? earlier : nil)
    try output.write(Array(recorded.text.utf8))
    if let earlier { noteErrors(newSince: earlier) }
    let excused = counted(recorded.excuse(&cases).excused, "finding")
    let command = isConfigured ? "contracts verify" : "--baseline \(path)"
    notes.append("Recorded \(excused) in \(path). Commit it; `\(command)` now fails only on new ones.")
    noteInexcusable()
  }

  /// A baseline is often written again only to drop entries, and whatever has broken since would go in unseen.
  private mutating func noteErrors(newSince earlier: Baseline) {
    var unexcused = cases
    _ = earlier.excuse(&unexcused)
    let errors = unexcused.excusableErrors.distinct
    guard !errors.isEmpty else { return }
    notes.append("This accepts \(counted(errors.count, "error")) that \(earlier.path) didn't:")
    for error in errors {
      let place = error.location.map { "\($0.path):\($0.position.line): " } ?? ""
      notes.append("  \(place)\(error.message) [\(error.code)]")
    }
  }

  /// For a project whose baseline is yet to be written: offers the command that writes it, if that would excuse an error.
  mutating func offerBaseline(by command: [String]) {
    let errors = cases.excusableErrors
    // After a change to the schema it is no first run, and the way on is to handle the change.
    guard cases.contains(where: \.findings.hasErrors), !errors.contains(where: { $0.topic == .drift }) else { return }
    noteInexcusable()
    guard !errors.isEmpty else { return }
    baselineCommand = command.map(\.shellQuoted).joined(separator: " ")
  }

  /// Takes out the findings that the baseline excuses.
  package mutating func apply(_ baseline: Baseline, isPartial: Bool) {
    let outcome = baseline.excuse(&cases)
    var note = "\(baseline.path) excuses \(counted(outcome.excused, "known finding"))."
    if outcome.gone > 0, !isPartial {
      note += " It lists \(outcome.gone) that weren't found; drop them with --write-baseline."
    }
    if outcome.vague > 0 {
      note +=
        " For \(outcome.vague) it doesn't say which change it accepts, so a worse one would pass; --write-baseline records that."
    }
    notes.append(note)
    noteInexcusable()
  }

  private mutating func noteInexcusable() {
    let codes = Set(
      cases.flatMap { result in result.findings.filter { !Baseline.mayExcuse($0, in: result) }.map(\.code.rawValue) })
    guard !codes.isEmpty else { return }
    notes.append(
      "No baseline excuses \(listed(codes.sorted())) here, since that would also cover what wasn't checked; do as the message says, or leave a broken file out with a `!` pattern."
    )
  }
}

extension [CaseResult] {
  fileprivate var excusableErrors: [Finding] {
    flatMap { result in result.findings.errors.filter { Baseline.mayExcuse($0, in: result) } }
  }
}
