import ContractBase
import ContractCore
import ContractReports
import ContractRunner

extension Command {
  static let diff = Command(
    name: "diff", operands: "OLD... NEW",
    summary: "List the changes between two schemas, or those that break locked apps",
    details:
      "It exits 1 on a breaking one. OLD may be any number of locks or folders of locks, or git:REF for NEW as it was then.",
    options: [.strictOfDiff, .format, .junitOfDiff, .markdown, .directory, .header, .timeout]
  ) { arguments, terminal in
    let (sources, format, network) = (arguments.positionals, try arguments.format(), try arguments.network())
    guard sources.count >= 2, let new = sources.last else {
      throw UsageError("diff takes two schemas, or locks and a schema: contracts diff OLD NEW")
    }
    let junit = arguments[.junit].map { OutputFile($0, as: .report) }
    let markdown = arguments[.markdown].map { OutputFile($0, as: .report) }
    try arguments.requireOwnFiles(for: [.junit, .markdown])
    var verification: Verification
    var failure: (any Error)?
    do {
      let comparison = try Comparison(from: sources.dropLast(), to: new, network: network)
      terminal.complain(comparison.doubts)
      verification = ChangeReport.verification(
        for: comparison, in: RequestURL(new).redacted, isStrict: arguments.has(.strict))
    } catch {
      verification = Verification(failure: error)
      failure = error
    }
    verification.redact(with: terminal.redactor)
    try junit?.write(JUnitReport.bytes(for: verification))
    try markdown?.write(Array(MarkdownReport.text(forDiff: verification).utf8))
    if let failure { throw failure }
    switch format {
    case .text: try terminal.write(ChangeReport.text(for: verification, style: terminal.style))
    case .json: try terminal.write(JSONReport.bytes(for: verification.changes))
    case .github: try terminal.write(terminal.gitHub.text(forDiff: verification))
    }
    return verification.count(.failed) > 0 ? .failed : .passed
  }
}
