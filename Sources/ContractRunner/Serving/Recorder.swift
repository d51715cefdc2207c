import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractReplies
import GraphQLSyntax

/// Forwards the calls that no stub answers to a real server, and saves each reply that fits the schema as a contract.
package final class Recorder: Sendable {
  private struct Written {
    var files = NewFiles()
    /// Digests of the selectors, since a call may come again before its contract is loaded.
    var selectors: Set<UInt64> = []
  }

  /// Those that belong to the way between the app and us, by the start of their names.
  private static let ownHeaders = [
    "host", "connection", "keep-alive", "content-", "accept-encoding", "transfer-encoding", "expect", "upgrade",
    "origin",
    "referer", "sec-", "proxy-",
  ]

  private let options: Provider.Options
  private let network: NetworkOptions
  private let client: HTTPClient
  private let folder: String
  private let suffix: String
  private let say: @Sendable (String) -> Void
  private let written = Locked(Written())

  package init(
    _ options: Provider.Options, network: NetworkOptions, into folder: String, suffix: String,
    say: @escaping @Sendable (String) -> Void
  ) {
    self.options = options
    self.network = network
    self.folder = folder
    self.suffix = suffix
    self.say = say
    client = HTTPClient(network)
  }

  /// With `hasFallback`, a call that may not be forwarded is left to that. A persisted query is first asked for its text.
  package func contract(for call: ReceivedCall, hasFallback: Bool) -> Contract? {
    guard call.execution != nil, !hasFallback || objection(to: call) == nil else { return nil }
    return contract(named: "recording", saves: true)
  }

  /// A recording can't tell one password from another, and the real server wouldn't take its made-up token. So a call
  /// that has to do with credentials is forwarded every time, and saved only the first.
  package func replacement(of contract: Contract, for call: ReceivedCall) -> Contract? {
    guard call.execution != nil, objection(to: call) == nil, call.involvesCredential,
      FilePath.folder(Files.realPath(folder), holds: Files.realPath(contract.location.path))
    else { return nil }
    return self.contract(named: "forwarding", saves: false)
  }

  private func objection(to call: ReceivedCall) -> String? {
    let kind = call.execution?.operation.definition.kind
    if kind == .mutation, !options.allowsMutations { return "a mutation is recorded only with --allow-mutations" }
    return kind == .subscription
      ? "a subscription can't be recorded" : call.uploads.isEmpty ? nil : "an upload can't be recorded"
  }

  private func contract(named name: String, saves: Bool) -> Contract {
    Contract(
      name: name, location: .line(1, of: folder), target: .anything,
      source: .upstream { [self] in try forward($0, saves: saves) })
  }

  private func forward(_ call: ReceivedCall, saves: Bool) throws -> (reply: WireReply, findings: [Finding]) {
    if let objection = objection(to: call) {
      throw Finding(.unmatchedRequest, "no stub answers \(call.call.summary), and \(objection)", at: nil)
    }
    guard let execution = call.execution, let graphQL = call.call.graphQL else { throw CancellationError() }
    let (operation, project) = (execution.operation, graphQL.project)
    var request = WireRequest(
      method: "POST", url: options.url, query: graphQL.document?.text, operationName: operation.name?.description,
      variables: graphQL.variables)
    let headers = call.call.request.headers.filter { header in
      header.isValid && !header.isNamed("Accept")
        && !Self.ownHeaders.contains(where: header.name.lowercased().hasPrefix)
    }
    request.headers += headers
    var sent: WireReply
    do { sent = try client.send(request, isRepeatable: operation.definition.kind == .query) } catch {
      let message =
        "\(operation.title) wasn't recorded from \(RequestURL(options.url).redacted): \(client.explain(error))"
      throw Finding(.providerFailed, message, at: nil)
    }
    sent.head.headers.removeAll { !$0.isNamed("Content-Type") }
    let reply = ServerReply(sent)
    let hidden = headers.credentials + network.headers
    let secrets = ExchangeSecrets(
      of: operation, variables: graphQL.variables, headers: hidden, reply: reply.rendered.document, in: project)
    guard saves else { return (sent, []) }
    if !sent.head.isSuccess || !reply.hasData {
      let message = "\(operation.title) wasn't recorded from the real server: \(reply.explanation)"
      return (sent, [secrets.hiding(in: Finding(.providerErrors, message, at: nil)).with(.error).waivable(by: .rule)])
    } else if project?.check(Exchange(.executions([execution]), reply: reply.rendered)).reply.hasErrors == true {
      say("Didn't record \(operation.title): its reply doesn't fit the schema, which may be out of date")
    } else {
      let declared = operation.definition.variables.map(\.name)
      let selector = execution.recordedSelector(variables: graphQL.variables, in: project, hiding: hidden)
      let pinned = selector["variables"]?.members ?? []
      let loose = graphQL.variables.filter {
        declared.contains($0.key) && pinned[$0.key]?.isEquivalent(to: $0.value) != true
      }
      guard let path = try save(secrets.recording(of: execution), for: operation, selector: selector)
      else { return (sent, []) }
      let names = listed(loose.map { "$\($0.key)" }, "and")
      say("Recorded \(path)" + (loose.isEmpty ? "" : ", which answers whatever credential is in \(names)"))
    }
    return (sent, [])
  }

  /// Returns the contract's path, or nil if there is one for that selector already.
  private func save(_ result: Value, for operation: ResolvedOperation, selector: Value) throws
    -> String?
  {
    try written.withLock { written in
      guard !written.selectors.contains(selector.jsonBytes().stableHash) else { return nil }
      let body = try written.files.body(sending: result, stem: operation.fileStem, in: folder)
      let contract = Value(object: ["graphQL": selector, "response": Value(object: ["body": body])])
      let path = try written.files.write(
        contract.yaml, stem: operation.fileStem, suffix: suffix, in: folder)
      written.selectors.insert(selector.jsonBytes().stableHash)
      return path
    }
  }
}
