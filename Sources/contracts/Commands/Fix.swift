import ContractAuthoring
import GraphQLSyntax

extension Command {
  static let fix = Command(
    name: "fix", operands: "[PATH...]", summary: "Mend stubbed bodies in place",
    details: "It edits only the faulty spans, and never a selector or an operation. It exits 1 if errors remain.",
    options: Option.inputs + [.safe, .dryRun, .verbose]
  ) { arguments, terminal in
    let inputs = try arguments.inputs()
    let workspaces = try inputs.workspaces()
    try terminal.complain(ofDoubtsIn: workspaces)
    let repair = try Repair(
      workspaces, bystanders: inputs.projects(beside: workspaces), guessing: !arguments.has(.safe))
    let isDryRun = arguments.has(.dryRun)
    // Only the diff goes to standard output, so that it can be piped to `git apply`.
    if isDryRun { try terminal.write(repair.diff(forTerminal: terminal.isInteractive)) } else { try repair.write() }
    let outcome = repair.outcome(isDryRun: isDryRun, isVerbose: arguments.has(.verbose))
    terminal.complain(outcome.problems)
    if isDryRun {
      terminal.complain(outcome.lines.map(\.printable).joined(separator: "\n"))
    } else {
      try terminal.print(outcome.lines)
    }
    return outcome.problems.hasErrors ? .failed : .passed
  }
}
