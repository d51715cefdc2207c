import ContractBase
import ContractFiles
import ContractRunner

/// Workflow commands, which GitHub Actions shows as annotations on a pull request.
package struct GitHubReport {
  /// Annotations need paths from the repository's root, which may be above the working directory.
  private let workspace: String?

  package init(workspace: String?) { self.workspace = workspace }

  /// How many of a cause's other places its annotation lists.
  private static var placeLimit: Int { 20 }

  /// GitHub shows only 10 errors for a step, so findings that share a cause share an annotation.
  package func text(for verification: Verification) -> String {
    let annotations = FindingGroup.groups(in: verification.cases, folding: true).map { group in
      let finding = group.findings[0]
      let title =
        finding.code.rawValue + (group.caseNames.isEmpty ? "" : " in \(listed(group.caseNames, "and", limit: 3))")
      let notes = finding.notes.map { ($0.location.map { "\($0): " } ?? "") + $0.message }
      let places = group.findings.dropFirst().prefix(Self.placeLimit).compactMap(\.location?.description)
      let others =
        group.remainder.map { [$0 + ":"] + places + (group.findings.count > Self.placeLimit + 1 ? ["…"] : []) } ?? []
      return annotation(
        finding.severity.rawValue, title: title, at: finding.location, lines: [finding.message] + notes + others)
    }
    let offer = verification.baselineCommand.map { [Verification.baselineOffer + " " + $0] } ?? []
    let summary = notices(verification.notes + offer) + [verification.scope, verification.tally]
    return (annotations + (verification.didRun ? summary : [])).joined(separator: "\n") + "\n"
  }

  package func text(forDiff diff: Verification) -> String {
    (annotations(for: diff.changes) + notices(diff.notes) + [ChangeReport.tally(of: diff.changes)]).joined(
      separator: "\n") + "\n"
  }

  /// The changes of each table's last schema, and what follows from them.
  package func text(for tables: [ReleaseTable]) -> String {
    let changes = tables.flatMap { $0.columns.suffix(1).flatMap(\.impacts) }.map(ChangeImpact.init)
    return (annotations(for: changes) + notices(tables.flatMap(ReleaseReport.answers))).joined(separator: "\n") + "\n"
  }

  private func annotations(for changes: [ChangeImpact]) -> [String] {
    changes.map { impact in
      let change = impact.change
      let level = change.severity == .breaking ? "error" : change.severity == .dangerous ? "warning" : "notice"
      return annotation(
        level, title: change.kind.rawValue, at: impact.finding?.location, lines: [impact.message] + impact.reasons)
    }
  }

  private func notices(_ notes: [String]) -> [String] {
    notes.map { annotation("notice", title: "contracts", at: nil, lines: [$0]) }
  }

  private func annotation(_ level: String, title: String, at location: Location?, lines: [String]) -> String {
    var properties = "title=\(Self.escaped(title, isProperty: true))"
    if let location {
      let inside = workspace.map { FilePath.relative(location.path, from: $0) }
      let path = inside.flatMap { $0.hasPrefix("../") ? nil : $0 } ?? location.path
      properties +=
        ",file=\(Self.escaped(path, isProperty: true)),line=\(location.position.line),col=\(location.position.column)"
    }
    return "::\(level) \(properties)::" + lines.map { Self.escaped($0, isProperty: false) }.joined(separator: "%0A")
  }

  private static func escaped(_ text: String, isProperty: Bool) -> String {
    let reserved = (isProperty ? "%\r\n:," : "%\r\n").unicodeScalars
    return text.unicodeScalars.map { scalar in
      guard reserved.contains(scalar) else { return String(scalar).printable }
      return (scalar.value < 16 ? "%0" : "%") + String(scalar.value, radix: 16, uppercase: true)
    }.joined()
  }
}
