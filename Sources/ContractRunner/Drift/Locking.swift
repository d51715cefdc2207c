import ContractCore
import GraphQLSyntax
import GraphQLTypes

extension Workspace {
  /// What one case uses of the schema, and the errors that keep that from being known.
  private struct Dependence: Sendable {
    let uses: [Use]
    let errors: [Finding]
  }

  /// The text of the lock. It throws if anything that the app uses can't be read or isn't in the schema, since a
  /// lock without it would quietly protect less.
  package func lockText() throws -> String {
    let schema = project.schema
    let contracts = mapContracts { [project] checked in
      // Faults in a body don't change what the app asks for, so they don't stand in the way of a lock.
      let merged = UsageCollector(schema: schema)
      for target in checked.targets where target.app == nil && checked.contract.uncheckedReason == nil {
        merged.addMergedFields(of: target.operation)
      }
      return Dependence(
        uses: Array(checked.usage(of: schema, dialect: project.configuration.dialect).keys) + merged.usage.keys,
        errors: checked.contract.pairing == nil ? checked.findings.errors(about: .selector, .file) : [])
    }
    let operations = project.catalog.files.flatMap(\.operations).filter { $0.uncheckedReason == nil }.concurrentMap {
      [project] app in
      let collector = UsageCollector(schema: schema)
      collector.add(app.operation)
      collector.addMergedFields(of: app.operation)
      // Nor do faults in what the app doesn't ask for.
      return Dependence(
        uses: Array(collector.usage.keys), errors: app.role == .test ? [] : project.findings(of: app).errors)
    }
    let all = contracts.outputs + operations
    let errors = contracts.faults + project.operationFileFindings.errors + all.flatMap(\.errors)
    guard errors.isEmpty else { throw FatalFindings(errors.distinct) }
    guard !all.isEmpty else { throw nothingToCheck() }
    var uses: Set<Use> = []
    for part in all { uses.formUnion(part.uses) }
    return SchemaLock.text(for: uses, of: schema, owner: project.configuration.lockOwner)
  }
}
