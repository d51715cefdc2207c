import ContractCore
import GraphQLSyntax

/// Says what a run let through or couldn't see, so that a pass is never taken for more than it is.
struct RunNotes {
  let project: Project
  let drift: Drift?

  func notes(tolerated: [Finding], _ verification: Verification) -> [String] {
    var notes: [String] = []
    if !tolerated.isEmpty {
      let kinds = listed(Set(tolerated.map(\.code.rawValue)).sorted(), "and", limit: 3)
      notes.append(
        "The schema breaks the specification in \(counted(tolerated.count, "place")) (\(kinds)), and was used as it is; `contracts schema --check` lists them."
      )
    }
    let scalars = project.schema.types.filter(\.isCustomScalar).map(\.name)
    for use in project.configuration.scalarNames where !scalars.contains(use.name) {
      notes.append(
        "\(use.location): the schema has no custom scalar \(use.name)\(Suggestions.hint(for: use.name, among: scalars))"
      )
    }
    if verification.cases.contains(where: { $0.checkedAgainst == .schema }) {
      notes.append("Without the app's operations, a missing key can't be noticed; pass --operations.")
    }
    let silenced = verification.cases.reduce(0) { $0 + $1.findings.silenced }
    if silenced > 0 { notes.append("`rules` turn off \(counted(silenced, "finding")).") }
    guard let drift else { return notes + ["Changes of nullability go unnoticed until `contracts lock` is run."] }
    if drift.lockLacksMarks.withLock({ $0 }) {
      notes.append(
        "\(drift.older.name) doesn't record all that can be known of the fields in use; `contracts lock` adds the rest."
      )
    }
    let changes = verification.changes
    guard !changes.isEmpty else { return notes + ["No drift since \(drift.older.name)."] }
    let unused = changes.filter(\.affects.isEmpty)
    let breaking = unused.count { $0.change.severity == .breaking }
    return notes + [
      "\(counted(changes.count, "change")) since \(drift.older.name): \(changes.count - unused.count) used here, \(unused.count) not"
        + (breaking > 0 ? " (\(breaking) of those breaking)." : ".")
    ]
  }
}
