import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractLoading
import ContractReleases
import ContractThreads
import GraphQLTypes
import SchemaChanges

/// A project's new lock, and what is to be said of it.
package struct Locking {
  /// What one case uses of the schema, and the errors that keep some of that from being known.
  private struct Dependence: Sendable {
    let uses: [Use]
    let errors: [Finding]
    /// The texts of the operations that only it shows.
    var operations: [String] = []
  }

  /// What is invalid or can't be read, so that the lock protects only the rest.
  package let errors: [Finding]
  private let workspace: Workspace
  private let uses: Set<Use>
  private let operations: [String]

  private var project: Project { workspace.project }

  /// Nil if the project has no operation or contract, and no file that may hold one.
  package init?(_ workspace: Workspace) {
    let project = workspace.project
    let contracts = workspace.mapContracts { Self.dependence(of: $0, in: project) }
    let operations = project.catalog.files.flatMap(\.operations).filter { $0.uncheckedReason == nil }
    let all = contracts.outputs + operations.concurrentMap { Self.dependence(of: $0, in: project) }
    errors = (contracts.faults + project.operationFileFindings.errors + all.flatMap(\.errors)).distinct
    guard !all.isEmpty || !errors.isEmpty else { return nil }
    self.workspace = workspace
    uses = all.reduce(into: []) { $0.formUnion($1.uses) }
    self.operations = Set(
      project.sentOperations.filter { !project.findings(of: $0).hasErrors }.concurrentMap {
        $0.operation.line(in: project)
      } + all.flatMap(\.operations)
    ).sorted()
  }

  private static func dependence(of checked: CheckedContract, in project: Project) -> Dependence {
    let merged = UsageCollector(schema: project.schema)
    checked.unknownOperations.forEach(merged.addMergedFields)
    // Faults in a body don't change what the app asks for.
    return Dependence(
      uses: Array(checked.usage(of: project.schema, conventions: project.settings.conventions).keys)
        + merged.usage.keys,
      errors: checked.pairing == nil ? checked.findings.errors(about: .selector, .file) : [],
      operations: checked.findings.errors(about: .selector).isEmpty
        ? checked.unknownOperations.map { $0.line(in: project) } : [])
  }

  private static func dependence(of app: AppOperation, in project: Project) -> Dependence {
    let collector = UsageCollector(schema: project.schema)
    collector.add(app.operation)
    collector.addMergedFields(of: app.operation)
    return Dependence(
      uses: Array(collector.usage.keys), errors: app.role == .test ? [] : project.findings(of: app).errors)
  }

  /// Writes the lock, and returns what it did.
  package func write(inputs: Inputs) throws -> [String] {
    let path = workspace.configuration.locks.toWrite
    guard !uses.isEmpty || errors.isEmpty else {
      return ["\(path) wasn't written, since there is nothing valid to record."]
    }
    let text = SchemaLock.text(for: uses, of: project.schema, operations: operations)
    let bytes = Array(Redactor(inputs.network.headers).ignoringAllButTokens.redact(text).utf8)
    guard (try? Files.read(path)) != bytes else { return ["\(path) is up to date."] }
    try requireOwnership(of: path)
    let accepted = acceptedBreaks(inputs: inputs)
    try OutputFile(path, as: .lock).write(bytes)
    return accepted + ["Wrote \(path). Commit it."]
  }

  private func requireOwnership(of path: String) throws {
    let configuration = workspace.configuration
    let head = Files.head(of: path, count: 4096)
    guard (try? SchemaLock.format(of: Source(path: path, bytes: head))) != .release else {
      throw Finding(
        .unwritableFile, "\(path) is a release's lock, which is never rewritten; name another file", at: nil)
    }
    guard configuration.lock == nil, let name = SchemaLock.owner(of: head),
      case let owner = FilePath.join(configuration.folder, name), owner != configuration.path,
      let other = try? Configuration(path: owner).project(named: workspace.name), other.lockPath == path
    else { return }
    let message = "\(path) is the lock of \(owner), so it wasn't replaced; rename it \(other.locks.toWrite)"
    throw Finding(.unwritableFile, message, at: nil)
  }

  /// The breaking changes that `verify` reports now, and no longer will.
  private func acceptedBreaks(inputs: Inputs) -> [String] {
    // A lock that can't be read, as after a merge, is mended by writing it again.
    guard let older = try? OlderSchema(of: project.schema, in: workspace.configuration, inputs: inputs).older else {
      return []
    }
    var breaks = breaks(since: older, touching: older.lock == nil ? uses : nil)
    var unknown: [String] = []
    if let lock = older.lock, lock.digest != project.schema.digest {
      let lacking = SchemaLock.recordable(uses, of: project.schema).filter { !lock.protects($0) }
      if !lacking.isEmpty, let whole = lockedSchema(of: lock) {
        breaks += self.breaks(since: whole, touching: lacking).filter { !breaks.contains($0) }
      } else if !lacking.isEmpty {
        let names = listed(Set(lacking.map(\.title)).sorted(), "and")
        unknown = ["\(older.name) lacked \(names), so a change there can't be told; check that the app fits them."]
      }
    }
    guard !breaks.isEmpty else { return unknown }
    return ["Accepted \(counted(breaks.count, "breaking change")) since \(older.name):"] + breaks.map { "  " + $0 }
      + unknown
  }

  private func breaks(since older: SchemaSource.Older, touching uses: Set<Use>?) -> [String] {
    Drift(since: older, in: workspace).changes.filter { change in
      change.severity == .breaking && uses.map { change.touches.contains(where: $0.contains) } != false
    }.map(\.message)
  }

  /// The whole schema that a lock was cut from, if git has it.
  private func lockedSchema(of lock: SchemaLock) -> SchemaSource.Older? {
    let configuration = workspace.configuration
    let whole = try? SchemaHistory(of: project.schema, at: configuration.schemaSources())?.schema(
      whenLastChanged: configuration.lockPath)
    return whole?.schema.digest == lock.digest ? whole : nil
  }
}
