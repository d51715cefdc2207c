import ContractBase
import ContractCore
import GraphQLSyntax

/// What a server refuses before it looks at its schema.
extension Refusal {
  /// For a request that nothing answers and that holds no GraphQL. Nil unless it seems meant to.
  init?(ofUnreadable request: WireRequest) {
    let (type, isAimed) = (request.headers["Content-Type"] ?? "", request.isAimedAtGraphQL)
    guard request.method == "POST" else { return nil }
    if isAimed, MediaType.essence(of: type) == "multipart/form-data" {
      let absence = "its form needs a part named operations that holds the request as JSON, or a field named query"
      self.init(400, MultipartPart.fault(inForm: request.content, contentType: type)?.message ?? absence)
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
    if isAimed, let fault = request.codingFault {
      self.init(fault.status, fault.message)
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
    let operation = call.operation(in: environment.catalog)
    var refusal =
      ofReading(call, in: request) ?? ofDocument(of: call) ?? ofFiles(of: call, for: operation)
      ?? ofHabits(of: call, for: operation, in: request, catalog: environment.catalog)
    refusal?.title = call.title
    if !environment.settings.rules.waives(.invalidRequest) { refusal?.offerWaiver() }
    return refusal
  }

  private static func ofReading(_ call: GraphQLCall, in request: WireRequest) -> Refusal? {
    guard request.method == "GET" || request.method == "POST" else {
      return Refusal(405, "GraphQL is sent with GET or POST, not \(request.method)", allowing: "GET, POST")
    }
    if let fault = call.fault { return Refusal(fault.status, fault.message) }
    if let persisted = call.extensions[.persistedQuery], !persisted.isNull,
      call.persistedHash == nil || persisted["version"].map({ $0.integer != 1 }) == true
    {
      return Refusal(400, "its persistedQuery needs the version 1, and a string as its sha256Hash")
    }
    guard call.document == nil, call.persistedHash == nil, call.documentID == nil else { return nil }
    return Refusal(400, "it has no query, and no hash or id of a stored one")
  }

  /// What a server could run, and most won't.
  private static func ofHabits(
    of call: GraphQLCall, for operation: ResolvedOperation?, in request: WireRequest, catalog: OperationCatalog
  ) -> Refusal? {
    var refusal: Refusal
    if let declared = call.wrongContentType {
      refusal = Refusal(415, "its body is JSON, but its Content-Type is \(declared); send application/json")
    } else if request.method == "GET", operation?.definition.kind == .mutation {
      refusal = Refusal(405, "a mutation can't be sent with GET; send it with POST", allowing: "POST")
    } else if request.mustBeSubscription, let kind = operation?.definition.kind, kind != .subscription {
      refusal = Refusal(400, "AppSync runs only subscriptions on its WebSocket; send a \(kind.rawValue) with POST")
    } else if call.hasWrongHash, let hash = call.persistedHash, let right = call.document?.sha256 {
      let advice = "hash the very text that is sent, with all its white space"
      refusal = Refusal(
        400, "its sha256Hash, \(hash.shortened(to: 64)), isn't the hash of its query, which is \(right); \(advice)")
    } else if call.document == nil, call.persistedHash == nil, let id = call.documentID, catalog.hasManifest {
      refusal = Refusal(404, "no manifest has a document with the id \(Value(id.shortened(to: 80)).json)")
    } else {
      return nil
    }
    refusal.isWaivable = true
    return refusal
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

  private static func ofFiles(of call: GraphQLCall, for operation: ResolvedOperation?) -> Refusal? {
    guard let paths = call.files?.mappedPaths, let declared = operation?.definition.variables.map(\.name),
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
  /// The one that it runs. With no text, that is the app's only operation of its name.
  func operation(in catalog: OperationCatalog) -> ResolvedOperation? {
    guard document == nil else { return runnable.first }
    let named = operationName.map(catalog.named) ?? []
    return named.count == 1 ? named[0].operation : nil
  }
}

extension Finding {
  /// For a request that never reached an engine.
  package static func unreadRequest(_ reason: String) -> Finding {
    Finding(.invalidRequest, "a request was refused: \(reason)", at: nil)
  }
}
