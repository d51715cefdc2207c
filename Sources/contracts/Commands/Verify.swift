import ContractBase
import ContractCore
import ContractLoading
import ContractReports
import ContractRunner
import ContractThreads

extension Command {
  static let verify = Command(
    name: "verify", operands: "[PATH...]", summary: "Type-check and replay every contract, and look for drift",
    details: "With no PATH, it runs the whole project.",
    options: Option.inputs + [
      .against, .strict, .junit, .html, .markdown, .format, .filter, .shard, .provider, .allowMutations, .baseline,
      .writeBaseline, .verbose, .absolutePaths, .jobs, .timings,
    ]
  ) { arguments, terminal in
    Background(JUnitReport.warmUp)
    var options = try VerifyOptions(arguments)
    let format = try arguments.format()
    var context = WorkContext.current
    context.jobs = try arguments.value(.jobs, "a number from 1 to 256") {
      Int($0).flatMap { (1...256).contains($0) ? $0 : nil }
    }
    options.progress = terminal.progress("Checked", "files")
    let outputs = try ReportFiles(arguments)
    let status: ExitStatus = try context.run {
      try Verifier.run(options) { verification in
        terminal.status?.end()
        try options.timings.measure(.report) { try terminal.publish(verification, as: format, to: outputs) }
        return !verification.didRun ? .couldNotRun : verification.count(.failed) > 0 ? .failed : .passed
      }
    }
    for stage in Timings.Stage.allCases where arguments.has(.timings) {
      guard let seconds = options.timings[stage] else { continue }
      terminal.complain("\(stage.rawValue): \(decimal(seconds * 1000, places: 1)) ms")
    }
    return status
  }
}

private struct ReportFiles {
  let junit: OutputFile
  let html: OutputFile?
  let markdown: OutputFile?

  init(_ arguments: Arguments) throws {
    junit = OutputFile(arguments[.junit] ?? "reports/junit.xml", as: .report)
    html = arguments[.html].map { OutputFile($0, as: .report) }
    markdown = arguments[.markdown].map { OutputFile($0, as: .report) }
    try arguments.requireOwnFiles(for: [.junit, .html, .markdown, .writeBaseline], defaults: [.junit: junit.path])
  }
}

extension Terminal {
  /// Writes every report, even if one of them can't be written.
  fileprivate func publish(_ verification: Verification, as format: Arguments.Format, to files: ReportFiles) throws {
    let junit = Background { try JUnitReport.bytes(for: verification) }
    func write(_ text: (Verification) -> String, to file: OutputFile?) throws {
      try file?.write(Array(text(verification).utf8))
    }
    let outcomes = [
      Result { try report(verification, as: format) },
      Result { try files.junit.write(junit.value()) },
      Result { try write(HTMLReport.text, to: files.html) },
      Result { try write(MarkdownReport.text(for:), to: files.markdown) },
    ]
    for outcome in outcomes { try outcome.get() }
  }

  func report(_ verification: Verification, as format: Arguments.Format) throws {
    switch format {
    case .text where !verification.didRun: complain(verification.cases.flatMap(\.findings))
    case .text: try write(TextReport(style: style).text(for: verification))
    case .json: try write(JSONReport.bytes(for: verification))
    case .github: try write(gitHub.text(for: verification))
    }
  }
}

extension VerifyOptions {
  fileprivate init(_ arguments: Arguments) throws {
    self.init()
    inputs = try arguments.inputs()
    provider = try arguments.provider()
    shard = try arguments.value(.shard, "I/N, with I from 1 to N", Shard.init)
    filter = arguments[.filter]
    baseline = arguments[.baseline]
    baselineToWrite = arguments[.writeBaseline].map { OutputFile($0, as: .baseline) }
    // A header's value is a secret, and so may be what a URL holds.
    let choices = Option.inputs.filter { $0 != .header } + [.against]
    for option in choices where arguments.has(option) {
      let flag = "--" + option.name
      command +=
        option.value == nil
        ? [flag] : arguments.all(option).flatMap { [flag, SchemaLoader.isURL($0) ? RequestURL($0).redacted : $0] }
    }
    command += arguments.positionals
    isStrict = arguments.has(.strict)
    measuresCoverage = arguments.has(.html)
    if baselineToWrite != nil, shard != nil || filter != nil {
      throw UsageError("--write-baseline records the whole suite, so it can't go with --shard or --filter")
    }
  }
}
