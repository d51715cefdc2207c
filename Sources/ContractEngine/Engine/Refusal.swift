import ContractBase
import ContractCore
import GraphQLSyntax

/// Why a server that follows GraphQL over HTTP wouldn't run a request, and the reply that says so.
package struct Refusal: Sendable {
  /// Nil for a fault in the document or its variables, whose status depends on what the client accepts.
  private var status: Int?
  private var allowedMethods: String?
  /// Those of the document are placed in its text.
  private var errors: [Finding]
  private var title = "request"

  private init(_ status: Int?, _ message: String, allowing methods: String? = nil) {
    self.status = status
    allowedMethods = methods
    errors = [Finding(.invalidRequest, message, at: nil)]
  }

  private init(errors: [Finding]) { self.errors = errors }

  /// What a server makes of a call before it looks for a stub.
  package enum Verdict: Sendable {
    case faultless
    /// It may run, though it has warnings or couldn't be validated.
    case passable
    case refused(Refusal)
  }

  static func verdict(on call: GraphQLCall, in request: WireRequest, isWellTyped: Bool, environment: Environment)
    -> Verdict
  {
    func refused(_ refusal: Refusal) -> Verdict {
      var refusal = refusal
      if let name = call.runnable.first?.title ?? call.operationName?.description, OperationKind(rawValue: name) == nil
      {
        refusal.title = "request for \(name)"
      }
      return .refused(refusal)
    }
    // Voodoo doesn't ask which operation is to run, and with no schema nothing depends on it.
    if environment.settings.dialect.ignoresOperationName, environment.project == nil, call.runnable.count > 1 {
      return .passable
    }
    if let refusal = ofForm(of: call, in: request, isWellTyped: isWellTyped) ?? ofDocument(of: call) {
      return refused(refusal)
    }
    let stored = call.document == nil ? call.operationName.map(environment.catalog.named) ?? [] : []
    guard let project = environment.project,
      let operation = call.runnable.first ?? (stored.count == 1 ? stored[0].operation : nil)
    else { return .passable }
    var exchange = Exchange(
      .executions([Execution(operation, from: .request, values: [])]),
      variables: .sent(call.variables), reply: nil)
    exchange.document = call.document
    let findings = project.check(exchange).request
    return findings.isEmpty ? .faultless : findings.hasErrors ? refused(Refusal(errors: findings.errors)) : .passable
  }

  /// For a request that nothing answers and that holds no GraphQL. Nil unless it seems meant to.
  init?(ofUnreadable request: WireRequest) {
    guard request.method == "POST", MediaType.isJSON(request.headers["Content-Type"] ?? "") else { return nil }
    let isAimed = request.isAimedAtGraphQL
    if isAimed, let encoding = request.headers["Content-Encoding"] {
      self.init(415, "its body has Content-Encoding: \(encoding.shortened()), which this server can't read")
      return
    }
    do {
      let body = try DecodedRequest.json(request.body)
      guard isAimed || body[.query] != nil else { return nil }
      let found = body[.query].map { "query is \($0.summary)" } ?? "it has no query"
      self.init(400, "its body must be an object with the operation's text as query, but \(found)")
    } catch {
      guard isAimed || !request.body.isEmpty else { return nil }
      self.init(400, request.body.isEmpty ? "it has no body" : Finding(error).message)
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
    guard call.document != nil || call.documentID != nil || call.extensions[.persistedQuery] != nil else {
      return Refusal(400, "it has no query, and no hash or id of a stored one")
    }
    guard request.method == "GET", call.runnable.count == 1, call.runnable[0].definition.kind == .mutation else {
      return nil
    }
    return Refusal(405, "a mutation can't be sent with GET; send it with POST", allowing: "POST")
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

  /// Whether no check of the call's operation would find the same.
  var isOfForm: Bool { status != nil || errors.first?.code == .syntaxError }

  func hidingSecrets(of call: Call) -> Refusal {
    var refusal = self
    refusal.errors = errors.map(ExchangeSecrets(of: call).hiding)
    return refusal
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

extension WireRequest {
  /// Whether it is surely meant for GraphQL, however malformed it is. A REST request may have a `query` too.
  var isAimedAtGraphQL: Bool {
    url.segments.last?.lowercased() ?? "graphql" == "graphql" || isMessage
      || Acceptance(of: self).prefersGraphQLResponse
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
