import ContractBase
import ContractCore

/// What a server refuses before it looks at its schema.
extension Refusal {
  /// For a request that nothing answers and that holds no GraphQL. Nil unless it seems meant to.
  init?(ofUnreadable request: WireRequest) {
    let (type, isAimed) = (request.headers["Content-Type"] ?? "", request.isAimedAtGraphQL)
    guard request.method == "POST" else { return nil }
    if isAimed, MediaType.essence(of: type) == "multipart/form-data" {
      self.init(400, "its form needs a part named operations that holds the request as JSON, or a field named query")
      return
    }
    guard MediaType.isJSON(type) else {
      guard isAimed, !request.url.segments.isEmpty else { return nil }
      self.init(
        415,
        "it has no query under its Content-Type, \(type.isEmpty ? "which is missing" : type.shortened()); send application/json"
      )
      return
    }
    if isAimed, request.unpackedBody == nil, let encoding = request.headers["Content-Encoding"] {
      self.init(415, "its body has Content-Encoding: \(encoding.shortened()), but only gzip and deflate can be read")
      return
    }
    do {
      let body = try DecodedRequest.json(request.content)
      guard isAimed || body[.query] != nil else { return nil }
      let found = body[.query].map { "query is \($0.summary)" } ?? "it has no query"
      self.init(400, "its body must be an object with the operation's text as query, but \(found)")
    } catch {
      guard isAimed || !request.content.isEmpty else { return nil }
      self.init(400, request.content.isEmpty ? "it has no body" : Finding(error).message)
    }
  }

  static func ofForm(of call: GraphQLCall, in request: WireRequest, environment: Environment) -> Refusal? {
    // Voodoo doesn't ask which operation is to run, and with no schema nothing depends on it.
    if environment.settings.dialect.ignoresOperationName, environment.project == nil, call.runnable.count > 1 {
      return nil
    }
    var refusal =
      ofSending(call, in: request) ?? ofStoredDocument(of: call, in: environment.catalog) ?? ofDocument(of: call)
      ?? ofFiles(of: call)
    refusal?.title = call.title
    if call.hasOneOperation { refusal = refusal?.waivable }
    return refusal
  }

  private static func ofSending(_ call: GraphQLCall, in request: WireRequest) -> Refusal? {
    guard request.method == "GET" || request.method == "POST" else {
      return Refusal(405, "GraphQL is sent with GET or POST, not \(request.method)", allowing: "GET, POST")
    }
    if let fault = call.fault { return Refusal(fault.status, fault.message) }
    guard request.method == "GET", call.runnable.count == 1, call.runnable[0].definition.kind == .mutation else {
      return nil
    }
    return Refusal(405, "a mutation can't be sent with GET; send it with POST", allowing: "POST")
  }

  private static func ofStoredDocument(of call: GraphQLCall, in catalog: OperationCatalog) -> Refusal? {
    if call.hasWrongHash, let hash = call.persistedHash {
      let message =
        "its sha256Hash, \(hash.shortened(to: 64)), isn't the hash of its query, which is \(call.document?.sha256 ?? ""); "
        + "hash the very text that is sent, with all its white space"
      return Refusal(400, message)
    }
    guard call.document == nil, call.extensions[.persistedQuery] == nil else { return nil }
    guard let id = call.documentID else { return Refusal(400, "it has no query, and no hash or id of a stored one") }
    guard catalog.hasManifest else { return nil }
    return Refusal(404, "no manifest has a document with the id \(Value(id.shortened(to: 80)).json)")
  }

  private static func ofDocument(of call: GraphQLCall) -> Refusal? {
    guard let document = call.document, case let count = call.runnable.count, count != 1 else { return nil }
    if let error = document.syntaxError { return Refusal(errors: [error]) }
    if let name = call.operationName {
      return Refusal(nil, "its document has \(count == 0 ? "no" : "more than one") operation named \(name)")
    }
    return Refusal(
      nil,
      count == 0 ? "its document has no operation" : "its document has several operations, so it needs operationName")
  }

  private static func ofFiles(of call: GraphQLCall) -> Refusal? {
    guard let paths = call.files?.mappedPaths, let declared = call.runnable.first?.definition.variables.map(\.name),
      let stray = paths.first(where: { path in !declared.contains { $0.isSpelled(path[0]) } })
    else { return nil }
    let others = declared.isEmpty ? "" : "; it has \(listed(declared.map { "$\($0)" }, "and"))"
    let message =
      "its map puts a file at variables.\(stray.joined(separator: ".").shortened()), but the operation has no variable "
      + "$\(stray[0].shortened()), so no server would read the file\(others)"
    return Refusal(400, message)
  }
}

extension GraphQLCall {
  /// Whether a server would know what to run.
  var hasOneOperation: Bool { document == nil || runnable.count == 1 }
}

extension Finding {
  /// For a request that never reached an engine.
  package static func unreadRequest(_ reason: String) -> Finding {
    Finding(.invalidRequest, "a request was refused: \(reason)", at: nil)
  }
}
