import ContractBase
import ContractCore
import ContractLoading
import ContractReports
import ContractRunner
import GraphQLSyntax

extension Command {
  static let schema = Command(
    name: "schema", operands: "[SOURCE...]", summary: "Print a schema as SDL, or check it",
    details: "Several sources are merged. With none, it is the project's schema.",
    options: [.check, .format, .schema, .project, .config, .header, .timeout, .verbose]
  ) { arguments, terminal in
    var inputs = try arguments.inputs(takingPaths: false)
    inputs.schema += arguments.positionals
    if !arguments.has(.check) { inputs.soleProjectUse = "printing a schema" }
    let sources =
      try inputs.schema.isEmpty
      ? inputs.configurations().filter(\.isInRun).map { try $0.schemaSources() } : [inputs.schema]
    guard arguments.has(.check) else {
      if arguments.has(.format) { throw UsageError("--format goes with --check") }
      let document = try SchemaSource.asWritten(sources[0], network: inputs.network).schema.document
      let text = Printer.print(document, prose: terminal.redactor.ignoringShortValues.redact)
      try terminal.write(terminal.redactor.ignoringAllButTokens.redact(text))
      return .passed
    }
    let format = try arguments.format()
    var verification = Verification()
    verification.cases = try sources.flatMap { try SchemaSource.check($0, network: inputs.network).cases }
    verification.redact(with: terminal.redactor)
    let count = verification.cases.reduce(0) { $0 + $1.findings.count }
    if format == .text {
      let verdict =
        count == 0 ? "The schema is valid." : "The schema breaks the specification in \(counted(count, "place"))."
      try terminal.write(
        (TextReport(style: terminal.style).findings(in: verification.cases) + [verdict, ""]).joined(separator: "\n"))
    } else {
      try terminal.report(verification, as: format)
    }
    return count == 0 ? .passed : .failed
  }

  static let diff = Command(
    name: "diff", operands: "OLD NEW", summary: "List the changes between two schemas",
    details: "It exits 1 on a breaking one. OLD may be a schema.lock, or git:REF for NEW as it was then.",
    options: [.format, .junit, .header, .timeout]
  ) { arguments, terminal in
    let (sources, format, network) = (arguments.positionals, try arguments.format(), try arguments.network())
    guard sources.count == 2 else { throw UsageError("diff takes two schemas: contracts diff OLD NEW") }
    let junit = arguments[.junit].map { OutputFile($0, as: .report) }
    var verification: Verification
    var failure: (any Error)?
    do {
      let comparison = try SchemaSource.changes(from: sources[0], to: sources[1], network: network)
      terminal.complain(comparison.doubts)
      verification = ChangeReport.verification(
        for: comparison.changes.map(ChangeImpact.init), in: RequestURL(sources[1]).redacted)
    } catch {
      verification = Verification(failure: error)
      failure = error
    }
    verification.redact(with: terminal.redactor)
    try junit?.write(JUnitReport.bytes(for: verification))
    if let failure { throw failure }
    let changes = verification.changes
    switch format {
    case .text: try terminal.write(ChangeReport.text(for: changes, style: terminal.style))
    case .json: try terminal.write(JSONReport.bytes(for: changes))
    case .github: try terminal.write(terminal.gitHub.text(for: changes))
    }
    return changes.contains { $0.change.severity == .breaking } ? .failed : .passed
  }
}
