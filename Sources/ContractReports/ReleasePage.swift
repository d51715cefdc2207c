import ContractBase
import ContractReleases
import ContractRunner

/// The table of `contracts releases` as a page. It has no script: a cell links to the changes of its schema.
package enum ReleasePage {
  private static let style = """
    .scroll{overflow:auto;max-height:70vh}thead{position:sticky;top:0;z-index:1;background:var(--bg)}
    table{border-collapse:collapse}th,td{padding:4px 12px;text-align:left;vertical-align:top;border-top:1px solid var(--line)}
    thead th{overflow-wrap:normal;border:0;color:var(--dim);font-weight:600;vertical-align:bottom}
    tbody th,.grid td{white-space:nowrap;font-weight:400}tbody th{position:sticky;left:0;background:var(--bg)}
    .grid a{color:inherit}.grid .failed{background:color-mix(in srgb,var(--red) 13%,transparent)}
    .grid .warnings{background:color-mix(in srgb,var(--amber) 13%,transparent)}
    .grid .passed{background:color-mix(in srgb,var(--green) 10%,transparent)}
    .brief td{padding:4px 6px;text-align:center;border-left:1px solid var(--bg)}
    .brief thead th+th{writing-mode:vertical-rl;rotate:180deg;padding:6px 4px;white-space:nowrap;vertical-align:middle}
    .answer{font-size:16px;margin:14px 0}:target{outline:2px solid var(--line);outline-offset:4px;border-radius:4px}
    """

  package static func text(for tables: [ReleaseTable]) -> String {
    let isBroken = tables.contains(where: \.isBroken)
    let verdict = isBroken ? "Some are broken" : "All work"
    let heading = "<h1>contracts releases <span class=\"\(isBroken ? "failed" : "passed")\">\(verdict)</span></h1>\n"
    return HTML.page(titled: "releases", style: style, heading + tables.enumerated().map(html).joined())
  }

  private static func html(number: Int, for table: ReleaseTable) -> String {
    let last = table.columns[table.columns.count - 1]
    let shipped = table.set.releases.indices.filter { table.set.releases[$0].path != nil }.map { last.cells[$0] }
    let tiles = [
      (shipped.count(where: \.isBroken), "failed", "broken"), (shipped.count { !$0.isBroken }, "passed", "work"),
      (table.deprecations.count, "warnings", "deprecated, and in use"),
    ].map { "<div class=\"\($0 > 0 ? $1 : "")\"><b>\($0)</b>\($2)</div>" }
    let lists = table.columns.enumerated().reversed().filter { !$1.impacts.isEmpty }.map { position, column in
      "<details\(position == table.columns.count - 1 ? " open" : "")>"
        + "<summary><b>\(HTML.escaped(column.name))</b> <span class=\"dim\">\(counted(column.impacts.count, "change"))</span></summary>"
        + "<div id=\"c\(number)-\(position)\">\(column.impacts.map(row).joined())</div></details>\n"
    }
    return (table.project.map { "<h2>Project \(HTML.escaped($0))</h2>" } ?? "")
      + "<div class=\"tiles\">\(tiles.joined())</div>\n"
      + "<p class=\"answer\">With <b>\(HTML.escaped(last.name))</b>, \(HTML.escaped(ReleaseReport.oldest(in: last, of: table))).</p>\n"
      + (table.notes.isEmpty ? "" : "<ul>\(table.notes.map { "<li>\(HTML.prose($0))</li>" }.joined())</ul>\n")
      + grid(of: table, number: number) + (lists.isEmpty ? "" : "<h2>Whom each change breaks</h2>\n" + lists.joined())
      + deprecations(of: table)
  }

  private static func row(_ impact: ReleaseImpact) -> String {
    let severity = impact.change.severity
    let reason = impact.finding.notes.map { "<br><span class=\"dim\">\(HTML.escaped($0.message))</span>" }.joined()
    return
      "<div class=\"row\"><code class=\"\(severity == .breaking ? "failed" : "warnings")\">\(severity.rawValue)</code> "
      + "\(HTML.escaped(impact.message)) <span class=\"dim\">\(HTML.escaped(impact.place.description))</span>\(reason)</div>\n"
  }

  private static func deprecations(of table: ReleaseTable) -> String {
    guard !table.deprecations.isEmpty else { return "" }
    let rows = table.deprecations.map { deprecation in
      let (last, isInUse) = ReleaseReport.users(of: deprecation, in: table)
      let steps = (isInUse ? ["the working tree stops using it"] : []) + last.map { "\($0) is retired" }
      let cells = ["once " + listed(steps, "and"), deprecation.reason ?? ""].map { "<td>\(HTML.escaped($0))</td>" }
      return "<tr><th><code>\(HTML.escaped(deprecation.coordinate.description))</code></th>\(cells.joined())</tr>\n"
    }
    return
      "<h2>When each deprecated part can go</h2>\n<div class=\"scroll\"><table><thead><tr><th>Part</th><th>Can go</th>"
      + "<th>The schema's reason</th></tr></thead><tbody>\n\(rows.joined())</tbody></table></div>\n"
  }

  /// The newest release is at the top.
  private static func grid(of table: ReleaseTable, number: Int) -> String {
    let isBrief = table.columns.count > 4
    let head = table.columns.map { "<th>\(HTML.escaped($0.name))</th>" }.joined()
    let rows = table.set.names.enumerated().reversed().map { row, name in
      let cells = table.columns.enumerated().map { position, column in
        let cell = column.cells[row]
        let text = HTML.escaped(isBrief ? cell.mark : cell.phrase)
        guard cell.isBroken || cell.warnings > 0 else {
          return "<td class=\"\(cell.isTooNew ? "dim" : cell.hasDoubts ? "warnings" : "passed")\">\(text)</td>"
        }
        let title =
          cell.operations.isEmpty ? cell.phrase : "breaks " + listed(cell.operations.sorted(), "and", limit: 20)
        return "<td class=\"\(cell.isBroken ? "failed" : "warnings")\">"
          + "<a href=\"#c\(number)-\(position)\" title=\"\(HTML.escaped(title))\">\(text)</a></td>"
      }
      return "<tr><th>\(HTML.escaped(name.description))</th>\(cells.joined())</tr>\n"
    }
    return
      "<div class=\"scroll\"><table class=\"grid\(isBrief ? " brief" : "")\"><thead><tr><th>Release</th>\(head)</tr></thead>"
      + "<tbody>\n\(rows.joined())</tbody></table></div>\n"
      + (isBrief ? "<p class=\"dim\">\(HTML.escaped(ReleaseReport.legend))</p>\n" : "")
  }
}
