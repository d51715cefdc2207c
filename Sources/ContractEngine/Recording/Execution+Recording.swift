import ContractBase
import ContractCore

extension Execution {
  /// The `graphQL` mapping of a contract that answers just this request. It holds no credential, and none of `headers`.
  package func recordedSelector(variables: [Value.Member], in project: Project?, hiding headers: [Header]) -> Value {
    let declared = operation.definition.variables.map(\.name)
    return operation.selector(
      variables: variables.filter { declared.contains($0.key) }, absent: declared.filter { variables[$0] == nil },
      isKnown: operation.name.map { project?.catalog.named($0).isEmpty == false } ?? false, in: project, hiding: headers
    )
  }
}
