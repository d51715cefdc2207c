import ContractBase
import ContractReports
import ContractRunner

extension Command {
  static let releases = Command(
    name: "releases", operands: "[SCHEMA...]", summary: "Show which releases work with which schemas",
    details:
      "With no SCHEMA, it is the project's; git:PATTERN stands for the project's at each matching tag. It exits 1 on a break.",
    options: Option.inputs + [.format, .html, .verbose]
  ) { arguments, terminal in
    var inputs = try arguments.inputs(takingPaths: false)
    let (schemas, format) = (arguments.positionals, try arguments.format())
    if let given = schemas.last(where: { !$0.hasPrefix("git:") }) {
      inputs.soleProjectUse = "a SCHEMA"
      // The server's team may keep its schema where no default finds it.
      if try !inputs.configurations().contains(where: { $0.hasSchema() }) { inputs.schema = [given] }
    }
    let tables = try ReleaseTable.tables(
      inputs: inputs, schemas: schemas, progress: terminal.progress("Checked", "schemas"))
    let redact = terminal.redactor.ignoringAllButTokens.redact
    switch format {
    case .text: try terminal.write(redact(ReleaseReport.text(for: tables, style: terminal.style)))
    case .json: try terminal.write(redact(ReleaseReport.json(for: tables).text))
    case .github: try terminal.write(redact(terminal.gitHub.text(for: tables)))
    }
    try arguments[.html].map { OutputFile($0, as: .report) }?.write(Array(redact(ReleasePage.text(for: tables)).utf8))
    return tables.contains(where: \.isBroken) ? .failed : .passed
  }
}
