import ContractAuthoring
import ContractBase
import ContractLoading
import ContractReleases
import ContractRunner

extension Command {
  static let lock = Command(
    name: "lock", operands: "[PATH...]", summary: "Record the part of the schema that the app uses",
    details:
      "It writes contracts/schema.lock, or each project's own lock, which `verify` then compares the schema with. "
      + "It lists the breaking changes that it thereby accepts.",
    options: [.release] + Option.inputs
  ) { arguments, terminal in
    let inputs = try arguments.inputs()
    if let release = arguments[.release] { return try lock(release: release, inputs: inputs, terminal: terminal) }
    let workspaces = try inputs.workspaces(of: inputs.configurations(), scope: .whole(adding: inputs.paths))
    let lockings = workspaces.map(Locking.init)
    guard lockings.contains(where: { $0 != nil }) else { throw workspaces[0].nothingToCheck() }
    var outcome = AuthoringOutcome()
    for (workspace, locking) in zip(workspaces, lockings) {
      let path = workspace.configuration.locks.toWrite
      outcome.findings += locking?.errors ?? []
      outcome.lines +=
        try locking?.write(inputs: inputs) ?? [
          "\(path) wasn't written, since its project has no operation or contract."
        ]
    }
    let status = try terminal.report(outcome, on: workspaces)
    if status == .failed {
      terminal.complain("A lock protects only what is valid and can be read, so run it again once these are mended.")
    }
    if workspaces[0].configuration.path != nil,
      let uncovered = try? UncoveredFiles(of: workspaces + inputs.projects(beside: workspaces))
    {
      for line in uncovered.lines { terminal.complain(line.printable) }
    }
    return status
  }

  private static func lock(release: String, inputs: Inputs, terminal: Terminal) throws -> ExitStatus {
    var locking = try ReleaseLocking(inputs: inputs) { (try? UncoveredFiles(of: $0))?.withOperations ?? [] }
    if release.hasPrefix("git:") {
      try locking.lock(tagsMatching: String(release.dropFirst(4)), progress: terminal.progress("Read", "tags"))
    } else {
      try locking.lock(as: ReleaseName(release))
    }
    let baseline = try Baseline(of: locking.configurations[0])
    let findings = baseline?.unlisted(locking.findings) ?? locking.findings
    terminal.complain(findings)
    try terminal.print(locking.lines)
    return findings.hasErrors ? .failed : .passed
  }
}
