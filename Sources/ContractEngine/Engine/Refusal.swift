import ContractBase
import ContractCore
import ContractReplies
import GraphQLSyntax

/// Why a server that follows GraphQL over HTTP wouldn't run a request, and the reply that says so.
package struct Refusal: Sendable {
  /// Nil for a fault in the document or its variables, whose status depends on what the client accepts.
  private var status: Int?
  private var allowedMethods: String?
  /// Those of the document are placed in its text.
  private var errors: [Finding]
  var title = "request"
  /// Whether the request can be answered all the same.
  var isWaivable = false

  init(_ status: Int?, _ message: String, allowing methods: String? = nil) {
    self.status = status
    allowedMethods = methods
    errors = [Finding(.invalidRequest, message, at: nil)]
  }

  init(errors: [Finding]) { self.errors = errors }

  /// What a server makes of a call before it looks for a stub.
  package enum Verdict: Sendable {
    case faultless
    /// It may run, though it has warnings or couldn't be validated.
    case passable
    case refused(Refusal)
  }

  static func verdict(on call: Call, in environment: Environment) -> Verdict {
    guard let graphQL = call.graphQL else { return .passable }
    let form = ofForm(of: graphQL, in: call.request, environment: environment)
    // A fault that `rules` waive is one that the user's server lets pass.
    if let form, !form.isWaivable || !environment.settings.rules.waives(.invalidRequest) {
      return .refused(form)
    }
    guard let project = environment.project, let operation = graphQL.operation(in: environment.catalog) else {
      return .passable
    }
    var exchange = Exchange(
      .executions([Execution(operation, from: .request, values: [])]), variables: .sent(graphQL), reply: nil)
    exchange.document = graphQL.document
    let findings = project.check(exchange).request
    guard findings.hasErrors else { return findings.isEmpty && form == nil ? .faultless : .passable }
    var refusal = Refusal(errors: findings.errors)
    refusal.title = graphQL.title
    return .refused(refusal)
  }

  /// For a call that no contract takes: why it is invalid, if it is.
  static func of(missed call: Call, verdict: @autoclosure () -> Verdict) -> Refusal? {
    guard call.graphQL != nil else { return Refusal(ofUnreadable: call.request) }
    guard !call.seemsREST, case .refused(let refusal) = verdict() else { return nil }
    return refusal
  }

  mutating func offerWaiver() { if isWaivable { errors = errors.map { $0.waivable(by: .rule) } } }

  func hidingSecrets(of call: Call) -> Refusal {
    var refusal = self
    refusal.errors = errors.map(ExchangeSecrets(of: call).hiding)
    return refusal
  }

  var findings: [Finding] { errors.map { $0.inRequest(titled: title, at: nil) } }

  func reply(to call: Call) -> WireReply {
    let request = call.request
    let entries = errors.prefix(100).map { error in
      let places = error.positionInQuery.map {
        Value([Value(object: ["line": Value($0.line), "column": Value($0.column)])])
      }
      return Value(object: [
        "message": Value(error.message), "locations": places,
        "extensions": Value(object: ["code": Value(error.code.rawValue)]),
      ])
    }
    let (body, acceptance) = (Value(data: nil, errors: Value(entries)).jsonBytes(), Acceptance(of: request))
    // A text that can't be parsed may be a subscription too.
    let isSubscription = call.graphQL?.runnable.first.map { $0.definition.kind == .subscription } ?? true
    // A client of server-sent events reads nothing else, and no body under another status.
    if status == nil, Framing(namedBy: request, isSubscription: isSubscription) == .graphQLEvents,
      isSubscription || !acceptance.takesJSON
    {
      return Framing.graphQLEvents.reply(of: body)
    }
    let isStrict = acceptance.prefersGraphQLResponse
    var reply = WireReply.json(body, status: status ?? (isStrict || request.isMessage ? 400 : 200))
    if isStrict { reply.head.headers.set("Content-Type", to: MediaType.graphQLResponse) }
    if let allowedMethods { reply.head.headers.append(Header("Allow", allowedMethods)) }
    return reply
  }
}

extension Call {
  /// A search's `query` has no braces.
  var seemsREST: Bool {
    guard let graphQL else { return true }
    return graphQL.document?.text.contains("{") == false && !request.isAimedAtGraphQL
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
