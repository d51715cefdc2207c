import ContractBase
import ContractRunner

/// A run for a CI job's page. Users' text stands only in a code block, where nothing is markup, a link or a mention.
package enum MarkdownReport {
  /// GitHub drops a step's summary that is over 1 MiB.
  private static let byteLimit = 500_000

  package static func text(for verification: Verification) -> String {
    text(for: verification, tally: verification.tally, report: TextReport(style: TextStyle()).text(for: verification))
  }

  package static func text(forDiff diff: Verification) -> String {
    guard diff.didRun else { return text(for: diff) }
    return text(
      for: diff, tally: ChangeReport.tally(of: diff.changes), report: ChangeReport.text(for: diff, style: TextStyle()))
  }

  private static func text(for verification: Verification, tally: String, report: String) -> String {
    let heading = "\(OutputFile.markdownHeading) \(verification.verdict.lowercased())"
    var size = 0
    let lines = report.utf8.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false).dropLast()
    let shown = lines.prefix { line in
      size += line.count + 1
      return size <= byteLimit
    }
    let body = shown.map { Array($0).text }.joined(separator: "\n")
    let longestRun = body.utf8.split { $0 != UInt8(ascii: "`") }.map(\.count).max() ?? 0
    let fence = String(repeating: "`", count: max(3, longestRun + 1))
    var parts = [heading]
    if verification.didRun { parts.append("**\(tally)**") }
    parts.append("\(fence)text\n\(body)\n\(fence)")
    if shown.count < lines.count { parts.append("\(counted(lines.count - shown.count, "more line")) didn't fit.") }
    return parts.joined(separator: "\n\n") + "\n"
  }
}
