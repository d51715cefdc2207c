import GraphQLSyntax

/// Why a server that follows GraphQL over HTTP wouldn't run a request, and the reply that says so.
struct Refusal {
  /// Nil for a fault in the document or its variables, whose status depends on what the client accepts.
  private var status: Int?
  private var allowedMethods: String?
  /// Those of the document are placed in its text.
  private let errors: [Finding]
  private var title = "request"

  private init(_ status: Int?, _ message: String, allowing methods: String? = nil) {
    self.status = status
    allowedMethods = methods
    errors = [Finding(.invalidRequest, message, at: nil)]
  }

  private init(errors: [Finding]) { self.errors = errors }

  /// Nil for a call that may run.
  init?(of call: GraphQLCall, in request: WireRequest, isWellTyped: Bool, setting: Setting) {
    guard
      let refusal = Self.ofForm(of: call, in: request, isWellTyped: isWellTyped)
        ?? Self.ofContent(of: call, in: setting)
    else { return nil }
    self = refusal
    title = (call.runnable.first?.title ?? call.operationName?.description).map { "request for \($0)" } ?? title
  }

  /// For a request that nothing answers and that holds no GraphQL. Nil unless it seems meant to.
  init?(ofUnreadable request: WireRequest) {
    guard request.method == "POST", MediaType.isJSON(request.headers["Content-Type"] ?? "") else { return nil }
    let lease = NameLease()
    defer { withExtendedLifetime(lease) {} }
    let path = request.url.segments.last?.lowercased() ?? "graphql"
    let isAimed = path == "graphql" || request.isMessage || Acceptance(of: request).prefersGraphQLResponse
    do {
      let body = try DecodedRequest.json(request.body, under: lease)
      guard isAimed || body[.query] != nil else { return nil }
      let found = body[.query].map { "query is \($0.summary)" } ?? "it has no query"
      self.init(400, "its body must be an object with the operation's text as query, but \(found)")
    } catch {
      guard isAimed || !request.body.isEmpty else { return nil }
      self.init(400, request.body.isEmpty ? "it has no body" : "in its body: \(Finding(error).message)")
    }
  }

  private static func ofForm(of call: GraphQLCall, in request: WireRequest, isWellTyped: Bool) -> Refusal? {
    guard request.method == "GET" || request.method == "POST" else {
      return Refusal(405, "GraphQL is sent with GET or POST, not \(request.method)", allowing: "GET, POST")
    }
    guard isWellTyped else {
      let declared = request.headers["Content-Type"].map { "is \($0.shortened())" } ?? "is missing"
      return Refusal(415, "its body is JSON, but its Content-Type \(declared); send application/json")
    }
    if let fault = call.fault { return Refusal(400, fault) }
    guard request.method == "GET", call.runnable.count == 1, call.runnable[0].definition.kind == .mutation else {
      return nil
    }
    return Refusal(405, "a mutation can't be sent with GET; send it with POST", allowing: "POST")
  }

  private static func ofContent(of call: GraphQLCall, in setting: Setting) -> Refusal? {
    guard let document = call.document else { return nil }
    if let error = document.syntaxError { return Refusal(errors: [error]) }
    let runnable = call.runnable
    guard runnable.count == 1 else {
      if let name = call.operationName {
        return Refusal(nil, "its document has \(runnable.isEmpty ? "no" : "more than one") operation named \(name)")
      }
      return Refusal(
        nil,
        runnable.isEmpty
          ? "its document has no operation" : "its document has several operations, so it needs operationName")
    }
    guard let project = setting.project else { return nil }
    var exchange = Exchange(
      .executions([Execution(runnable[0], from: .request, values: [])]),
      variables: .sent(call.variables, under: call.lease), reply: nil)
    exchange.document = document
    let errors = project.check(exchange).request.errors
    return errors.isEmpty ? nil : Refusal(errors: errors)
  }

  var findings: [Finding] { errors.map { $0.inRequest(titled: title, at: nil) } }

  func reply(to request: WireRequest) -> WireReply {
    let entries = errors.prefix(100).map { error in
      let places = error.positionInQuery.map {
        Value([Value(object: ["line": Value($0.line), "column": Value($0.column)])])
      }
      return Value(object: [
        "message": Value(error.message), "locations": places,
        "extensions": Value(object: ["code": Value(error.code.rawValue)]),
      ])
    }
    let isStrict = Acceptance(of: request).prefersGraphQLResponse
    var reply = WireReply.json(
      Value(data: nil, errors: Value(entries)).jsonBytes(),
      status: status ?? (isStrict || request.isMessage ? 400 : 200))
    if isStrict { reply.head.headers.set("Content-Type", to: MediaType.graphQLResponse) }
    if let allowedMethods { reply.head.headers.append(Header("Allow", allowedMethods)) }
    return reply
  }
}

extension Finding {
  fileprivate var positionInQuery: Position? { location.flatMap { $0.source.bytes.isEmpty ? nil : $0.position } }

  /// A finding in a request's text, which nobody can open, with its place said in words.
  func inRequest(titled title: String, at location: Location?) -> Finding {
    var finding = self
    let place = positionInQuery.map { ", at \($0.line):\($0.column) of its query" } ?? ""
    finding.message = "in the \(title)\(place): \(message)"
    finding.notes.removeAll { $0.location != nil && $0.location?.source === self.location?.source }
    finding.location = location
    return finding
  }
}
