import ContractBase
import ContractCore
import ContractRunner
import GraphQLTypes
import SchemaChanges

/// The output of `contracts diff`.
package enum ChangeReport {
  package static func text(for diff: Verification, style: TextStyle) -> String {
    let lines = lines(for: diff.changes, style: style)
    return (lines + (lines.isEmpty ? [] : [""]) + diff.notes.map(\.printable) + [tally(of: diff.changes)]).joined(
      separator: "\n") + "\n"
  }

  static func lines(for changes: [ChangeImpact], style: TextStyle) -> [String] {
    changes.flatMap { impact in
      let change = impact.change
      let label = change.severity.rawValue + String(repeating: " ", count: 9 - change.severity.rawValue.count)
      let line =
        style.paint(label, change.severity == .breaking ? .red : change.severity == .dangerous ? .yellow : .green)
        + "  \(impact.message.printable) " + style.paint("[\(change.kind.rawValue)]", .dim)
      return [line] + impact.reasons.map { String(repeating: " ", count: 11) + $0.printable }
    }
  }

  static func tally(of changes: [ChangeImpact]) -> String {
    guard !changes.isEmpty else { return "No changes." }
    let counts = SchemaChange.Severity.allCases.map { severity in
      "\(changes.count { $0.change.severity == severity }) \(severity.rawValue)"
    }
    return "\(counted(changes.count, "change")): \(counts.joined(separator: ", "))"
  }

  /// The changes as test cases, for JUnit: a breaking one fails, and with `isStrict` a dangerous one.
  package static func verification(for comparison: Comparison, in path: String, isStrict: Bool) -> Verification {
    var verification = Verification()
    verification.changes = comparison.changes
    verification.notes = comparison.notes
    verification.cases = comparison.changes.map { impact in
      let findings = impact.change.severity == .safe ? [] : [impact.finding].compactMap { $0 }
      var result = CaseResult(
        .file, name: impact.change.title, at: .line(1, of: path), findings: Rules.standard.judge(findings))
      result.decide(isStrict: isStrict)
      return result
    }
    if verification.cases.isEmpty {
      verification.cases = [CaseResult(.file, name: "no changes", at: .line(1, of: path))]
    }
    return verification
  }
}

extension ChangeImpact {
  /// The change, and whom it touches.
  var message: String { finding?.message ?? change.message }
  /// What the releases' models throw on.
  var reasons: [String] { finding?.notes.map(\.message) ?? [] }
}
