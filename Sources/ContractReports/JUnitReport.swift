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
    let isError = !verification.didRun
    let xml = XMLWriter()
    var names = DistinctNames()
    let cases = verification.cases
    let suites = Dictionary(grouping: cases.indices) { cases[$0].suite }.values.sorted { $0[0] < $1[0] }
    for positions in suites { write(suite: positions.map { cases[$0] }, isError: isError, names: &names, to: xml) }
    let failed = verification.count(.failed)
    // The root has none of the user's text, so nothing in it needs escaping.
    let opening = """
      <?xml version="1.0" encoding="UTF-8"?>
      <testsuites name="contracts" tests="\(cases.count)" failures="\(isError ? 0 : failed)" \
      errors="\(isError ? failed : 0)" time="\(time(verification.seconds))">

      """
    return try Array(opening.utf8) + xml.finish() + "</testsuites>\n".utf8
  }

  private static func write(suite: [CaseResult], isError: Bool, names: inout DistinctNames, to xml: XMLWriter) {
    let className = FilePath.removingSuffix(suite[0].suite)
    let failed = String(suite.count { $0.status == .failed })
    xml.element(
      "testsuite",
      [
        "name": className, "tests": String(suite.count), "failures": isError ? "0" : failed,
        "errors": isError ? failed : "0", "skipped": String(suite.count { $0.status == .skipped }),
        "time": time(suite.reduce(0) { $0 + $1.seconds }), "file": suite[0].file,
      ]
    ) {
      for result in suite {
        // Files that differ only in their extension share a class name, so their cases are named as one group.
        let name = names.name(result.name, in: className)
        xml.element("testcase", ["name": name, "classname": className, "time": time(result.seconds)]) {
          write(result, isError: isError, to: xml)
        }
      }
    }
  }

  private static func time(_ seconds: Double) -> String { decimal(seconds, places: 3) }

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
