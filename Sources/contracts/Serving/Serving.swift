import ContractBase
import ContractCore
import ContractLoading
import ContractReplies
import ContractRunner
import ContractServer
import ContractThreads
import Foundation

/// One run of the server, from listening to its verdict.
struct Serving {
  /// The error that keeps the files from loading, and how many requests had come when they first failed to.
  private struct UnloadedEdit {
    let error: Finding?
    let requests: Int
  }

  private let arguments: Arguments
  private let terminal: Terminal
  private let log: ServerLog
  private let project: ServedProject
  private let baseline: Baseline?
  private let server: Server
  private let shutdown = DispatchSemaphore(value: 0)
  private let unloadedEdit = Locked<UnloadedEdit?>(nil)

  init(_ arguments: Arguments, terminal: Terminal, log: ServerLog) throws {
    self.arguments = arguments
    self.terminal = terminal
    self.log = log
    var options = try ServerOptions(arguments)
    var inputs = try arguments.inputs()
    inputs.paths.removeLast(arguments.trailing?.count ?? 0)
    inputs.paths += arguments.all(.contracts)
    // To Voodoo, that flag names the endpoints.
    if let path = inputs.configurationPath, inputs.dialect == .voodoo,
      !Configuration.defaultNames.contains(where: path.hasSuffix)
    {
      inputs.paths.append(path)
      inputs.configurationPath = nil
    }
    inputs.soleProjectUse = "a server"
    let generates = arguments.has(.generate)
    let upstream = try arguments.provider(.record)
    project = try ServedProject(inputs, scenario: arguments[.scenario], generates: generates, records: upstream != nil)
    if let upstream {
      let recorder = Recorder(
        upstream, network: inputs.network, into: project.recordingFolder, suffix: project.configuration.contractSuffix
      ) { log.say($0) }
      options.spareContract = { recorder.contract(for: $0, hasFallback: generates) }
      options.replacement = { recorder.replacement(of: $0, for: $1) }
    }
    baseline = try Baseline(of: project.configuration)
    if let baseline {
      options.isExcused = { baseline.lists($0, inCase: $1.name, file: $1.file) }
    }
    ScriptConsole.write.withLock {
      $0 = { log.say(CredentialMask.apply(to: Array($0.utf8), hasPlainValues: false).text) }
    }
    options.log = { log.say($0) }
    options.onShutdown = { [shutdown] in shutdown.signal() }
    if arguments.trailing != nil { options.reasonToStay = "this server stops when its command ends" }
    Self.allowManyConnections()
    server = try Server(project, options: options)
  }

  func run() throws -> Verification {
    let stopwatch = Stopwatch()
    let child = Locked<ChildProcess?>(nil)
    Signals.handler.withLock { [shutdown] in
      $0 = { number in
        // A terminal sends Ctrl-C to the command itself, and a second would cut its cleaning up short.
        let isFromTerminal = number == SIGINT && [0, 1, 2].contains { tcgetpgrp($0) == getpgrp() }
        child.withLock { if !isFromTerminal { $0?.send(number) } }
        shutdown.signal()
      }
    }
    try terminal.write(server.url + "\n")
    introduce()
    project.watch { report($0) }
    var commandFindings: [Finding] = []
    if let words = arguments.trailing {
      log.flush()
      let variables = ["CONTRACTS_URL": server.url, "TEST_RUNNER_CONTRACTS_URL": server.url]
      try child.withLock { $0 = try ChildProcess(words, adding: variables) }
      if let failure = child.withLock({ $0 })?.failure()
        ?? (shutdown.wait(timeout: .now()) == .success ? "was interrupted" : nil)
      {
        commandFindings = [Finding(.commandFailed, "\(words[0]) \(failure)", at: nil)]
      }
      child.withLock { $0 = nil }
    } else {
      shutdown.wait()
    }
    server.stop()
    var verification = verdict(with: commandFindings)
    verification.seconds = stopwatch.seconds
    return verification
  }

  private func introduce() {
    let engine = project.engine
    let basis =
      engine.environment.project == nil ? "with no schema, so nothing is type-checked" : "checked against the schema"
    log.say("Serving \(counted(engine.routes.contracts.count, "contract")), \(basis). Watch at \(server.url)/_admin/")
    let unknown = baseline?.unlisted(project.findings) ?? project.findings
    let findings = unknown.filter(\.isError) + unknown.filter { !$0.isError }
    server.journal.note(Array(findings.prefix(20)))
    if findings.count > 20 { log.say("`contracts verify` shows the other \(counted(findings.count - 20, "finding")).") }
    if findings.hasErrors { log.say("Stubs that don't fit are served as they are, and fail the run if they answer.") }
  }

  private func report(_ reload: ServedProject.Reload) {
    switch reload {
    case .loaded(let count, let warnings):
      unloadedEdit.withLock { $0 = nil }
      server.journal.rejectedEdit = nil
      server.journal.note(warnings)
      log.say("Reloaded \(counted(count, "contract")).")
    case .broken(let findings):
      let requests = server.journal.tally.requests
      let error = findings.first(where: \.isError)
      unloadedEdit.withLock { $0 = UnloadedEdit(error: error, requests: $0?.requests ?? requests) }
      server.journal.rejectedEdit = error
      server.journal.note(findings)
      log.say("That edit wasn't loaded; the last good state still answers.")
    }
  }

  /// What the run as a whole has left unchecked.
  private func gaps(in tally: Journal.Tally) -> [Finding] {
    var gaps: [Finding] = []
    if tally.requests == 0, !tally.findings.values.contains(where: \.hasErrors) {
      let message = "no request came, so nothing was checked; point the app at \(server.url)"
      let finding = Finding(.missingRequest, message, at: nil)
      // A server that is started by hand may well be stopped unused.
      gaps.append(arguments.trailing == nil ? finding.with(.warning) : finding.waivable(by: .rule))
    }
    if tally.hasGraphQL, project.engine.environment.project == nil {
      let message = "there was no schema, so no GraphQL request or reply was type-checked; pass --schema"
      gaps.append(Finding(.uncheckedBody, message, at: nil).waivable(by: .rule))
    }
    if let edit = unloadedEdit.withLock({ $0 }), tally.requests > edit.requests {
      let message =
        "an edit was never loaded, so the files as they were before it answered "
        + counted(tally.requests - edit.requests, "request") + (edit.error.map { ": \($0.message)" } ?? "")
      gaps.append(Finding(.unreadEntry, message, at: edit.error?.location).waivable(by: .rule))
    }
    return gaps
  }

  private func verdict(with commandFindings: [Finding]) -> Verification {
    let tally = server.journal.tally
    var findings =
      Rules.standard.judge(commandFindings) + project.engine.environment.settings.rules.judge(gaps(in: tally))
    findings += project.engine.abandonedQueries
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
    host = arguments[.host] ?? (arguments.has(.anyAddress) ? "0.0.0.0" : host)
    fileFolders = arguments.all(.files)
    origins = arguments.all(.cors)
    isStrict = arguments.has(.strict)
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
