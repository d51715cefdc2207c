import ContractAuthoring
import GraphQLSyntax

extension Command {
  static let fix = Command(
    name: "fix", operands: "[PATH...]", summary: "Mend stubbed bodies in place",
    details: "It edits only the faulty spans, and writes all of its files or none. It exits 1 if errors remain.",
    options: Option.inputs + [.safe, .guess, .dryRun, .verbose]
  ) { arguments, terminal in
    if arguments.has(.safe), arguments.has(.guess) { throw UsageError("give either --safe or --guess, not both") }
    let inputs = try arguments.inputs()
    let workspaces = try inputs.workspaces()
    try terminal.complain(ofDoubtsIn: workspaces)
    let repair = try Repair(
      workspaces, bystanders: inputs.projects(beside: workspaces), guessing: arguments.has(.guess))
    let log = repair.log(isVerbose: arguments.has(.verbose))
    if arguments.has(.dryRun) {
      // Only the diff goes to standard output, so that it can be piped to `git apply`.
      try terminal.write(repair.diff(forTerminal: terminal.isInteractive))
      terminal.complain(repair.remaining)
      terminal.complain((log + [repair.summary(isDryRun: true)]).map(\.printable).joined(separator: "\n"))
    } else {
      terminal.complain(repair.remaining)
      // The log quotes what is dropped, so it must be out before that is gone.
      try terminal.print(log)
      try repair.write()
      try terminal.print([repair.summary(isDryRun: false)])
    }
    return repair.remaining.hasErrors ? .failed : .passed
  }
}
