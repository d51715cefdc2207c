import ContractBase
import ContractCore
import ContractFiles
import ContractLoading

/// The GraphQL in a project's folder that its configuration doesn't lead to, and that no run therefore checks.
package struct UncoveredFiles {
  package private(set) var lines: [String] = []
  /// The paths of those that hold what the app may send.
  package private(set) var withOperations: [String] = []

  /// `workspaces` are all of one configuration.
  package init(of workspaces: [Workspace]) throws {
    self.init(of: workspaces, in: try ProjectSurvey(folder: workspaces[0].configuration.folder))
  }

  init(of workspaces: [Workspace], in survey: ProjectSurvey) {
    let known = Set(workspaces.flatMap(\.knownFiles))
    func outside(_ files: [FileScanner.Entry], _ patterns: (Configuration) -> [String]) -> [FileScanner.Entry] {
      let exclusions = try? Exclusions(in: workspaces.flatMap { patterns($0.configuration) })
      return files.filter { !known.contains($0.status.identity) && exclusions?.covers($0.path) != true }
    }
    let operations = OperationCatalog(outside(survey.operationFiles, \.operations)).files.filter {
      !$0.operations.isEmpty
    }
    add(operations.map(\.path), "file", "of operations", key: "operations")
    let sources = SourceLibrary(outside(survey.swiftFiles, \.sources), in: survey.folder).files.filter { file in
      file.operations.texts.contains { !$0.isTest && !$0.mayBeProse && !$0.isGenerated }
        || file.replies.contains { reply in workspaces.contains { $0.pairer.pair(reply).operation != nil } }
    }
    withOperations = operations.map(\.path) + sources.filter { !$0.operations.texts.isEmpty }.map(\.entry.path)
    add(sources.map(\.entry.path), "Swift file", "with operations or replies", key: "sources")
    add(
      LooseFixture.all(among: outside(survey.jsonFiles, \.fixtures), in: workspaces).filter(\.pairing.isOfService).map(
        \.file.path), "JSON file",
      "with a reply", key: "fixtures")
  }

  private mutating func add(_ paths: [String], _ noun: String, _ detail: String, key: String) {
    guard !paths.isEmpty else { return }
    let limit = 10
    lines.append("Outside `\(key)`, and so not checked: \(counted(paths.count, noun)) \(detail).")
    lines += paths.prefix(limit).map { "  " + $0 } + (paths.count > limit ? ["  and \(paths.count - limit) more"] : [])
  }
}
