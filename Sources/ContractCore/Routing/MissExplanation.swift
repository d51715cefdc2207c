import ContractBase

extension [Contract] {
  /// Says what the request was, which stub came nearest to answering it, and what differed.
  package func explainMiss(of call: Call, scenario: String?) -> Finding {
    let subject = "no stub answers \(call.summary)"
    if let fault = call.graphQL?.document?.syntaxError, contains(where: { $0.selector != nil }) {
      return Finding(.unmatchedRequest, "\(subject); its query has a syntax error: \(fault.message)", at: nil)
    }
    if let graphQL = call.graphQL, graphQL.document == nil, graphQL.operationName == nil, let id = graphQL.documentID {
      let advice =
        "it has only the id \(Value(id.shortened(to: 80)).json); list the manifest that has that under `operations` in the configuration"
      return Finding(.unmatchedRequest, "\(subject); \(advice)", at: nil)
    }
    let wanted =
      call.graphQL.flatMap { $0.operationName?.description ?? $0.runnable.first?.title } ?? "/"
      + call.request.url.segments.joined(separator: "/")
    let misses = filter { $0.objects == nil }.map { contract in
      let inactive = contract.conditions.scenario.flatMap { $0 == scenario ? nil : Mismatch.scenario($0) }
      return (
        contract: contract,
        reason: contract.mismatch(with: call) ?? inactive ?? contract.conditions.times.map(Mismatch.usedUp)
          ?? .passedOver
      )
    }
    let nearness = misses.map(\.reason.nearness).max() ?? 0
    // A near name says more than a selector that shares nothing with the request.
    let rivals = misses.filter { $0.reason.nearness == nearness || (nearness <= 3 && $0.reason.nearness > 0) }
    let likeliest = Suggestions.nearest(to: wanted, among: rivals.prefix(2000).map(\.contract.targetTitle)).first
    guard
      let nearest = rivals.first(where: { $0.contract.targetTitle == likeliest })
        ?? rivals.first(where: { $0.reason.nearness == nearness })
    else {
      return Finding(.unmatchedRequest, "\(subject); the stub has no endpoints", at: nil)
    }
    let message =
      "\(subject); the nearest, \(Value(nearest.contract.name).json), \(nearest.reason.explanation(for: call))"
    return Finding(.unmatchedRequest, message, at: nearest.contract.location)
  }
}

extension Contract {
  fileprivate var targetTitle: String {
    if case .http(let selector) = target { selector.description } else { selector?.title ?? name }
  }
}

extension Call {
  /// "POST http://host/graphql (query Hero, with variables {...})"
  package var summary: String {
    let head = "\(request.method) \(request.url.redacted)"
    guard let graphQL else { return head }
    let operations = graphQL.runnable.map {
      "\($0.definition.kind.rawValue) \($0.name == nil ? "{ \($0.title) }" : $0.title)"
    }
    let what = operations.isEmpty ? graphQL.operationName?.description ?? "GraphQL" : listed(operations, "and")
    let variables =
      graphQL.variables.isEmpty
      ? "" : ", with variables \(Value(.object(graphQL.shownVariables)).json.shortened(to: 200))"
    return "\(head) (\(what)\(variables))"
  }
}
