import ContractBase
import ContractRunner

/// A run of `verify` as a page.
package enum HTMLReport {
  /// How many places of one cause are written out.
  private static let detailLimit = 20

  package static func text(for verification: Verification) -> String {
    let cases = verification.cases
    let failed = cases.filter { $0.status == .failed }
    let verdict = verification.verdict
    let tiles = [
      (failed.count, "failed"), (verification.count(.passed), "passed"), (verification.count(.skipped), "skipped"),
      (verification.warningCount, "warnings"),
    ]
    let notes = verification.didRun ? [verification.scope] + verification.notes + verification.advice : []
    let passed = cases.filter { $0.status == .passed }
    let warnedFirst = passed.filter { !$0.findings.isEmpty } + passed.filter(\.findings.isEmpty)
    let changes = verification.changes.filter { !$0.affects.isEmpty } + verification.changes.filter(\.affects.isEmpty)
    let operations = (verification.coverage?.operations ?? []).sorted { $0.tried * $1.total < $1.tried * $0.total }
    let causes = FindingGroup.groups(in: cases, folding: true)
    let sections = [
      section("Errors", causes.filter(\.isError).enumerated().map { card($1, isOpen: $0 < 30) }),
      section("Warnings", causes.filter { !$0.isError }.map { card($0, isOpen: false) }),
      section("Drift", changes.map(row)),
      section("Coverage", intro: verification.coverage?.tally, operations.map(row)),
      section("Failed", failed.map(row)),
      section("Skipped", cases.filter { $0.status == .skipped }.map(row)),
      section("Passed", warnedFirst.map(row)),
    ]
    let body = """
      <header><h1>contracts <span class="\(failed.isEmpty ? "passed" : "failed")">\(verdict)</span></h1>
      <div class="tiles">\(tiles.map { "<div class=\"\($0 > 0 ? $1 : "")\"><b>\($0)</b>\($1)</div>" }.joined())</div>
      <ul>\(notes.map { "<li>\(HTML.prose($0))</li>" }.joined())</ul></header>
      <input id="filter" type="search" placeholder="Filter by name, file, code or message" aria-label="Filter">
      \(sections.joined())<script>\(HTMLAssets.script)</script>
      """
    return HTML.page(titled: verdict.lowercased(), body)
  }

  private static func section(_ title: String, intro: String? = nil, _ rows: [String]) -> String {
    guard !rows.isEmpty else { return "" }
    // A browser is slow to build many elements, even hidden ones, so the later rows are text, one a line, until shown.
    let limit = HTMLAssets.pageSize
    let lines = rows.map { "<div class=\"row\">\($0)</div>\n" }
    return "<section><h2>\(title) <small>\(rows.count)</small></h2>"
      + (intro.map { "<p>\(HTML.escaped($0))</p>" } ?? "")
      + "<div class=\"rows\">\(lines.prefix(limit).joined())</div>"
      + "<script type=\"text/plain\">\(lines.dropFirst(limit).joined())</script>"
      + "<button\(rows.count > limit ? "" : " hidden")>Show more</button></section>\n"
  }

  private static func row(_ result: CaseResult) -> String {
    let level =
      result.kind == .contract
      ? "contract, checked against \(HTML.escaped(result.basis))"
      : result.kind.rawValue + (result.readers.map { ", " + HTML.escaped($0) } ?? "")
    let codes = Dictionary(grouping: result.findings, by: \.code.rawValue).sorted { $0.key < $1.key }.map {
      " <code class=\"\($1.hasErrors ? "failed" : "warnings")\">\($0)</code>"
    }
    return "<div class=\"head\"><b>\(HTML.escaped(result.title))</b> <span class=\"dim\">\(label(result.project))"
      + "\(HTML.escaped(result.file)):\(result.position.line) · \(level)</span>\(codes.joined())"
      + (result.skipReason.map { " <i>\(HTML.prose($0))</i>" } ?? "") + "</div>"
  }

  /// One cause, with its first place in full.
  private static func card(_ cause: FindingGroup, isOpen: Bool) -> String {
    let first = cause.findings[0]
    let reach = cause.caseTitles.isEmpty ? "" : "in " + listed(cause.caseTitles, "and", limit: 8)
    let head =
      "<code class=\"\(cause.isError ? "failed" : "warnings")\">\(first.code.rawValue)</code> "
      + "\(HTML.prose(first.message))<br><span class=\"dim head\">\(label(cause.owner?.project))\(HTML.escaped(reach))</span>"
    return disclosure(head, isOpen: isOpen, Array(cause.findings.enumerated()), limit: detailLimit) { index, finding in
      let place = finding.location.map { (index == 0 ? "" : "also at ") + $0.description }
      let words = finding.message == first.message ? "" : " " + HTML.prose(finding.message)
      return "<p><span class=\"dim\">\(HTML.escaped(place ?? ""))</span>\(words)</p>"
        + (index == 0 ? details(of: finding) : "")
    }
  }

  private static func disclosure<Item>(
    _ head: String, isOpen: Bool = false, _ items: [Item], limit: Int, _ html: (Item) -> String
  ) -> String {
    guard !items.isEmpty else { return "<div class=\"head\">\(head)</div>" }
    let rest = items.count > limit ? "<p class=\"dim\">and \(items.count - limit) more</p>" : ""
    return
      "<details\(isOpen ? " open" : "")><summary>\(head)</summary>\(items.prefix(limit).map(html).joined())\(rest)</details>"
  }

  private static func details(of finding: Finding) -> String {
    var html = ""
    if finding.isError, let excerpt = finding.location.flatMap(Excerpt.init) {
      let before = excerpt.before.drop { $0 == " " }
      html +=
        "<pre><span class=\"dim\">\(excerpt.line)  </span>\(HTML.escaped(String(before)))<mark>\(HTML.escaped(excerpt.marked))</mark>\(HTML.escaped(excerpt.after))</pre>"
    }
    return html
      + finding.notes.map {
        "<p class=\"dim\">\(HTML.prose($0.message))\(HTML.escaped($0.location.map { ": \($0)" } ?? ""))</p>"
      }
      .joined()
  }

  private static func row(_ impact: ChangeImpact) -> String {
    let change = impact.change
    let color = impact.affects.isEmpty ? "dim" : change.severity == .breaking ? "failed" : "warnings"
    let reach = impact.affects.isEmpty ? "not used here" : "affects \(listed(impact.affectedNames, "and"))"
    return
      "<div class=\"head\"><code class=\"\(color)\">\(change.severity.rawValue)</code> \(HTML.escaped(change.message)) <span class=\"dim\">\(label(impact.project))\(HTML.escaped(reach))</span></div>"
  }

  private static func row(_ operation: Coverage.Operation) -> String {
    let head =
      "<span class=\"bar\"><span style=\"width:\(operation.tried * 100 / max(operation.total, 1))%\"></span></span> <b>\(HTML.escaped(operation.name))</b> "
      + "<span class=\"dim\">\(label(operation.project))\(operation.tried) of \(operation.total) · \(operation.contracts == 0 ? "no contract" : counted(operation.contracts, "contract"))</span>"
    return disclosure(head, operation.untried, limit: 8) { "<p>never tried: \(HTML.escaped($0.phrase))</p>" }
  }

  private static func label(_ project: String?) -> String { project.map { HTML.escaped($0) + " · " } ?? "" }
}

extension CaseResult {
  /// Its name, where its scenario takes the place of the number that tells it from its namesakes.
  var title: String { scenario.map { name.replacing(#/ #[0-9]+$/#, with: "") + " (\($0))" } ?? name }
}
