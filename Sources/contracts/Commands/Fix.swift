import ContractAuthoring
import ContractBase

extension Command {
  static let fix = Command(
    name: "fix", operands: "[PATH...]", summary: "Mend stubbed bodies, and models, in place",
    details: "It edits only the faulty spans, and writes all of its files or none. It exits 1 if errors remain.",
    options: Option.inputs + [.safe, .guess, .dryRun, .verbose]
  ) { arguments, terminal in
    if arguments.has(.safe), arguments.has(.guess) { throw UsageError("give either --safe or --guess, not both") }
    let inputs = try arguments.inputs()
    let workspaces = try inputs.workspaces()
    guard workspaces.allSatisfy(\.unsettled.isEmpty) else {
      throw FatalFindings(
        workspaces[0].unsettled.map {
          $0.noting("fix edits nothing until it can tell whose each shared file is", at: nil)
        })
    }
    let repair = try Repair(
      workspaces, bystanders: inputs.projects(beside: workspaces), guessing: arguments.has(.guess))
    let log = repair.log(isVerbose: arguments.has(.verbose))
    let status = try terminal.report(repair.remaining, on: workspaces)
    let summary =
      [repair.summary(isDryRun: arguments.has(.dryRun))]
      + (status == .passed && repair.remaining.hasErrors ? ["The baseline excuses the errors that remain."] : [])
    if arguments.has(.dryRun) {
      // Only the diff goes to standard output, so that it can be piped to `git apply`.
      try terminal.write(repair.diff(forTerminal: terminal.isInteractive))
      terminal.complain((log + summary).map(\.printable).joined(separator: "\n"))
    } else {
      // The log quotes what is dropped, so it must be out before that is gone.
      try terminal.print(log)
      try repair.write()
      try terminal.print(summary)
    }
    return status
  }
}
