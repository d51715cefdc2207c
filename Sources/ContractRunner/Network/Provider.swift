import ContractBase
import ContractCore
import ContractEngine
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

    package init(_ operation: ResolvedOperation, variables: [Value.Member]) {
      self.operation = operation
      self.variables = variables
    }
  }

  /// Why a request isn't sent.
  package enum Objection: Error, CustomStringConvertible {
    case notGraphQL, stubsFailure, noOperation, subscription, mutation, local, fragmentArguments, holes
    case noValues([Name])

    package var description: String {
      switch self {
      case .notGraphQL: "it isn't GraphQL"
      case .stubsFailure: "it stubs a failure"
      case .noOperation: "it has no complete operation"
      case .local: "it never leaves the app"
      case .fragmentArguments: "its fragments have arguments, which only Relay's compiler can fill in"
      case .holes: "part of it is only known when the app runs"
      case .subscription: "it is a subscription"
      case .mutation: "it is a mutation; pass --allow-mutations to send it"
      case .noValues(let names): "it has no real value for \(listed(names.map { "$\($0)" }, "and"))"
      }
    }
  }

  /// The requests in a row that got no reply, or only "try later", and what became of the last.
  private struct Outage {
    var count = 0
    var reason = ""
  }

  /// How many requests are under way at once.
  package static let concurrency = 4

  private let headers: [Header]
  private let options: Options
  private let client: HTTPClient
  private let project: Project
  private let outage = Locked(Outage())

  package init(_ options: Options, network: NetworkOptions, project: Project) {
    self.options = options
    self.project = project
    client = HTTPClient(network)
    headers = network.headers
  }

  var name: String { RequestURL(options.url).redacted }

  /// Why this request mustn't be sent, if it mustn't.
  package func objection(to request: Request) -> Objection? {
    let kind = request.operation.definition.kind
    if request.operation.isLocal { return .local }
    if request.operation.hasRelayArguments { return .fragmentArguments }
    if request.operation.hasHoles { return .holes }
    if kind == .subscription { return .subscription }
    if kind == .mutation, !options.allowsMutations { return .mutation }
    let used = ServerPart(of: request.operation, stripping: strippedDirectives).variables
    let absent = request.operation.definition.variables.filter {
      $0.isRequired && used.contains($0.name) && request.variables[$0.name] == nil
    }
    return absent.isEmpty ? nil : .noValues(absent.map(\.name))
  }

  /// A contract's real request, or why it has none to send.
  func request(for checked: CheckedContract) -> Result<Request, Objection> {
    guard checked.contract.selector != nil else { return .failure(.notGraphQL) }
    if let reply = checked.rendered, reply.error != nil || !reply.head.isSuccess || reply.hasGraphQLErrors {
      return .failure(.stubsFailure)
    }
    guard checked.isWhole, let target = checked.targets.first else { return .failure(.noOperation) }
    var request = Request(target.operation, variables: target.values)
    request.headers = checked.contract.conditions.headers
    if checked.contract.conditions.method == "GET", target.operation.definition.kind == .query {
      request.method = "GET"
    }
    return objection(to: request).map(Result.failure) ?? .success(request)
  }

  /// Sends a request, and returns the reply as it may be saved, if it has data, with findings that all point at
  /// `location`. Neither holds a credential.
  package func send(_ request: Request, blaming location: Location) -> (body: Value?, findings: JudgedFindings) {
    func exchangeSecrets(with reply: ValueDocument?) -> ExchangeSecrets {
      ExchangeSecrets(
        of: request.operation, variables: request.variables, headers: headers + request.headers.credentials,
        reply: reply,
        in: project)
    }
    func failure(_ reason: String, subject: String) -> (Value?, JudgedFindings) {
      let message = "\(name) gave no data: \(reason)"
      let finding = Finding(.providerFailed, message, at: location).naming(subject).quotingServer
      return (nil, project.rules.judge([exchangeSecrets(with: nil).hiding(in: finding)]))
    }
    // A server that is down would otherwise cost a whole timeout for each contract.
    let earlier = outage.withLock { $0 }
    guard earlier.count < Self.concurrency else { return failure(earlier.reason, subject: "") }
    let reply: ServerReply
    do {
      reply = ServerReply(try client.send(wire(request), isRepeatable: request.operation.definition.kind == .query))
    } catch {
      let reason = client.explain(error)
      outage.withLock { $0 = Outage(count: $0.count + 1, reason: reason) }
      return failure(reason, subject: "")
    }
    let received = reply.rendered
    let secrets = exchangeSecrets(with: received.document)
    // Other requests, which have other credentials, may repeat it.
    let explanation = secrets.hiding(in: Finding(.providerFailed, reply.explanation, at: nil)).message
    outage.withLock { $0 = reply.isBusy ? Outage(count: $0.count + 1, reason: explanation) : Outage() }
    guard received.head.isSuccess, reply.hasData, let body = reply.root else {
      return failure(explanation, subject: reply.subject)
    }
    guard body[.hasNext]?.boolean != true else {
      return failure("it sent only a first part, though nothing was deferred", subject: "hasNext")
    }
    let execution = Execution(request.operation, from: .request, values: request.variables)
    var findings = project.check(Exchange(.executions([execution]), reply: received)).reply
    if let said = body[.errors]?.items?.first?[.message]?.string?.shortened(to: 300) {
      let finding = Finding(.providerErrors, "it has errors beside its data: \(said)", at: nil)
      findings += project.rules.judge([finding.naming(said)])
    }
    let blamed = findings.reworded { finding in
      finding.topic = .liveReply
      finding.message = "in the live reply, \(finding.message)"
      finding.quotesServer = true
      finding.notes.removeAll { $0.location?.source === received.document?.source }
      finding.location = location
      finding = secrets.hiding(in: finding)
    }
    return (secrets.recording(of: execution), blamed)
  }

  /// The directives that the server doesn't get. Without @defer and @stream, the whole result comes in one reply.
  private var strippedDirectives: Set<Name> {
    project.settings.conventions.undeclaredDirectives.filter {
      $0 == .defer || $0 == .stream
        || project.schema.directive($0)?.locations.contains(where: \.isExecutable) != true
    }
  }

  private func wire(_ request: Request) -> WireRequest {
    let operation = request.operation
    let stripped = strippedDirectives
    let part = ServerPart(of: operation, stripping: stripped)
    var document = Document(source: operation.definition.location.source)
    document.operations = [operation.definition]
    document.fragments = operation.fragments.definitions.filter { part.fragments.contains($0.name) }
    // A server rejects a variable that nothing uses.
    let unused = Set(operation.definition.variables.map(\.name)).subtracting(part.variables)
    let text = Printer.print(
      document, omitting: stripped, addingTypenames: project.settings.conventions.client == .apolloIOS,
      omittingVariables: unused)
    var wire = WireRequest(
      method: request.method, url: options.url,
      query: RequestDocument(RequestDocument(text: Array(text.utf8)).operations).text,
      operationName: operation.name?.description, variables: request.variables.filter { !unused.contains($0.key) })
    wire.headers += request.headers
    return wire
  }
}
