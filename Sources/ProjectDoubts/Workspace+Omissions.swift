import ContractBase
import ContractCore
import ContractLoading

extension Workspace {
  /// What was left out at the user's word, or for being no part of the project.
  package var omissions: [String] {
    var notes: [String] = []
    if !files.excluded.isEmpty {
      notes.append("`!` patterns leave out \(listed(files.excluded.sorted(), "and", limit: 3)).")
    }
    if sources.ignored > 0 { notes.append("Comments say to ignore \(counted(sources.ignored, "place")) in Swift.") }
    if sources.unreadEndpoints > 0 {
      notes.append(
        "The selector of \(counted(sources.unreadEndpoints, "endpoint")) is only known when its test runs, and the library checks it then."
      )
    }
    if case let unmade = project.catalog.operations.filter(\.text.isNeverMade), !unmade.isEmpty {
      notes.append(
        "The holes of \(listed(unmade.map(\.operation.title), "and", limit: 3)) weren't checked, since nothing in `sources` uses the struct that fills them."
      )
    }
    notes += builderNote.map { [$0] } ?? []
    if case let skippedStrings = project.catalog.selection.skippedStrings.filter({ !$0.mayBeSent }),
      !skippedStrings.isEmpty
    {
      let places = listed(
        skippedStrings.map(\.operation.definition.location).map { "\($0.path):\($0.position.line)" }, "and", limit: 3)
      notes.append(
        "Passed over \(counted(skippedStrings.count, "string")) whose root fields the schema lacks, as toy queries or prose: \(places)."
      )
    }
    return notes
  }
}
