import ContractBase
import ContractCore
import ContractRunner
import GraphQLTypes

/// The output of `contracts diff`.
package enum ChangeReport {
  package static func text(for changes: [ChangeImpact], style: TextStyle) -> String {
    let lines = changes.map(\.change).map { change in
      let label = change.severity.rawValue + String(repeating: " ", count: 9 - change.severity.rawValue.count)
      return style.paint(label, change.severity == .breaking ? .red : change.severity == .dangerous ? .yellow : .green)
        + "  \(change.message.printable) " + style.paint("[\(change.kind.rawValue)]", .dim)
    }
    return (lines + (lines.isEmpty ? [] : [""]) + [tally(of: changes)]).joined(separator: "\n") + "\n"
  }

  static func tally(of changes: [ChangeImpact]) -> String {
    guard !changes.isEmpty else { return "No changes." }
    let counts = SchemaChange.Severity.allCases.map { severity in
      "\(changes.count { $0.change.severity == severity }) \(severity.rawValue)"
    }
    return "\(counted(changes.count, "change")): \(counts.joined(separator: ", "))"
  }

  /// The changes as test cases, for JUnit: a breaking one fails.
  package static func verification(for changes: [ChangeImpact], in path: String) -> Verification {
    var verification = Verification()
    verification.changes = changes
    verification.cases = changes.map(\.change).map { change in
      let finding = Finding(
        change.severity == .breaking ? .breakingChange : .dangerousChange, change.message, at: change.location)
      var result = CaseResult(
        .file, name: "\(change.coordinate) (\(change.kind.rawValue))", at: .line(1, of: path),
        findings: Rules.standard.judge(change.severity == .safe ? [] : [finding]))
      result.decide(isStrict: false)
      return result
    }
    if changes.isEmpty { verification.cases = [CaseResult(.file, name: "no changes", at: .line(1, of: path))] }
    return verification
  }
}
