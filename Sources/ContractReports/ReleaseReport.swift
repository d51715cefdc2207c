import ContractBase
import ContractReleases
import ContractRunner

/// The output of `contracts releases`, as text and as JSON.
package enum ReleaseReport {
  /// Past this width, the columns are numbered, and named below the table.
  private static let widthLimit = 120
  static let legend =
    "ok: works; ok?: has warnings, or was invalid from the start; X: breaks; -: too new for that tag's schema"

  package static func text(for tables: [ReleaseTable], style: TextStyle) -> String {
    tables.map { table in
      // Earlier schemas lack much of what later releases use, so only the last one's changes are listed unasked.
      let changes = (style.isVerbose ? table.columns[...] : table.columns.suffix(1)).filter { !$0.impacts.isEmpty }.map
      {
        ["With \($0.name):".printable] + ChangeReport.lines(for: $0.impacts.map(ChangeImpact.init), style: style)
      }
      let title = table.project.map { [style.paint("Project \($0)", .bold)] } ?? []
      let sections = [title, grid(of: table, style: style)] + changes + [answers(of: table).map(\.printable)]
      return sections.filter { !$0.isEmpty }.map { $0.joined(separator: "\n") + "\n" }.joined(separator: "\n")
    }.joined(separator: "\n")
  }

  private static func grid(of table: ReleaseTable, style: TextStyle) -> [String] {
    let names = ["Release"] + table.set.names.map(\.description.printable)
    func width(_ texts: [String]) -> Int { texts.map(\.count).max() ?? 0 }
    let wide = table.columns.map { [$0.name.printable] + $0.cells.map(\.phrase) }
    let isBrief = table.columns.count > 1 && ([names] + wide).reduce(0) { $0 + width($1) + 2 } > widthLimit
    let columns = isBrief ? table.columns.enumerated().map { ["\($0 + 1)"] + $1.cells.map(\.mark) } : wide
    let widths = ([names] + columns).map(width)
    let rows = names.indices.map { row in
      ([names] + columns).enumerated().map { column, texts in
        let cell = row > 0 && column > 0 ? table.columns[column - 1].cells[row - 1] : nil
        let text =
          cell.map {
            style.paint(texts[row], $0.isTooNew ? .dim : $0.isBroken ? .red : $0.hasDoubts ? .yellow : .green)
          } ?? texts[row]
        return text
          + String(
            repeating: " ", count: column == columns.count ? 0 : widths[column] - texts[row].count + (isBrief ? 1 : 2))
      }.joined()
    }
    guard isBrief else { return rows }
    return rows + ["", legend]
      + table.columns.enumerated().map { "\($0 + 1): \($1.name.printable)" }
  }

  /// What a pass doesn't cover, the oldest release that works, and when each deprecated field can go.
  static func answers(of table: ReleaseTable) -> [String] {
    table.notes + table.columns.suffix(1).map { "With \($0.name), \(oldest(in: $0, of: table))." }
      + table.deprecations.map { "\($0.coordinate) is deprecated, and \(need(of: $0, in: table))." }
  }

  static func oldest(in column: ReleaseTable.Column, of table: ReleaseTable) -> String {
    table.oldestWorking(in: column).map { oldest, newest in
      oldest.map { "the oldest release from which all work is \($0)" }
        ?? "even the newest release, \(newest), is broken"
    }.joined(separator: "; ")
  }

  static func need(of deprecation: ReleaseSet.Deprecation, in table: ReleaseTable) -> String {
    let (last, isInUse) = users(of: deprecation, in: table)
    let shipped =
      last.count == 1
      ? "the last release that needs it is \(last[0])" : "the last releases that need it are \(listed(last, "and"))"
    return !isInUse
      ? shipped : "the working tree still uses it" + (last.isEmpty ? "" : ", as does \(listed(last, "and"))")
  }

  /// The last release of each series that needs it, and whether the working tree does.
  static func users(of deprecation: ReleaseSet.Deprecation, in table: ReleaseTable) -> (
    last: [ReleaseName], isInUse: Bool
  ) {
    let shipped = deprecation.releases.filter { table.set.releases[$0].path != nil }
    return (table.set.names.newest(at: shipped), shipped.count < deprecation.releases.count)
  }

  package static func json(for tables: [ReleaseTable]) -> [UInt8] {
    func names(_ all: some Sequence<some CustomStringConvertible>) -> Value { Value(all.map { Value($0.description) }) }
    let schemas = tables.flatMap { table in
      table.columns.map { column in
        Value(object: [
          "project": table.project.map(Value.init), "name": Value(column.name),
          "oldestWorking": names(table.oldestWorking(in: column).compactMap(\.oldest)),
          "changes": Value(column.impacts.map { JSONReport.value(for: ChangeImpact($0)) }),
        ])
      }
    }
    let releases = tables.flatMap { table in
      table.set.releases.enumerated().map { position, release in
        let results = table.columns.map { column in
          let cell = column.cells[position]
          return Value(object: [
            "schema": Value(column.name),
            "status": Value(cell.isTooNew ? "too-new" : cell.isBroken ? "broken" : "works"),
            "operations": names(cell.operations.sorted()), "warnings": Value(cell.warnings),
            "invalid": Value(cell.invalidCount),
          ])
        }
        return Value(object: [
          "project": table.project.map(Value.init), "name": Value(release.name.description),
          "file": release.path.map(Value.init),
          "results": Value(results),
        ])
      }
    }
    let deprecated = tables.flatMap { table in
      table.deprecations.map { deprecation in
        let (last, isInUse) = users(of: deprecation, in: table)
        return Value(object: [
          "project": table.project.map(Value.init), "coordinate": Value(deprecation.coordinate.description),
          "reason": deprecation.reason.map(Value.init), "lastReleases": names(last),
          "workingTree": Value(.boolean(isInUse)),
        ])
      }
    }
    return JSONReport.document([
      "releases": JSONReport.list(releases) { $0 }, "schemas": JSONReport.list(schemas) { $0 },
      "deprecated": JSONReport.list(deprecated) { $0 }, "notes": names(tables.flatMap(\.notes)).json,
    ])
  }
}

extension ReleaseTable.Cell {
  var phrase: String {
    guard !isTooNew else { return "too new" }
    guard isBroken || invalidCount == 0 else { return "\(invalidCount) invalid from the start" }
    guard isBroken else { return warnings > 0 ? "works, \(counted(warnings, "warning"))" : "works" }
    return operations.isEmpty
      ? "breaks"
      : "breaks \(operations.count == 1 ? operations.joined().shortened(to: 30).printable : counted(operations.count, "operation"))"
  }

  var hasDoubts: Bool { warnings > 0 || invalidCount > 0 }

  var mark: String { isTooNew ? "-" : isBroken ? "X" : hasDoubts ? "ok?" : "ok" }
}
