import ContractBase
import ContractLoading
import SwiftModels

extension Coverage {
  /// What `contracts coverage` reports.
  package init(of workspaces: [Workspace]) throws {
    self.init(
      joining: try zip(workspaces, ProjectModels.of(workspaces)).map { workspace, models in
        let project = workspace.project
        let trials = workspace.mapContracts { Self.trials(of: $0, in: project) }
        let files = workspace.chosenOperationFiles
        // What couldn't be read of Swift is reported with the project's other doubts.
        let faults = project.rules.judge(trials.faults + files.flatMap(\.faults)).errors.filter { $0.topic != .project }
        let errors = try Baseline(of: workspace.configuration)?.unlisted(faults) ?? faults
        guard errors.isEmpty else { throw FatalFindings(errors) }
        let operations = files.flatMap(\.operations).filter { $0.role == .app }.map(\.operation)
        return Coverage(trials.outputs.flatMap { $0 }, of: operations, in: project, models: models)
      })
    guard !operations.isEmpty else {
      throw Finding(
        .nothingToCheck, "coverage needs the app's operations, or query selectors; pass --operations", at: nil)
    }
  }
}
