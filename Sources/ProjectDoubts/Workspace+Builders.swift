import ContractBase
import ContractFiles
import ContractLoading

/// The libraries that build the app's operations as it runs.
extension Workspace {
  /// Each library's uses, in order.
  private var builderUses: [[QueryBuilder.Use]] {
    let hasDocuments = project.catalog.operations.contains(where: \.isSentAsWritten)
    let uses = sources.builders.filter { $0.isCertain || $0.isWaived || !hasDocuments }
    return Dictionary(grouping: uses, by: \.library).sorted { $0.key < $1.key }.map(\.value)
  }

  /// How many operations are known from what the app has sent, or from a manifest.
  private var recordedCount: Int {
    let folder = configuration.recordingFolder()
    let saved = project.catalog.operations.count {
      $0.text.persistedID != nil || FilePath.folder(folder, holds: $0.operation.definition.location.path)
    }
    let sent = contracts.map(in: .project(project), includingUnchosen: true) { [project] file in
      file.contracts.filter { $0.origin == .recording || FilePath.folder(folder, holds: $0.location.path) }
        .compactMap(\.selector?.queries.first)
        .filter { $0.rootsKnown(to: project.schema) > 0 && $0.name.map(project.catalog.named)?.isEmpty != false }.map(
          \.title)
    }
    return saved + Set(sent.joined()).count
  }

  /// An error for each library, until something stands in for it.
  package var unseenBuilders: [Finding] {
    guard case let all = builderUses.filter({ !$0.contains(where: \.isWaived) }), !all.isEmpty, recordedCount == 0
    else { return [] }
    return all.map { uses in
      let more = uses.count > 1 ? ", as in \(counted(uses.count - 1, "other file"))" : ""
      let message =
        "the app builds operations with \(uses[0].library) here\(more), and those can't be read, so none of them was checked"
      let finding = Finding(.unreadSource, message, at: uses[0].place).naming(uses[0].library)
        .noting(
          "to have them checked, save a HAR file in which the app sends them, and name it under `fixtures`", at: nil
        )
        .noting(
          "or run its tests with CONTRACTS_RECORD=1, if they use the stub, and commit what that writes",
          at: nil)
      return finding.waivable(by: .comment)
    }
  }

  /// That a pass covers only what was recorded.
  var builderNote: String? {
    guard case let names = builderUses.map({ $0[0].library }), !names.isEmpty, unseenBuilders.isEmpty else {
      return nil
    }
    return
      "What the app builds with \(listed(names, "and")) can't be read, so that is checked only in \(counted(recordedCount, "recorded operation"))."
  }
}
