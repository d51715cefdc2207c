import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractLoading
import ContractReplies
import ContractRunner

/// Writes a contract for each exchange of a project's HAR files and WireMock mappings, with no header and no secret.
enum TrafficContracts {
  private struct Recording: Sendable {
    let execution: Execution
    let selector: Value
    let status: Int
    /// One, or a subscription's events. None, for a failure whose body isn't GraphQL.
    let results: [Value]
    let isStream: Bool
    /// False if it can't become a contract, though its operation can be saved.
    let isSound: Bool
    let secrets: Redactor

    var order: Int { execution.operation.name == nil ? -execution.operation.definition.extent.bytes.count : .min }
    var reply: String { "\(status) \(Value(results).json)" }
  }

  /// Returns what it did.
  static func write(of workspace: Workspace) throws -> [String] {
    let project = workspace.project
    let folder = workspace.configuration.recordingFolder()
    let files = workspace.contracts.map(in: .project(project)) { file in
      (
        recordings: file.entries.filter { $0.contract?.origin == .recording && $0.contract?.uncheckedReason == nil }.map
        { recording(of: $0, in: project) },
        written: file.contracts.filter { $0.origin == .file && FilePath.folder(folder, holds: $0.location.path) }.map(
          \.name)
      )
    }
    let all = files.flatMap(\.recordings)
    let written = Set(files.flatMap(\.written))
    let fresh = all.compactMap { $0 }.filter { !written.contains($0.execution.operation.title) }
    // A selector with no name also takes the requests that select more, so it goes after theirs.
    let groups = grouped(fresh.filter(\.isSound), by: \.selector.json).sorted { $0[0].order < $1[0].order }
    var newFiles = NewFiles()
    let contracts = try groups.flatMap { try Self.contracts(for: $0, in: folder, &newFiles) }
    var lines: [String] = []
    if !contracts.isEmpty {
      let path = try newFiles.write(
        Value(contracts).yaml, stem: "traffic", suffix: workspace.configuration.contractSuffix, in: folder)
      lines = [
        "Wrote \(path), with \(counted(contracts.count, "contract")) from recorded traffic, and no header or credential."
      ]
    }
    for recording in fresh where recording.selector["query"] != nil {
      try OperationRecorder(in: folder, for: .project(project)).record(
        recording.execution.operation, hiding: recording.secrets)
    }
    let skipped = all.count { $0?.isSound != true }
    return lines
      + (skipped > 0
        ? [
          "Wrote none for \(counted(skipped, "exchange")) with an error, or with no JSON reply; `contracts verify` shows the errors. Their valid operations are kept."
        ] : [])
  }

  /// In the order of each group's first.
  private static func grouped(_ recordings: [Recording], by key: (Recording) -> String) -> [[Recording]] {
    Dictionary(grouping: recordings.enumerated()) { key($0.element) }.values.sorted { $0[0].offset < $1[0].offset }.map
    { $0.map(\.element) }
  }

  private static func recording(of entry: ContractFile.Entry, in project: Project) -> Recording? {
    guard let contract = entry.contract,
      case let checked = CheckedContract(at: 0, in: Router([contract]), project: project, pairing: entry.pairing),
      let execution = checked.targets.first,
      // Only in a valid operation can every credential be found.
      !project.rules.judge(project.validator.validate(execution.operation)).hasErrors
    else { return nil }
    let reply = checked.findings.hasErrors ? nil : checked.rendered
    let isStream = reply?.events != nil
    let bodies = isStream ? reply?.events?.listed.compactMap(\.document) ?? [] : reply?.checkableBody.map { [$0] } ?? []
    let operation = execution.operation
    let variables = contract.variables
    let headers = entry.secretHeaders
    // A mapping that only names its operation answers it whatever the variables.
    let selector =
      execution.app != nil && variables.isEmpty
      ? operation.selector() : execution.recordedSelector(variables: variables, in: project, hiding: headers)
    return Recording(
      execution: execution, selector: selector, status: reply?.head.status ?? 0,
      results: bodies.map {
        ExchangeSecrets(of: operation, variables: variables, headers: headers, reply: $0, in: project).recording(
          of: execution)
      },
      isStream: isStream, isSound: !bodies.isEmpty || reply?.head.isSuccess == false,
      secrets: Redactor(
        credentials: RequestSecrets(of: [operation], variables: variables, schema: project.schema).values)
        + Redactor(headers).ignoringShortValues)
  }

  /// Replies that differ are given in turn, and the last from then on.
  private static func contracts(for recordings: [Recording], in folder: String, _ files: inout NewFiles)
    throws -> [Value]
  {
    var runs: [(recording: Recording, times: Int)] = []
    for recording in recordings {
      if runs.last?.recording.reply == recording.reply {
        runs[runs.count - 1].times += 1
      } else {
        runs.append((recording, 1))
      }
    }
    return try runs.enumerated().map { index, run in
      let bodies = try run.recording.results.map { result in
        let operation = run.recording.execution.operation
        let body = try files.body(sending: result, stem: operation.fileStem, in: folder)
        // A selector with no name may get a request that needs more than was recorded.
        guard operation.name == nil, body["json"] != nil, result[.errors] == nil else { return body }
        return Value(object: ["fill": result[.data]])
      }
      let response = Value(object: [
        "status": run.recording.status == 200 ? nil : Value(run.recording.status),
        "body": run.recording.isStream ? nil : bodies.first, "events": run.recording.isStream ? Value(bodies) : nil,
      ])
      return Value(object: [
        "graphQL": run.recording.selector, "times": index < runs.count - 1 ? Value(run.times) : nil,
        "response": response,
      ])
    }
  }
}
