import ContractBase
import ContractLoading
import GraphQLTypes
import ProjectDoubts
import SwiftModels

/// What one project has, as `init` tells it.
struct Inventory {
  /// Its contracts and replies.
  let stubs: Int
  let faults: [Finding]
  private(set) var lines: [String] = []

  init(of workspace: Workspace, models: ProjectModels) {
    let project = workspace.project
    let loaded = workspace.contracts.map(in: .project(project)) {
      (contracts: $0.entries.filter { $0.contract != nil }.map(Self.noun), faults: $0.allFaults)
    }
    let nouns = loaded.flatMap(\.contracts).compactMap { $0 }
    stubs = nouns.count
    faults = loaded.flatMap(\.faults)
    let operations = project.catalog.operations
    let inSwift = operations.count { $0.isSentAsWritten && $0.text.persistedID == nil }
    let found =
      [counted(operations.count, "operation") + (inSwift > 0 ? " (\(inSwift) in Swift)" : "")]
      + Dictionary(grouping: nouns) { $0 }.sorted { $0.key < $1.key }.map { counted($1.count, $0) }
    lines = ["Found \(listed(found, "and"))\(workspace.name.map { " for \($0)" } ?? "")."]
    if case let read = operations.compactMap({ models[$0.operation]?.models }), !read.isEmpty {
      let generated = read.count { $0.first?.reason == "generated" }
      let bare = read.count(where: \.isEmpty)
      let parts = [
        (read.count - generated - bare, "a Decodable model"), (generated, "Apollo's generated code"),
        (bare, "none that was found"),
      ]
      let account = parts.filter { $0.0 > 0 }.map { "\($1) for \(counted($0, "operation"))" }
      lines.append("  What reads the replies: \(listed(account, "and")).")
    }
    lines += workspace.unseenBuilders.map {
      "  Not checked: what the app builds with \($0.subject). `contracts verify` says what to do."
    }
    let scalars = project.schema.types.filter {
      project.settings.conventions.takesAnyValue($0)
    }.map(\.name)
    guard !scalars.isEmpty else { return }
    lines.append(
      "  These custom scalars take any value until `scalars` gives their formats: \(listed(scalars.sorted(), "and", limit: 40))."
    )
  }

  @Sendable private static func noun(for entry: ContractFile.Entry) -> String? {
    if entry.contract?.origin == .recording {
      return entry.contract?.uncheckedReason == nil ? "recorded exchange" : nil
    }
    guard let pairing = entry.pairing else { return entry.contract?.origin == .source ? "Swift stub" : "contract" }
    return !pairing.isOfService ? nil : pairing.form == .fixture ? "fixture" : "Swift stub"
  }
}
