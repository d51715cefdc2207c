import ContractBase
import ContractRunner

/// Findings that share a cause, with the cases that have them.
struct FindingGroup {
  /// One for each place.
  private(set) var findings: [Finding] = []
  /// The case that has the first of them.
  private(set) var owner: CaseResult?
  private(set) var caseNames: [String] = []
  private(set) var caseTitles: [String] = []
  private var lastCase = -1

  /// Groups a run's findings, errors first. Without `folding`, only those at the very same place are one.
  static func groups(in cases: [CaseResult], folding: Bool) -> [FindingGroup] {
    struct Key: Hashable {
      let code: FindingCode
      let topic: Topic
      let isError: Bool
      let text: String
      var place: String?
      var offset = 0
    }
    var groups: [FindingGroup] = []
    var positions: [Key: Int] = [:]
    var seen: Set<Key> = []
    for (index, result) in cases.enumerated() {
      for finding in result.findings {
        let location = finding.location?.resolved
        let exact = Key(
          code: finding.code, topic: finding.topic, isError: finding.isError, text: finding.message,
          place: location?.source.path,
          offset: location?.span.start ?? 0)
        let key =
          folding
          ? Key(
            code: finding.code, topic: finding.topic, isError: finding.isError, text: finding.cause ?? finding.message)
          : exact
        let position = positions[key] ?? groups.count
        if position == groups.count {
          positions[key] = position
          groups.append(FindingGroup())
        }
        if seen.insert(exact).inserted {
          groups[position].findings.append(finding)
          if groups[position].owner == nil { groups[position].owner = result }
        }
        if groups[position].lastCase != index, result.kind != .file, result.kind != .release {
          groups[position].caseNames.append(result.name)
          groups[position].caseTitles.append(result.title)
        }
        groups[position].lastCase = index
      }
    }
    let filled = groups.filter { !$0.findings.isEmpty }
    return filled.filter(\.isError) + filled.filter { !$0.isError }
  }

  var isError: Bool { findings[0].isError }

  /// "and 55 more in 12 files", if there are more.
  var remainder: String? {
    guard findings.count > 1 else { return nil }
    return
      "and \(findings.count - 1) more in \(counted(Set(findings.dropFirst().map { $0.location?.path }).count, "file"))"
  }
}
