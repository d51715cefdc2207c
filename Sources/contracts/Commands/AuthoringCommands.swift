import ContractAuthoring
import ContractBase
import ContractReports
import ContractRunner

extension Command {
  static let initialize = Command(
    name: "init", operands: "", operand: nil,
    summary: "Set up a project from its schemas, operations, Swift files and JSON fixtures",
    details:
      "It also locks the schema. In a folder that has none of them, it writes a small example. It never overwrites a file.",
    options: Option.inputs + [.writeContracts]
  ) { arguments, terminal in
    guard arguments.positionals.isEmpty else { throw UsageError("init takes no paths; run it in the project's folder") }
    return try terminal.report(
      InitCommand.run(arguments.inputs(), writingContracts: arguments.has(.writeContracts)), on: [])
  }

  static let generate = Command(
    name: "generate", operands: "[OPERATION...]", operand: .text("OPERATION"),
    summary: "Write a passing contract for each operation that has none",
    details: "Its values are made up, or with --provider recorded.",
    options: Option.inputs + [.provider, .allowMutations, .variables]
  ) { arguments, terminal in
    let (inputs, provider) = (try arguments.inputs(takingPaths: false), try arguments.provider())
    let variables = try arguments.value(.variables, "a JSON object") {
      try? JSONParser.parse(Source(path: "--variables", text: $0)).root.members
    }
    if variables != nil, provider == nil { throw UsageError("--variables goes with --provider") }
    let workspaces = try inputs.workspaces()
    let outcome = try Generator.run(workspaces, names: arguments.positionals, variables: variables ?? []) { project in
      provider.map { Provider($0, network: inputs.network, project: project) }
    }
    return try terminal.report(outcome, on: workspaces)
  }

  static let coverage = Command(
    name: "coverage", operands: "[PATH...]", summary: "Show which possible replies no stub tries",
    details: "Only contracts that pass count.", options: Option.inputs + [.formatOfCoverage, .minimum, .verbose]
  ) { arguments, terminal in
    let format = try arguments.format(among: [.text, .json])
    let minimum = try arguments.value(.minimum, "a percentage from 0 to 100") { text in
      Double(text.hasSuffix("%") ? text.dropLast() : text[...]).flatMap { (0...100).contains($0) ? $0 : nil }
    }
    let workspaces = try arguments.inputs().workspaces()
    let status = try terminal.report([], on: workspaces)
    let coverage = try Coverage(of: workspaces)
    try terminal.write(
      format == .json
        ? JSONReport.bytes(for: coverage) : Array(CoverageReport.text(for: coverage, style: terminal.style).utf8))
    guard let minimum, coverage.percent < minimum else { return status }
    terminal.complain(
      "error: coverage is \(coverage.percentText)%, below the minimum of \(decimal(minimum, places: 1))%")
    return .failed
  }
}
