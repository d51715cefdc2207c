import ContractFiles
import GraphQLSyntax

extension Verification {
  /// Records the findings in a baseline, and takes them out. A run of part of the project replaces only its own part.
  mutating func record(in output: OutputFile, isPartial: Bool) throws {
    let path = output.path
    let earlier = isPartial && Files.exists(path) ? try? Baseline(path: path) : nil
    let recorded = Baseline(recording: cases, at: path, keeping: earlier)
    try output.write(Array(recorded.text.utf8))
    let excused = counted(recorded.excuse(&cases).excused, "finding")
    notes.append("Recorded \(excused) in \(path); `--baseline \(path)` now fails only on new ones.")
    noteInexcusable()
  }

  /// Takes out the findings that the baseline excuses.
  mutating func apply(_ baseline: Baseline, named path: String, isPartial: Bool) {
    let outcome = baseline.excuse(&cases)
    var note = "\(path) excuses \(counted(outcome.excused, "known finding"))."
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
    notes.append("No baseline excuses \(listed(codes.sorted())) here, since that would also cover what wasn't checked.")
  }
}
