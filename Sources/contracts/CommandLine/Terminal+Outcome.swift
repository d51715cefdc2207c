import ContractAuthoring
import ContractBase
import ContractLoading
import ContractRunner
import ProjectDoubts

/// The ending of a command that reads projects, and has no cases.
extension Terminal {
  /// Prints the command's findings and what it couldn't see of the projects, but for what their baseline lists. An error
  /// among those fails the command, though it has done the rest of its work.
  func report(_ findings: [Finding], on workspaces: [Workspace]) throws -> ExitStatus {
    let all = workspaces.flatMap { $0.project.rules.judge($0.doubts() + $0.unreadSources) } + findings
    let baseline = try workspaces.first.flatMap { try Baseline(of: $0.configuration) }
    let findings = (baseline?.unlisted(all) ?? all).distinct
    complain(findings)
    return findings.hasErrors ? .failed : .passed
  }

  func report(_ outcome: AuthoringOutcome, on workspaces: [Workspace]) throws -> ExitStatus {
    let status = try report(outcome.findings, on: workspaces)
    try print(outcome.lines)
    return status
  }
}
