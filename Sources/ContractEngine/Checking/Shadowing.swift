import ContractBase
import ContractCore

/// Whether an earlier contract takes every request that a later one could answer.
///
/// The router is asked about general calls: ones that have only what the later contract requires.
extension Router {
  /// The contract that answers all requests for `target` that the one at `position` would.
  func contract(taking target: Execution, from position: Int) -> Int? {
    guard position > 0 else { return nil }
    let call = GraphQLCall(
      document: RequestDocument([target.operation]), operationName: target.operation.name, variables: target.values,
      isGeneral: true)
    return contract(takingAll: [call], from: position)
  }

  /// The warning for a contract that can never answer, if this is one.
  package func unreachability(of checked: CheckedContract?, at position: Int) -> Finding? {
    guard position > 0 else { return nil }
    let contract = contracts[position]
    var earlier: Int?
    switch contract.target {
    case .graphQL(.query(let selector, _), let variables):
      let call = GraphQLCall(
        document: RequestDocument([selector]), operationName: selector.name, variables: variables, isGeneral: true)
      earlier = self.contract(takingAll: [call], from: position)
    case .graphQL(.queries(let selectors, _), let variables):
      let calls = selectors.map {
        GraphQLCall(document: RequestDocument(selectors), operationName: $0.name, variables: variables, isGeneral: true)
      }
      earlier = self.contract(takingAll: calls, from: position)
    case .graphQL(.operations(let uses), let variables):
      let names = uses.map(\.name)
      let known = checked.map { $0.targets.prefix(1).map(\.operation) + $0.companions } ?? []
      let document = known.count == names.count ? RequestDocument(known) : nil
      let calls = names.map {
        GraphQLCall(document: document, operationName: $0, variables: variables, assumedNames: names, isGeneral: true)
      }
      earlier = self.contract(takingAll: calls, from: position)
    case .http(let selector):
      let url = RequestURL(selector.sampleURL(origin: "any://any", value: "%00"))
      let request = WireRequest(
        method: contract.conditions.method ?? "", url: url, headers: contract.conditions.headers)
      if case .path(let segments, _) = selector, segments.last == "**" { break }
      let call = Call(request, graphQL: nil)
      earlier = earlierContract(than: position, answering: call)
      if earlier == nil, passedOver(by: call, scenario: contract.conditions.scenario).contains(position) {
        let message =
          "an earlier path has another pattern in the same place, and Voodoo's router never goes back, "
          + "so this contract never answers; spell the two patterns alike"
        return Finding(.unreachableContract, message, at: contract.location)
      }
    case .anything, .objects:
      break
    }
    guard let other = earlier.map({ contracts[$0] }) else { return nil }
    var advice = contract.origin == .endpoint ? "; to override it, call `use`" : ""
    if case .http(.path(let own, _)) = contract.target, case .http(.path(let theirs, _)) = other.target,
      contract.origin == .file,
      own.count(where: HTTPSelector.isWildcard) < theirs.count(where: HTTPSelector.isWildcard)
    {
      advice = "; a literal path beats an earlier pattern only with `dialect: voodoo`"
    }
    let message =
      "\(Value(other.name).json) always answers first, so this contract never does; tell them apart with `variables`, "
      + "give the first one `times`, or give one a `scenario`"
      + advice
    return Finding(.unreachableContract, message, at: contract.location).naming(Value(other.name).json).noting(
      "the earlier contract is here", at: other.location)
  }

  private func contract(takingAll calls: [GraphQLCall], from position: Int) -> Int? {
    let conditions = contracts[position].conditions
    var first: Int?
    for method in conditions.method.map({ [$0] }) ?? ["POST", "GET"] {
      let request = WireRequest(method: method, url: RequestURL("/%00"), headers: conditions.headers)
      for call in calls {
        guard let earlier = earlierContract(than: position, answering: Call(request, graphQL: call)) else { return nil }
        first = first ?? earlier
      }
    }
    return first
  }
}
