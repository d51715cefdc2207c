import ContractBase
import ContractCore

extension Execution {
  /// The `graphQL` mapping of a contract that answers just this request. It holds no credential, and none of `headers`.
  ///
  /// With `isExact`, it matches no request that has more, and names the operation only if that is the project's very text.
  package func recordedSelector(
    variables: [Value.Member], in project: Project?, hiding headers: [Header], isExact: Bool = false
  ) -> Value {
    let declared = operation.definition.variables.map(\.name)
    let isKnown = operation.name.flatMap { project?.catalog.named($0) }?.contains {
      !isExact || (operation.selectsNoMore(than: $0.operation) && $0.operation.selectsNoMore(than: operation))
    }
    // A dictionary's keys come in another order at each launch.
    let sent = isExact ? Value(.object(variables)).sorted.members ?? [] : variables
    let selector = operation.selector(
      variables: sent.filter { declared.contains($0.key) }, absent: declared.filter { variables[$0] == nil },
      isKnown: isKnown == true, in: project, hiding: headers)
    // What echoes a credential has been left out, and so must be allowed besides.
    let isWhole = (selector["variables"]?.members ?? []).allSatisfy { variables[$0.key]?.isExactly($0.value) == true }
    guard isExact, isWhole, let members = selector.members else { return selector }
    return Value(.object(members + [Value.Member(Name("exact"), Value(.boolean(true)))]))
  }
}

extension Value {
  /// With the keys of each object in order.
  fileprivate var sorted: Value {
    if let items { return Value(items.map(\.sorted)) }
    return members.map { Value(.object($0.map { Member($0.key, $0.value.sorted) }.sorted { $0.key < $1.key })) } ?? self
  }
}
