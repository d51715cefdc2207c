import ContractBase
import ContractCore

extension RenderContext {
  /// A script's `request`. The prelude finishes `body`, `bodyJSON` and `variables`, which come as text.
  var scriptRequest: Value {
    let request = request
    let null = Value(.null)
    let isForm = request.headers["Content-Type"].map(MediaType.essence) == "application/x-www-form-urlencoded"
    var parameters: [String: String] = [:]
    if case .http(let selector) = contract.target { parameters = selector.parameters(in: request.url) ?? [:] }
    let operation = operation
    let graphQL = call?.call.graphQL
    let variables = graphQL?.values(for: operation) ?? dryRunVariables
    return Value(object: [
      "method": Value(request.method), "headers": object(request.headers.map { ($0.name, $0.value) }),
      "path": Value(request.url.path), "pathComponents": Value((["/"] + request.url.segments).map(Value.init)),
      "pathParameters": object(parameters.sorted { $0.key < $1.key }.map { ($0, $1) }),
      "query": request.url.query.map(Value.init) ?? null, "queryParameters": object(request.url.queryItems),
      "body": request.content.isEmpty
        ? null : Value(String(decoding: request.content.map(UInt16.init), as: UTF16.self)),
      "bodyJSON": (try? DecodedRequest.json(request.content)).map { Value($0.json) } ?? null,
      "formParameters": object(isForm ? RequestURL.formItems(request.content[...]) : [], listsRepeats: false),
      "variables": Value(Value(.object(variables)).json),
      "operationName": (operation?.name ?? graphQL?.operationName ?? contract.soleName).map {
        Value($0.description)
      } ?? null,
    ])
  }

  /// Where a name comes twice, its values are a list, or else the last wins.
  private func object(_ items: [(name: String, value: String)], listsRepeats: Bool = true) -> Value {
    var keys = NameIndex()
    var groups: [[Value]] = []
    for (name, value) in items {
      if let known = keys.add(Name(name, lifetime: .transient)) {
        groups[known].append(Value(value))
      } else {
        groups.append([Value(value)])
      }
    }
    let values = groups.map { listsRepeats && $0.count > 1 ? Value($0) : $0[$0.count - 1] }
    return Value(.object(zip(keys.names, values).map { Value.Member($0, $1) }))
  }
}
