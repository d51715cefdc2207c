import ContractCore
import ContractReports
import ContractRunner
import ContractServer
import Foundation
import GraphQLSyntax

extension Command {
  static let serve = Command(
    name: "serve", operands: "[PATH...] [-- COMMAND...]", summary: "Answer from the contracts over HTTP and WebSocket",
    details: "It checks every exchange, and on stopping fails if any was wrong. "
      + "With a COMMAND, it runs that with CONTRACTS_URL set, and then stops.",
    options: [.port, .host, .scenario, .files, .generate, .record, .allowMutations, .cors, .junit, .strict]
      + Option.inputs.filter { $0 != .fixtures } + [.absolutePaths]
  ) { arguments, terminal in
    guard arguments.trailing?.isEmpty != true else { throw UsageError("-- must be followed by the command to run") }
    let junit = OutputFile(arguments[.junit] ?? "reports/serve.xml", as: .report)
    let log = ServerLog(terminal)
    defer { log.flush() }
    var verification: Verification
    do { verification = try Serving(arguments, terminal: terminal, log: log).run() } catch let error
      where !(error is UsageError)
    {
      // An earlier report mustn't stand for this run.
      try? junit.write(JUnitReport.bytes(for: Verification(failure: error)), isProjectRead: false)
      throw error
    }
    verification.redact(with: terminal.redactor)
    try junit.write(JUnitReport.bytes(for: verification))
    return verification.count(.failed) > 0 ? .failed : .passed
  }
}

/// One run of the server, from listening to its verdict.
private struct Serving {
  private let arguments: Arguments
  private let terminal: Terminal
  private let log: ServerLog
  private let project: ServedProject
  private let server: Server
  private let shutdown = DispatchSemaphore(value: 0)

  init(_ arguments: Arguments, terminal: Terminal, log: ServerLog) throws {
    self.arguments = arguments
    self.terminal = terminal
    self.log = log
    var options = try ServerOptions(arguments)
    var inputs = try arguments.inputs()
    inputs.paths.removeLast(arguments.trailing?.count ?? 0)
    inputs.soleProjectUse = "a server"
    let generates = arguments.has(.generate)
    let upstream = try arguments.provider(.record)
    project = try ServedProject(inputs, scenario: arguments[.scenario], generates: generates, records: upstream != nil)
    if let upstream {
      let recorder = Recorder(upstream, network: inputs.network, into: project.recordingFolder) { log.say($0) }
      options.spareContract = { recorder.contract(for: $0, hasFallback: generates) }
    }
    options.log = { log.say($0) }
    options.onShutdown = { [shutdown] in shutdown.signal() }
    Self.allowManyConnections()
    server = try Server(project, options: options)
  }

  func run() throws -> Verification {
    let stopwatch = Stopwatch()
    let child = Locked<ChildProcess?>(nil)
    Signals.handler.withLock { [shutdown] in
      $0 = { number in
        child.withLock { $0?.send(number) }
        shutdown.signal()
      }
    }
    try terminal.write(server.url + "\n")
    introduce()
    project.watch { [log, server] in Self.report($0, to: log, and: server.journal) }
    var faults: [Finding] = []
    if let words = arguments.trailing {
      log.flush()
      let variables = ["CONTRACTS_URL": server.url, "TEST_RUNNER_CONTRACTS_URL": server.url]
      try child.withLock { $0 = try ChildProcess(words, adding: variables) }
      if let failure = child.withLock({ $0 })?.failure() {
        faults = [Finding(.commandFailed, "\(words[0]) \(failure)", at: nil)]
      }
      child.withLock { $0 = nil }
    } else {
      shutdown.wait()
    }
    server.stop()
    var verification = verdict(with: faults)
    verification.seconds = stopwatch.seconds
    return verification
  }

  private func introduce() {
    let engine = project.engine
    let basis =
      engine.setting.project == nil ? "with no schema, so nothing is type-checked" : "checked against the schema"
    log.say("Serving \(counted(engine.routes.contracts.count, "contract")), \(basis). Watch at \(server.url)/_admin/")
    server.journal.note(project.findings)
    if project.findings.hasErrors { log.say("Those stubs are served as they are, and fail the run if they answer.") }
  }

  private static func report(_ reload: ServedProject.Reload, to log: ServerLog, and journal: Journal) {
    switch reload {
    case .loaded(let count, let warnings):
      journal.note(warnings)
      log.say("Reloaded \(counted(count, "contract")).")
    case .broken(let findings):
      journal.note(findings)
      log.say("That edit wasn't loaded; the last good state still answers.")
    }
  }

  private func verdict(with faults: [Finding]) -> Verification {
    let tally = server.journal.tally
    var findings = Rules.standard.judge(faults)
    if tally.requests == 0 {
      let message = "no request came, so nothing was checked; is the app pointed at \(server.url)?"
      findings += project.engine.setting.configuration.rules.judge([
        Finding(.missingRequest, message, at: nil).with(.warning)
      ])
    }
    let own = CaseResult(.file, name: "contracts serve", at: .line(1, of: "requests"), findings: findings)
    let verification = Verification(
      served: tally, others: findings.isEmpty ? [] : [own], isStrict: arguments.has(.strict))
    for finding in findings { log.say(.finding(finding)) }
    let failed = verification.cases.filter { $0.status == .failed }
    let outcome = failed.isEmpty ? "passed" : "failed: \(listed(failed.map(\.name), "and"))"
    log.say(
      "Served \(counted(tally.requests, "request")), with \(counted(verification.warningCount, "warning")); \(outcome)."
    )
    return verification
  }

  /// A shell's usual limit, 256 or 1,024, is too few: a connection that streams has three descriptors.
  private static func allowManyConnections() {
    #if canImport(Glibc)
      let resource = Int32(RLIMIT_NOFILE.rawValue)
    #else
      let resource = RLIMIT_NOFILE
    #endif
    var limit = rlimit()
    guard getrlimit(resource, &limit) == 0 else { return }
    limit.rlim_cur = max(limit.rlim_cur, min(limit.rlim_max, 8_192))
    setrlimit(resource, &limit)
  }
}

extension ServerOptions {
  fileprivate init(_ arguments: Arguments) throws {
    self.init()
    host = arguments[.host] ?? host
    fileFolders = arguments.all(.files)
    origins = arguments.all(.cors)
    if let odd = origins.first(where: { $0 != "*" && $0 != "null" && !$0.isOrigin }) {
      throw UsageError("--cors must be an origin, such as https://studio.example, not \(odd)")
    }
    ports =
      try arguments.value(.port, "a number up to 65535, or a range such as 8080-8090") { text in
        let bounds = text.split(separator: "-", omittingEmptySubsequences: false).map { UInt16($0) }
        guard bounds.count <= 2, let low = bounds[0], let high = bounds[bounds.count - 1], low <= high else {
          return nil
        }
        return Int(low)...Int(high)
      } ?? ports
  }
}

extension String {
  fileprivate var isOrigin: Bool { !RequestURL(self).origin.isEmpty && RequestURL(self).segments.isEmpty }
}
