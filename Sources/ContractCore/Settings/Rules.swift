import ContractBase

/// The `rules` of a configuration: the codes that are turned off, or given another level.
package struct Rules: Sendable {
  package enum Level: String, CaseIterable {
    case off, warning, error
  }

  package var levels: [FindingCode: Level] = [:]

  /// The levels that findings have by themselves, for work that reads no configuration.
  package static let standard = Rules()

  package mutating func turnOff(_ code: FindingCode) { levels[code] = .off }

  /// Whether an error of that code is no longer one.
  package func waives(_ code: FindingCode) -> Bool { levels[code] ?? .error != .error }

  package func judge(_ findings: [Finding]) -> JudgedFindings {
    let kept = levels.isEmpty ? findings : findings.compactMap(judged)
    return JudgedFindings(findings: kept, silenced: findings.count - kept.count)
  }

  private func judged(_ finding: Finding) -> Finding? {
    guard finding.topic != .file, let level = levels[finding.code] else { return finding }
    return level == .off ? nil : finding.with(level == .error ? .error : .warning)
  }
}

/// Findings that have had `rules` applied, so that their severities are the user's. Only these decide anything.
package struct JudgedFindings: RandomAccessCollection, Sendable {
  private var findings: [Finding]
  /// How many more there were, whose codes are turned off.
  package private(set) var silenced: Int

  fileprivate init(findings: [Finding], silenced: Int) {
    self.findings = findings
    self.silenced = silenced
  }

  package init() { self.init(findings: [], silenced: 0) }

  package var startIndex: Int { 0 }
  package var endIndex: Int { findings.count }
  package subscript(position: Int) -> Finding { findings[position] }

  package var hasErrors: Bool { findings.hasErrors }
  package var errors: [Finding] { findings.filter(\.isError) }
  package var distinct: JudgedFindings { JudgedFindings(findings: findings.distinct, silenced: silenced) }

  package func errors(about topics: Topic...) -> [Finding] {
    findings.filter { $0.isError && topics.contains($0.topic) }
  }

  package func keeping(where isKept: (Finding) -> Bool) -> JudgedFindings {
    JudgedFindings(findings: findings.filter(isKept), silenced: silenced)
  }

  /// Each finding gives way to itself, to some of its effects, or to nothing.
  package func replacing(_ replacement: (Finding) -> [Finding]) -> JudgedFindings {
    JudgedFindings(findings: findings.flatMap(replacement), silenced: silenced)
  }

  /// The same findings, with other words or places.
  package func reworded(_ change: (inout Finding) -> Void) -> JudgedFindings {
    var reworded = findings
    for index in reworded.indices {
      change(&reworded[index])
      assert(reworded[index].severity == findings[index].severity, "only rules decide a severity")
    }
    return JudgedFindings(findings: reworded, silenced: silenced)
  }

  package static func += (left: inout JudgedFindings, right: JudgedFindings) {
    left.findings += right.findings
    left.silenced += right.silenced
  }

  package static func + (left: JudgedFindings, right: JudgedFindings) -> JudgedFindings {
    JudgedFindings(findings: left.findings + right.findings, silenced: left.silenced + right.silenced)
  }
}
