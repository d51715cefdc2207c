import GraphQLContracts
import GraphQLSyntax
import GraphQLTypes

/// A live server, to which real requests are sent and whose replies are type-checked.
package final class Provider: Sendable {
  package struct Options: Sendable {
    package var url: String
    package var allowsMutations: Bool

    package init(url: String, allowsMutations: Bool) {
      self.url = url
      self.allowsMutations = allowsMutations
    }
  }

  package struct Request: Sendable {
    package let operation: ResolvedOperation
    package let variables: [Value.Member]
    package var method = "POST"
    package var headers: [Header] = []
    /// Whether `__typename` is selected on every object below the root, as Apollo iOS does.
    package var addsTypenames = false

    package init(_ operation: ResolvedOperation, variables: [Value.Member]) {
      self.operation = operation
      self.variables = variables
    }
  }

  /// How many requests are under way at once.
  package static let concurrency = 4

  package let redactor: Redactor
  private let options: Options
  private let client: HTTPClient
  private let project: Project
  /// The requests in a row that got no reply at all, and why the last didn't.
  private let outage = Locked((count: 0, reason: ""))

  package init(_ options: Options, network: NetworkOptions, project: Project) {
    self.options = options
    self.project = project
    client = HTTPClient(network)
    redactor = Redactor(network.headers)
  }

  /// Why this request mustn't be sent, if it mustn't.
  package func objection(to request: Request) -> String? {
    let kind = request.operation.definition.kind
    if kind == .subscription { return "it is a subscription" }
    if kind == .mutation, !options.allowsMutations { return "it is a mutation; pass --allow-mutations to send it" }
    let absent = request.operation.definition.variables.filter { $0.isRequired && request.variables[$0.name] == nil }
    return absent.isEmpty ? nil : "it has no real value for \(listed(absent.map { "$\($0.name)" }, "and"))"
  }

  /// A contract's real request, or why it has none to send.
  func request(for checked: CheckedContract) -> (request: Request?, objection: String?) {
    guard checked.contract.selector != nil else { return (nil, "it isn't GraphQL") }
    let reply = checked.rendered
    if reply?.wire.error != nil || !(200..<300).contains(reply?.wire.status ?? 200)
      || reply?.document?.root[.errors]?.items?.isEmpty == false
    {
      return (nil, "it stubs a failure")
    }
    guard checked.isWhole, let target = checked.targets.first else { return (nil, "it has no complete operation") }
    var request = Request(target.operation, variables: target.pinned)
    request.headers = checked.contract.conditions.headers
    request.addsTypenames = project.configuration.dialect.client == .apolloIOS
    if checked.contract.conditions.method == "GET", target.operation.definition.kind == .query {
      request.method = "GET"
    }
    return objection(to: request).map { (nil, $0) } ?? (request, nil)
  }

  /// Sends a request, and returns the reply's JSON, if it has data, with findings that all point at `location`.
  package func send(_ request: Request, blaming location: Location) -> (body: Value?, findings: [Finding]) {
    let server = RequestURL(options.url).redacted
    func failure(_ reason: String) -> (Value?, [Finding]) {
      (nil, [Finding(.providerFailed, "\(server) gave no data: \(redactor.redact(reason))", at: location)])
    }
    // A server that is down would otherwise cost a whole timeout for each contract.
    let earlier = outage.withLock { $0 }
    guard earlier.count < Self.concurrency else { return failure(earlier.reason) }
    let reply: WireReply
    do { reply = try client.send(wire(request)) } catch {
      outage.withLock { $0 = ($0.count + 1, error.reason) }
      return failure(error.reason)
    }
    outage.withLock { $0.count = 0 }
    guard let body = reply.json, body.root[.data]?.members != nil else { return failure(reply.complaint) }
    var dialect = project.configuration.dialect
    dialect.client = request.addsTypenames ? .apolloIOS : .plain
    var findings = BodyChecker(schema: project.schema, dialect: dialect).check(
      body, against: .operation(request.operation, variables: request.variables))
    if let message = body.root[.errors]?.items?.first?[.message]?.string {
      findings.append(Finding(.providerErrors, "it has errors beside its data: \(message.shortened(to: 300))", at: nil))
    }
    return (
      body.root,
      findings.map { finding in
        var finding = finding
        finding.message = "in the live reply, \(redactor.redact(finding.message))"
        finding.location = location
        finding.cause = finding.cause.map { "live \($0)" }
        return finding
      }
    )
  }

  private func wire(_ request: Request) -> WireRequest {
    var document = Document(source: request.operation.definition.location.source)
    (document.operations, document.fragments) = (
      [request.operation.definition], request.operation.fragments.definitions
    )
    // With @defer and @stream left out, the whole result comes in one reply.
    let omitted = project.configuration.dialect.undeclaredDirectives.filter {
      $0 == .defer || $0 == Name("stream")
        || project.schema.directive($0)?.locations.contains(where: \.isExecutable) != true
    }
    let printed = RequestDocument(
      text: Array(Printer.print(document, omitting: omitted, addingTypenames: request.addsTypenames).utf8))
    var wire = WireRequest(
      method: request.method, url: options.url, query: RequestDocument(printed.operations).text,
      operationName: request.operation.name?.description, variables: request.variables)
    wire.headers += request.headers
    return wire
  }
}
