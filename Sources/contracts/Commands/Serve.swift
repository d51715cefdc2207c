import ContractBase
import ContractFiles
import ContractReports
import ContractRunner

extension Command {
  static let serve = Command(
    name: "serve", operands: "[PATH...] [-- COMMAND...]", summary: "Answer from the contracts over HTTP and WebSocket",
    details: "It checks every exchange, and on stopping fails if any was wrong. "
      + "With a COMMAND, it runs that with CONTRACTS_URL set, and then stops.",
    options: [.port, .host, .scenario, .files, .generate, .record, .allowMutations, .cors, .junit, .strict]
      + Option.inputs.filter { $0 != .fixtures } + [.absolutePaths, .contracts, .anyAddress, .alwaysVerbose]
  ) { arguments, terminal in
    guard arguments.trailing?.isEmpty != true else { throw UsageError("-- must be followed by the command to run") }
    let junit = OutputFile(arguments[.junit] ?? "reports/serve.xml", as: .report)
    let log = ServerLog(terminal)
    defer { log.flush() }
    // An earlier report mustn't stand for a run that is cut short, and a path that can't be written is best known now.
    func report(_ error: any Error) throws {
      guard Files.descriptor(behind: junit.path) == nil, Files.status(junit.path)?.isRegular != false else { return }
      try junit.write(JUnitReport.bytes(for: Verification(failure: error)))
    }
    var verification: Verification
    do {
      try report(Finding(.commandFailed, "the server didn't come to its verdict", at: nil))
      verification = try Serving(arguments, terminal: terminal, log: log).run()
    } catch let error where !(error is UsageError) {
      try? report(error)
      throw error
    }
    verification.redact(with: terminal.redactor)
    try junit.write(JUnitReport.bytes(for: verification))
    return verification.count(.failed) > 0 ? .failed : .passed
  }
}
