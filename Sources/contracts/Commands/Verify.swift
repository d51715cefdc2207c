import ContractReports
import ContractRunner
import GraphQLContracts
import GraphQLSyntax

extension Command {
  static let verify = Command(
    name: "verify", operands: "[PATH...]", summary: "Type-check and replay every contract, and look for drift",
    details: "PATH defaults to contracts/.",
    options: Option.inputs + [
      .against, .strict, .junit, .html, .format, .filter, .shard, .provider, .allowMutations, .baseline, .writeBaseline,
      .verbose,
      .absolutePaths, .jobs, .timings,
    ]
  ) { arguments, terminal in
    var options = try VerifyOptions(arguments)
    let (format, progress) = (try arguments.format(), terminal.progress())
    if let jobs = try arguments.value(
      .jobs, "a number from 1 to 256", { Int($0).flatMap { (1...256).contains($0) ? $0 : nil } })
    {
      Concurrency.width.withLock { $0 = jobs }
    }
    options.progress = progress.update
    let verification = Verifier.run(options)
    progress.clear()

    let stopwatch = Stopwatch()
    let junitPath = arguments[.junit] ?? "reports/junit.xml"
    let junit = Background { try Files.write(JUnitReport.bytes(for: verification), to: junitPath) }
    let printed = Result { try terminal.report(verification, as: format) }
    let page = Result {
      try arguments[.html].map { try Files.write(Array(HTMLReport.text(for: verification).utf8), to: $0) }
    }
    try junit.value()
    try printed.get()
    try page.get()
    for (name, seconds) in verification.stages + [("report", stopwatch.seconds)] where arguments.has(.timings) {
      terminal.complain("\(name): \(decimal(seconds * 1000, places: 1)) ms")
    }
    return !verification.didRun ? .couldNotRun : verification.count(.failed) > 0 ? .failed : .passed
  }
}

extension Terminal {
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
    (against, filter, baseline, baselineToWrite) = (
      arguments[.against], arguments[.filter], arguments[.baseline], arguments[.writeBaseline]
    )
    (isStrict, measuresCoverage) = (arguments.has(.strict), arguments.has(.html))
    if baselineToWrite != nil, shard != nil || filter != nil {
      throw UsageError("--write-baseline records the whole suite, so it can't go with --shard or --filter")
    }
  }
}
