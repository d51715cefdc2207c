import ContractFiles
import ContractRunner
import ContractThreads

/// JUnit XML that Jenkins's schema accepts: a flat list of suites, one for each file of each project.
///
/// Jenkins and Azure read only a case's first failure, GitLab shows its text and Azure its message; so a case has one,
/// with both. GitLab drops a case that repeats a class name and a name, so none does.
package enum JUnitReport {
  private struct Suite {
    let name: String
    /// Each case's position in the run, and its name here.
    var cases: [(position: Int, name: String)] = []

    var className: String { FilePath.removingSuffix(name) }
  }

  /// How many of one case's findings are written out.
  private static let findingLimit = 100

  /// Loads libxml2, which is slow enough to be worth doing while other work goes on.
  @Sendable package static func warmUp() { _ = LibXML2.loaded }

  package static func bytes(for verification: Verification) throws -> [UInt8] {
    let isError = !verification.didRun
    let fragments = try suites(of: verification.cases).chunks(of: 64).concurrentMap { chunk in
      Result {
        let xml = try XMLWriter()
        for suite in chunk { write(suite, of: verification.cases, isError: isError, to: xml) }
        return try xml.finish()
      }
    }.map { try $0.get() }
    let failed = String(verification.count(.failed))
    return try XMLWriter.document(
      "testsuites",
      [
        "name": "contracts", "tests": String(verification.cases.count), "failures": isError ? "0" : failed,
        "errors": isError ? failed : "0", "time": time(verification.seconds),
      ], around: fragments)
  }

  private static func suites(of cases: [CaseResult]) -> [Suite] {
    var suites: [Suite] = []
    var positions: [String: Int] = [:]
    for index in cases.indices {
      let name = cases[index].suite
      let position = suites.last?.name == name ? suites.count - 1 : positions[name] ?? suites.count
      if position == suites.count {
        positions[name] = position
        suites.append(Suite(name: name))
      }
      suites[position].cases.append((index, cases[index].name))
    }
    // Files that differ only in their extension share a class name, so their cases are named as one group.
    for shared in Dictionary(grouping: suites.indices, by: { suites[$0].className }).values {
      var names = DistinctNames()
      for suite in shared { suites[suite].cases = suites[suite].cases.map { ($0, names.name($1, in: "")) } }
    }
    return suites
  }

  private static func write(_ suite: Suite, of all: [CaseResult], isError: Bool, to xml: XMLWriter) {
    func count(_ status: CaseResult.Status) -> String {
      String(suite.cases.count { all[$0.position].status == status })
    }
    let className = suite.className
    let failed = count(.failed)
    xml.element(
      "testsuite",
      [
        "name": className, "tests": String(suite.cases.count), "failures": isError ? "0" : failed,
        "errors": isError ? failed : "0", "skipped": count(.skipped),
        "time": time(suite.cases.reduce(0) { $0 + all[$1.position].seconds }),
        "file": all[suite.cases[0].position].file,
      ]
    ) {
      for (position, name) in suite.cases {
        xml.element("testcase", ["name": name, "classname": className, "time": time(all[position].seconds)]) {
          write(all[position], isError: isError, to: xml)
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
