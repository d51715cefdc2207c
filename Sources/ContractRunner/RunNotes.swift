import ContractBase
import ProjectDoubts

/// Says what a run let through or couldn't see, so that a pass is never taken for more than it is.
struct RunNotes {
  let checked: ProjectCases
  /// The custom scalars of all the run's schemas, since projects share their settings.
  let scalars: [Name]

  private var run: ProjectRun { checked.run }

  /// What holds for every project is said once, and the rest with its project's name.
  static func notes(of runs: [ProjectCases]) throws -> [String] {
    let scalars = runs.flatMap { $0.workspace.project.schema.types.filter(\.isCustomScalar).map(\.name) }
    let all = try runs.map { try $0.notes(scalars: scalars) }
    let common = all[0].filter { note in all.allSatisfy { $0.contains(note) } }
    return common
      + zip(runs, all).flatMap { run, notes in
        notes.filter { !common.contains($0) }.map { "\(run.workspace.name ?? ""): \($0)" }
      }
  }

  private var modelNotes: [String] {
    let models = run.runner.models
    var notes: [String] = []
    if case let bare = checked.cases.count(where: { $0.result.models?.isEmpty == true }), bare > 0 {
      notes.append(
        "No model was found for \(counted(bare, "operation")), so decoding wasn't checked there; --verbose lists them, and `// contracts: operation NAME` above a type names one."
      )
    }
    if !models.unreadTypes.isEmpty {
      notes.append(
        "In the models, \(counted(models.unreadTypes.count, "type")) couldn't be followed, and may take anything: \(listed(models.unreadTypes, "and", limit: 5))."
      )
    }
    if !models.emptyTypes.isEmpty {
      notes.append(
        "The schema lists no values of \(listed(models.emptyTypes.sorted(), "and", limit: 5)), so the enums that read them weren't checked."
      )
    }
    if models.mockCount > 0 {
      notes.append(
        "\(counted(models.mockCount, "Mock object")) of Apollo's needed no check, since the generated code gives their types."
      )
    }
    return notes
  }

  func notes(tolerated: [Finding]) -> [String] {
    var notes = run.workspace.omissions
    if !tolerated.isEmpty {
      let kinds = listed(Set(tolerated.map(\.code.rawValue)).sorted(), "and", limit: 3)
      notes.append(
        "The schema breaks the specification in \(counted(tolerated.count, "place")) (\(kinds)), and was used as it is; `contracts schema --check` lists them."
      )
    }
    for use in checked.workspace.configuration.scalarNames where !scalars.contains(use.name) {
      notes.append(
        "\(use.location): the schema has no custom scalar \(use.name)\(Suggestions.hint(for: use.name, among: scalars))"
      )
    }
    if checked.cases.contains(where: \.lacksOperations) {
      notes.append("Without the app's operations, a missing key can't be noticed; pass --operations.")
    }
    if case let partial = checked.cases.count(where: \.hidesObjects), partial > 0 {
      notes.append(
        "In \(counted(partial, "Swift stub")), a whole object is only known when the test runs, and wasn't checked.")
    }
    if case let count = checked.cases.count(where: { $0.unknownReply == .source }), count > 0 {
      notes.append(
        "The reply of \(counted(count, "endpoint")) is only known when its test runs, and the library checks it then.")
    }
    if case let count = checked.cases.count(where: { $0.unknownReply == .recording }), count > 0 {
      notes.append("No reply was saved for \(counted(count, "recorded request")), so only the request was checked.")
    }
    notes += modelNotes
    let silenced = checked.cases.reduce(0) { $0 + $1.result.findings.silenced }
    if silenced > 0 { notes.append("`rules` turn off \(counted(silenced, "finding")).") }
    guard let drift = run.runner.drift else {
      return notes
        + (run.hasNoPast ? ["There is no earlier schema to compare with; `contracts lock` records this one."] : [])
    }
    if drift.lockLacksMarks.withLock({ $0 }) {
      notes.append(
        "\(drift.older.name) doesn't record all that can be known of the fields in use; `contracts lock` adds the rest."
      )
    }
    let changes = checked.changes
    guard !changes.isEmpty else { return notes + ["No drift since \(drift.older.name)."] }
    let unused = changes.filter(\.affects.isEmpty)
    let breaking = unused.count { $0.change.severity == .breaking }
    if case let taken = drift.takenByModels.withLock(\.count), taken > 0 {
      notes.append("The app's models already take \(counted(taken, "change")) to the schema.")
    }
    return notes + [
      "\(counted(changes.count, "change")) since \(drift.older.name): \(changes.count - unused.count) used here, \(unused.count) not"
        + (breaking > 0 ? " (\(breaking) of those breaking)." : ".")
    ]
  }
}
