import ContractBase
import ContractReports
import SchemaChanges

extension Command {
  private static let codes = FindingCode.allCases.map(\.rawValue)

  static let explain = Command(
    name: "explain", operands: "[CODE]", operand: .choice("CODE", codes),
    summary: "Say what a finding means, and how to mend or waive it",
    details: "A finding ends in its code, such as [missing-field]. With no CODE, it lists them all.", options: []
  ) { arguments, terminal in
    guard let given = arguments.positionals.first else {
      let rows = FindingCode.allCases.map { ($0.rawValue, $0.defaultSeverity.rawValue) }
      try terminal.write(table(rows.sorted(by: <)) + "\n")
      return .passed
    }
    guard arguments.positionals.count == 1 else { throw UsageError("explain takes one code") }
    // It may be pasted from a finding, with its brackets.
    let name = given.filter { !"[]".contains($0) }.lowercased()
    if SchemaChange.Kind(rawValue: name) != nil {
      try terminal.print([
        "\(name) is a kind of change to a schema, which `contracts diff` lists as breaking, dangerous or safe.",
        "For the first two, see `contracts explain breaking-change` and `contracts explain dangerous-change`.",
      ])
      return .passed
    }
    guard let code = FindingCode.named(name) else {
      let hint = Suggestions.hint(for: name, among: codes)
      throw UsageError(
        "no finding has the code \(given.shortened())" + (hint.isEmpty ? "; `contracts explain` lists them" : hint))
    }
    try terminal.write(Explanation(of: code).text)
    return .passed
  }
}
