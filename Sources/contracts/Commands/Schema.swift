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
}
