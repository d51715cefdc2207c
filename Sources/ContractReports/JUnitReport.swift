import ContractRunner
import GraphQLContracts
import GraphQLSyntax

/// JUnit XML that Jenkins's schema accepts: a flat list of suites, one for each file.
///
/// Jenkins and Azure read only a case's first failure, GitLab shows its text and Azure its message; so a case has one,
/// with both. GitLab drops a case that repeats a class name and a name, so none does.
package enum JUnitReport {
  /// How many of one case's findings are written out.
  private static let findingLimit = 100

  package static func bytes(for verification: Verification) throws -> [UInt8] {
    var (suites, positions) = ([[CaseResult]](), [String: Int]())
    for result in verification.cases {
      let position = positions[result.file] ?? suites.count
      if position == suites.count {
        positions[result.file] = position
        suites.append([])
      }
      suites[position].append(result)
    }
    let (xml, isError) = (XMLWriter(), !verification.didRun)
    func counts(_ cases: [CaseResult]) -> (failures: String, errors: String) {
      let failed = String(cases.count { $0.status == .failed })
      return isError ? ("0", failed) : (failed, "0")
    }
    var names = DistinctNames()
    let total = counts(verification.cases)
    xml.element(
      "testsuites",
      [
        "name": "contracts", "tests": String(verification.cases.count), "failures": total.failures,
        "errors": total.errors, "time": time(verification.seconds),
      ]
    ) {
      for cases in suites {
        let (file, own) = (cases[0].file, counts(cases))
        let className = FilePath.removingSuffix(file)
        xml.element(
          "testsuite",
          [
            "name": className, "tests": String(cases.count), "failures": own.failures, "errors": own.errors,
            "skipped": String(cases.count { $0.status == .skipped }), "time": time(cases.reduce(0) { $0 + $1.seconds }),
            "file": file,
          ]
        ) {
          for result in cases {
            xml.element(
              "testcase",
              ["name": names.name(result.name, in: className), "classname": className, "time": time(result.seconds)]
            ) {
              write(result, isError: isError, to: xml)
            }
          }
        }
      }
    }
    return try xml.finish()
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
