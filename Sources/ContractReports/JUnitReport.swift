import ContractCore
import ContractFiles
import ContractRunner

/// JUnit XML that Jenkins's schema accepts: a flat list of suites, one for each file of each project.
///
/// Jenkins and Azure read only a case's first failure, GitLab shows its text and Azure its message; so a case has one,
/// with both. GitLab drops a case that repeats a class name and a name, so none does.
package enum JUnitReport {
  /// How many of one case's findings are written out.
  private static let findingLimit = 100

  package static func bytes(for verification: Verification) throws -> [UInt8] {
    var (suites, positions) = ([[CaseResult]](), [String: Int]())
    for result in verification.cases {
      let suite = result.suite
      let position = positions[suite] ?? suites.count
      if position == suites.count {
        positions[suite] = position
        suites.append([])
      }
      suites[position].append(result)
    }
    // Files that differ only in their extension share a class name, so their cases are named as one group.
    for shared in Dictionary(grouping: suites.indices, by: { FilePath.removingSuffix(suites[$0][0].suite) }).values {
      var names = DistinctNames()
      for suite in shared {
        for index in suites[suite].indices { suites[suite][index].name = names.name(suites[suite][index].name, in: "") }
      }
    }
    let isError = !verification.didRun
    let fragments = try suites.chunks(of: 64).concurrentMap { chunk in
      let xml = XMLWriter(isFragment: true)
      for cases in chunk { write(suite: cases, isError: isError, to: xml) }
      return Result { try xml.finish() }
    }.map { try $0.get() }
    let (xml, failed) = (XMLWriter(), String(verification.count(.failed)))
    xml.element(
      "testsuites",
      [
        "name": "contracts", "tests": String(verification.cases.count), "failures": isError ? "0" : failed,
        "errors": isError ? failed : "0", "time": time(verification.seconds),
      ]
    ) {
      for fragment in [Array("\n".utf8)] + fragments { xml.insert(fragment) }
    }
    return try xml.finish()
  }

  private static func write(suite cases: [CaseResult], isError: Bool, to xml: XMLWriter) {
    let className = FilePath.removingSuffix(cases[0].suite)
    let failed = String(cases.count { $0.status == .failed })
    xml.element(
      "testsuite",
      [
        "name": className, "tests": String(cases.count), "failures": isError ? "0" : failed,
        "errors": isError ? failed : "0",
        "skipped": String(cases.count { $0.status == .skipped }), "time": time(cases.reduce(0) { $0 + $1.seconds }),
        "file": cases[0].file,
      ]
    ) {
      for result in cases {
        xml.element("testcase", ["name": result.name, "classname": className, "time": time(result.seconds)]) {
          write(result, isError: isError, to: xml)
        }
      }
    }
  }

  private static func time(_ seconds: Double) -> String { seconds < 0.0005 ? "0.000" : decimal(seconds, places: 3) }

  private static func write(_ result: CaseResult, isError: Bool, to xml: XMLWriter) {
    if result.status == .skipped { xml.element("skipped", ["message": result.skipReason ?? ""]) }
    guard !result.findings.isEmpty else { return }
    let (style, findings) = (TextStyle(), result.findings.filter(\.isError) + result.findings.filter { !$0.isError })
    let rest = findings.count > findingLimit ? ["and \(findings.count - findingLimit) more"] : []
    guard result.status == .failed else {
      return xml.element("system-out", lines: findings.prefix(findingLimit).map(style.headline) + rest)
    }
    let others = findings.count > 1 ? " (and \(findings.count - 1) more)" : ""
    xml.element(
      isError ? "error" : "failure",
      ["type": findings[0].code.rawValue, "message": style.place(findings[0].location) + findings[0].message + others],
      lines: findings.prefix(findingLimit).flatMap(style.lines) + rest)
  }
}

extension CaseResult {
  fileprivate var suite: String { project.map { "\($0)/\(file)" } ?? file }
}
