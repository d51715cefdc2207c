import ContractBase
import ContractFiles
import ContractLoading

/// What a run may have missed of a project.
extension Workspace {
  /// Findings that the run may not see all of the project, or the right schema. Finding them can take a schema's load.
  ///
  /// `json` are the files that may hold contracts which nothing includes.
  package func doubts(among json: [FileScanner.Entry]? = nil) -> [Finding] {
    var all = schemaLayout.doubts(about: builtSchema)
    all += strayOperations() + strayContracts(among: json ?? jsonBesideContracts()) + files.doubts
    all += configuration.doubts + [configuration.findOrphanedLock()].compactMap { $0 }
    all += unsettled + skippedStrings + unseenBuilders
    var seen: Set<String> = []
    return all.filter {
      seen.insert($0.message + ($0.detail == nil ? "" : $0.location?.description ?? "")).inserted
    }.map { $0.waivable(by: .rule) }
  }

  /// The findings for Swift that may hold operations, and couldn't be read.
  package var unreadSources: [Finding] {
    project.catalog.files.flatMap(\.faults).filter { $0.code == .unreadSource } + unseenBuilders
  }

  /// The app's own strings that are shaped like a query, and were taken for none.
  private var skippedStrings: [Finding] {
    project.catalog.selection.skippedStrings.filter(\.mayBeSent).map { app in
      let definition = app.operation.definition
      let message =
        "this is shaped like a query, but the schema lacks most of its root fields, \(app.operation.title), so it wasn't checked; "
        + "if it is one, start it with `query`"
      return Finding(.unreadSource, message, at: definition.location).tied(toUnchecked: Array(definition.extent.bytes))
        .waivable(by: .comment)
    }
  }

  /// Operations that lie among the schema's files, and aren't among the app's.
  private func strayOperations() -> [Finding] {
    guard !builtSchema.operations.isEmpty else { return [] }
    let known = Set(project.catalog.files.map(\.identity))
    return builtSchema.operations.compactMap { operation in
      let path = operation.location.path
      guard Files.status(path).map({ known.contains($0.identity) }) != true else { return nil }
      let message =
        "\(path) is read as a schema, so this operation wasn't checked; "
        + "keep operations in files of their own, and name those with --operations or `operations`"
      return Finding(.unreadEntry, message, at: operation.location).tied(toUnchecked: Array(operation.extent.bytes))
    }
  }

  package func jsonBesideContracts() -> [FileScanner.Entry] { files.jsonBesideContracts() }

  /// Contracts in JSON files that no contract file includes.
  private func strayContracts(among json: [FileScanner.Entry]) -> [Finding] {
    let strays = json.filter(Self.holdsContracts)
    guard !strays.isEmpty else { return [] }
    let used = includedFiles
    return strays.filter { !used.contains($0.status.identity) }.map { file in
      let message =
        "\(file.path) holds contracts, but a scan reads only YAML, so they weren't checked; rename it to end in "
        + ".\(configuration.contractSuffix), or include it from a contract file"
      return Finding(.unreadEntry, message, at: .line(1, of: file.path))
        .waivable(by: configuration.exclusion(of: file.path, from: .contracts))
    }
  }

  private static func holdsContracts(_ file: FileScanner.Entry) -> Bool {
    // Nearly all are bodies, which needn't be parsed twice.
    guard file.status.isRegular, let text = try? TextFile.read(file.path),
      text.bytes.contains("\"graphQL\"") || text.bytes.contains("\"http\"")
    else { return false }
    guard let root = try? JSONParser.parse(text).root else { return text.bytes.contains("\"response\"") }
    return (root.items ?? [root]).contains { $0["graphQL"]?.members != nil || $0["http"]?["api"] != nil }
  }
}
