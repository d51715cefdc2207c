import ContractBase

extension Verification {
  /// Records the findings in a baseline, and takes them out. A run of part of the project replaces only its own part.
  mutating func record(in output: OutputFile, isConfigured: Bool, isPartial: Bool) throws {
    let path = output.path
    let recorded = Baseline(recording: cases, at: path, keeping: isPartial ? try? Baseline(path: path) : nil)
    try output.write(Array(recorded.text.utf8))
    let excused = counted(recorded.excuse(&cases).excused, "finding")
    let command = isConfigured ? "contracts verify" : "--baseline \(path)"
    notes.append("Recorded \(excused) in \(path). Commit it; `\(command)` now fails only on new ones.")
    noteInexcusable()
  }

  /// For a project whose baseline is yet to be written: offers the command that writes it, if that would excuse an error.
  mutating func offerBaseline(by command: [String]) {
    let errors = cases.flatMap { result in result.findings.errors.filter { Baseline.mayExcuse($0, in: result) } }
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
