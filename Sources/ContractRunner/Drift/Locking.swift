import GraphQLContracts
import GraphQLSyntax
import GraphQLTypes

extension Workspace {
  /// The text of the lock. It throws if anything that the app uses can't be read or isn't in the schema, since a
  /// lock without it would quietly protect less.
  package func lockText() throws -> String {
    let (schema, dialect) = (project.schema, project.configuration.dialect)
    let contracts = mapContracts { checked in
      (uses: Array(checked.usage(of: schema, dialect: dialect).keys), errors: checked.selectorErrors)
    }
    let operations = project.catalog.operations.concurrentMap { [project] entry in
      let collector = UsageCollector(schema: schema)
      collector.add(entry.operation)
      return (uses: Array(collector.usage.keys), errors: project.findings(of: entry))
    }
    let all = contracts.outputs + operations
    let errors = project.configuration.judge(
      contracts.faults + project.catalog.faultsByFile.flatMap { $0 } + all.flatMap(\.errors))
    guard !errors.hasErrors else { throw FatalFindings(errors.filter(\.isError).distinct) }
    guard !all.isEmpty else { throw nothingToCheck() }
    var uses: Set<Use> = []
    for part in all { uses.formUnion(part.uses) }
    return SchemaLock.text(for: uses, of: schema)
  }
}

extension CheckedContract {
  /// Faults in a body don't change what the app asks for, so they don't stand in the way of a lock.
  fileprivate var selectorErrors: [Finding] {
    findings.filter { $0.path == nil && $0.code != .invalidJSON && $0.code != .trailingComma }
  }
}
