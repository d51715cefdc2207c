import ContractBase
import ContractRunner
import GraphQLTypes

/// A run as text for a terminal: errors, then warnings, each cause once, then a summary.
package struct TextReport {
  private let style: TextStyle

  package init(style: TextStyle) { self.style = style }

  package func text(for verification: Verification) -> String {
    var lines = style.isVerbose && verification.didRun ? verification.cases.map(line) + [""] : []
    lines += findings(in: verification.cases)
    return (lines + (verification.didRun ? summary(of: verification) : [])).joined(separator: "\n") + "\n"
  }

  /// The findings, folded by cause unless verbose.
  package func findings(in cases: [CaseResult]) -> [String] {
    let groups = FindingGroup.groups(in: cases, folding: !style.isVerbose)
    let (errors, warnings) = (groups.filter(\.isError), groups.filter { !$0.isError })
    // Beside errors, warnings take a line each, so that the errors stay on the screen.
    let isBrief = !style.isVerbose && (!errors.isEmpty || warnings.count > 5)
    return section(errors, limit: 100, "error", lines)
      + section(warnings, limit: errors.isEmpty ? 20 : 5, "warning", isBrief ? briefLines : lines)
      + (isBrief && !warnings.isEmpty ? [""] : [])
  }

  private func section(_ groups: [FindingGroup], limit: Int, _ noun: String, _ show: (FindingGroup) -> [String])
    -> [String]
  {
    guard !style.isVerbose, groups.count > limit else { return groups.flatMap(show) }
    let hidden = groups.dropFirst(limit).reduce(0) { $0 + $1.findings.count }
    return groups.prefix(limit).flatMap(show) + [
      "and \(counted(hidden, "more \(noun)"))\(style.mayBeVerbose ? "; --verbose shows all" : "")"
    ]
  }

  private func lines(for group: FindingGroup) -> [String] {
    var lines = style.lines(for: group.findings[0])
    if let owner = group.owner, owner.kind == .contract || owner.kind == .operation {
      let others = group.caseNames.dropFirst().map { Value($0.shortened(to: 80)).json }
      let also = others.isEmpty ? "" : "; also in \(listed(others, "and", limit: style.isVerbose ? .max : 6))"
      lines.append(
        style.note(
          "in the \(owner.kind.rawValue) \(Value(owner.name.shortened(to: 200)).json)\(owner.context)\(also)",
          at: style.place(owner.file, owner.position)))
    }
    return lines + (group.remainder.map { ["  " + style.paint($0, .dim)] } ?? []) + [""]
  }

  private func briefLines(for group: FindingGroup) -> [String] {
    [style.headline(group.findings[0]) + (group.remainder.map { style.paint(" (\($0))", .dim) } ?? "")]
  }

  private func line(for result: CaseResult) -> String {
    let status = style.paint(
      result.status.rawValue, result.status == .failed ? .red : result.status == .passed ? .green : .yellow)
    let detail =
      result.skipReason ?? (result.kind == .contract ? "checked against \(result.basis)" : result.readers)
    return "\(status) \(result.kind.rawValue) "
      + "\(result.name) (\(result.project.map { $0 + ", " } ?? "")\(result.file):\(result.position.line))\(detail.map { ": \($0)" } ?? "")"
      .printable
  }

  private func summary(of verification: Verification) -> [String] {
    var lines: [String] = []
    let skipped = Dictionary(grouping: verification.cases.filter { $0.status == .skipped }) { $0.skipReason ?? "" }
    for (reason, cases) in skipped.sorted(by: { $0.key < $1.key }).prefix(style.isVerbose ? 0 : 10) {
      lines.append("Skipped \(listed(cases.map { Value($0.name).json }, "and", limit: 3)): \(reason)".printable)
    }
    lines += (verification.notes + verification.advice).map(\.printable)
    if let code = verification.firstFailingCode {
      lines.append("`contracts explain \(code)` says what that finding means, and how to mend it.")
    }
    lines.append(verification.scope)
    let isFailed = verification.count(.failed) > 0
    return lines + [
      style.paint(verification.tally, isFailed ? .red : .green)
        + style.paint(" in \(decimal(verification.seconds, places: 2)) s", .dim)
    ] + (verification.baselineCommand.map { ["", Verification.baselineOffer, "  " + $0.printable] } ?? [])
  }
}

extension CaseResult {
  /// "operation Book", for a reply that was paired with it; or else just the level.
  var basis: String { checkedAgainst.rawValue + (pairedWith.map { " \($0)" } ?? "") }

  /// For an operation: which models read its reply, and why they are taken to.
  var readers: String? {
    guard let models else { return nil }
    let readers = models.map { model in
      let why = model.use.map { "use at \($0.path):\($0.position.line)" } ?? model.reason
      return
        "\(model.name) (\(model.location.path):\(model.location.position.line), \(why == "generated" ? why : "by " + why))"
    }
    return readers.isEmpty ? "no model was found" : "read by " + listed(readers, "and")
  }

  /// What its name doesn't say of it.
  fileprivate var context: String {
    (project.map { " of \($0)" } ?? "") + (pairedWith.map { ", taken as a reply to \($0)" } ?? "")
  }
}

extension Verification {
  static let baselineOffer = "To accept today's findings, and from now on fail only on new ones, run:"

  var verdict: String { !didRun ? "Could not run" : count(.failed) == 0 ? "Passed" : "Failed" }

  fileprivate var firstFailingCode: FindingCode? {
    let findings = cases.lazy.filter { $0.status == .failed }.flatMap(\.findings)
    return (findings.first(where: \.isError) ?? findings.first)?.code
  }

  /// "9 passed, 1 failed, 0 skipped, 2 warnings"
  var tally: String {
    "\(count(.passed)) passed, \(count(.failed)) failed, \(count(.skipped)) skipped, \(counted(warningCount, "warning"))"
  }

  /// How much was checked, and against what.
  var scope: String {
    let contracts = cases.indices.filter { cases[$0].kind == .contract }.map { cases[$0].checkedAgainst }
    let models = cases.count { $0.kind == .model }
    let projects = Set(cases.map(\.project)).count
    let levels = CheckLevel.allCases.map { level in (level, contracts.count { $0 == level }) }.filter { $0.1 > 0 }
    let detail = levels.map {
      "\($1) against \($0 == .nothing ? "nothing" : $0 == .schema ? "the schema" : $0 == .selector ? "a selector" : "an operation")"
    }
    return
      "Checked \(counted(cases.count { $0.kind == .operation }, "operation"))"
      + (models > 0 ? ", \(counted(models, "model"))" : "") + " and \(counted(contracts.count, "contract"))"
      + (projects > 1 ? " of \(projects) projects" : "")
      + (detail.isEmpty ? "." : ": \(detail.joined(separator: ", ")).")
  }

  var advice: [String] {
    let cases = cases.indices.filter { !self.cases[$0].findings.isEmpty }.map { self.cases[$0] }
    let findings = cases.filter { $0.kind != .release }.flatMap(\.findings)
    let mendable = cases.filter(\.isEditable).flatMap(\.findings).count(where: \.isMendable)
    var advice: [String] = []
    if mendable > 0 {
      advice.append(
        "`contracts fix` can mend up to \(counted(mendable, "finding")) in bodies, some only with --guess; --dry-run shows how."
      )
    }
    if cases.contains(where: { $0.kind == .release && $0.findings.hasErrors }) {
      advice.append(
        "A release that is out can't be mended, so keep what it needs in the schema, or retire it by deleting its lock."
      )
    }
    if findings.contains(where: { $0.code == .breakingChange || $0.code == .dangerousChange }) {
      advice.append(
        "Once the app handles these changes, accept them with `contracts lock`; `contracts fix --guess` mends the bodies."
      )
    }
    return advice
  }
}
