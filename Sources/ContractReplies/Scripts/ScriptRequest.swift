import ContractBase
import ContractCore

/// A script's `request`, as JSON. The prelude finishes `body`, `bodyJSON` and `variables`, which come as text.
struct ScriptRequest {
  private(set) var json: [UInt8] = []

  init(for context: RenderContext) {
    let request = context.request
    /// Where a name comes twice, its values are a list, or else the last wins.
    func object(_ items: [(name: String, value: String)], listsRepeats: Bool = true) -> Value {
      var keys = NameIndex()
      var values: [[Value]] = []
      for (name, value) in items {
        if let known = keys.add(Name(name, lifetime: .transient)) {
          values[known].append(Value(value))
        } else {
          values.append([Value(value)])
        }
      }
      return Value(
        .object(
          zip(keys.names, values).map { Value.Member($0, listsRepeats && $1.count > 1 ? Value($1) : $1[$1.count - 1]) })
      )
    }
    let null = Value(.null)
    let isForm = request.headers["Content-Type"].map(MediaType.essence) == "application/x-www-form-urlencoded"
    let parameters =
      if case .http(let selector) = context.contract.target { selector.parameters(in: request.url) ?? [:] } else {
        [String: String]()
      }
    let operation = context.operation
    let graphQL = context.call?.call.graphQL
    let variables = graphQL?.values(for: operation) ?? context.dryRunVariables
    json = Value(object: [
      "method": Value(request.method), "headers": object(request.headers.map { ($0.name, $0.value) }),
      "path": Value(request.url.path), "pathComponents": Value((["/"] + request.url.segments).map(Value.init)),
      "pathParameters": object(parameters.sorted { $0.key < $1.key }.map { ($0, $1) }),
      "query": request.url.query.map(Value.init) ?? null, "queryParameters": object(request.url.queryItems),
      "body": request.body.isEmpty ? null : Value(String(decoding: request.body.map(UInt16.init), as: UTF16.self)),
      "bodyJSON": (try? DecodedRequest.json(request.body)).map { Value($0.json) } ?? null,
      "formParameters": object(isForm ? RequestURL.formItems(request.body[...]) : [], listsRepeats: false),
      "variables": Value(Value(.object(variables)).json),
      "operationName": (operation?.name ?? graphQL?.operationName ?? context.contract.soleName).map {
        Value($0.description)
      } ?? null,
    ]).jsonBytes()
  }
}
