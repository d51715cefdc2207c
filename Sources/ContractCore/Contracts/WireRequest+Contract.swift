import ContractBase

extension WireRequest {
  /// Loopback, so that a request that escaped a stub would go nowhere.
  package static let sampleURL = sampleOrigin + "/graphql"
  private static let sampleOrigin = "http://127.0.0.1:9"

  /// The request that a contract is written for.
  package init(for contract: Contract, query: [UInt8]?, operationName: Name?, variables: [Value.Member]) {
    let conditions = contract.conditions
    if case .http(let selector) = contract.target {
      self.init(
        method: conditions.method ?? "GET",
        url: RequestURL(selector.sampleURL(origin: Self.sampleOrigin, value: "1")))
    } else {
      self.init(
        method: conditions.method ?? "POST", url: Self.sampleURL, query: query,
        operationName: operationName?.description,
        variables: variables)
    }
    for header in conditions.headers { headers.set(header.name, to: header.value) }
  }
}
