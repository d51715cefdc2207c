import ContractCore
import ContractFiles
import GraphQLSyntax

/// Forwards the calls that no stub answers to a real server, and saves each reply that fits the schema as a contract.
package final class Recorder: ReplyProducer {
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

  private static let saving = "recording"

  private let options: Provider.Options
  private let network: NetworkOptions
  private let client: HTTPClient
  private let folder: String
  private let say: @Sendable (String) -> Void
  private let written = Locked(Written())

  package init(
    _ options: Provider.Options, network: NetworkOptions, into folder: String, say: @escaping @Sendable (String) -> Void
  ) {
    self.options = options
    self.network = network
    self.folder = folder
    self.say = say
    client = HTTPClient(network)
  }

  package var declaration: Reply? { nil }

  /// With `hasFallback`, a call that may not be forwarded is left to that. A persisted query is first asked for its text.
  package func contract(for call: ReceivedCall, hasFallback: Bool) -> Contract? {
    guard call.execution != nil, !hasFallback || objection(to: call) == nil else { return nil }
    return Contract(name: Self.saving, location: .line(1, of: folder), target: .anything, producer: self)
  }

  /// A recording can't tell one password from another, and the real server wouldn't take its made-up token. So a call
  /// that has to do with credentials is forwarded every time, and saved only the first.
  package func replacement(of contract: Contract, for call: ReceivedCall) -> Contract? {
    guard call.execution != nil, objection(to: call) == nil, call.involvesCredential,
      FilePath.folder(Files.realPath(folder), holds: Files.realPath(contract.location.path))
    else { return nil }
    return Contract(name: "forwarding", location: .line(1, of: folder), target: .anything, producer: self)
  }

  private func objection(to call: ReceivedCall) -> String? {
    let kind = call.execution?.operation.definition.kind
    if kind == .mutation, !options.allowsMutations { return "a mutation is recorded only with --allow-mutations" }
    return kind == .subscription
      ? "a subscription can't be recorded" : call.uploads.isEmpty ? nil : "an upload can't be recorded"
  }

  package func reply(to prompt: Prompt) throws -> Production? {
    guard let call = prompt.call else { return nil }
    if let objection = objection(to: call) {
      throw Finding(.unmatchedRequest, "no stub answers \(call.call.summary), and \(objection)", at: nil)
    }
    return .pending { [self] in
      // The client blocks, which a task mustn't.
      try await withCheckedThrowingContinuation { continuation in
        Background {
          continuation.resume(
            with: Result { try self.forward(call, in: prompt.setting, saves: prompt.contract.name == Self.saving) })
        }
      }
    }
  }

  private func forward(_ call: ReceivedCall, in setting: Setting, saves: Bool) throws -> RenderedReply {
    guard let execution = call.execution, let graphQL = call.call.graphQL else { throw CancellationError() }
    let operation = execution.operation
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
      of: operation, variables: graphQL.variables, headers: hidden, reply: reply.rendered.document, in: setting.project)
    var rendered = reply.rendered
    rendered.dependsOnRequest = true
    guard saves else { return rendered }
    if !sent.head.isSuccess || !reply.hasData {
      let message = "\(operation.title) wasn't recorded from the real server: \(reply.explanation)"
      rendered.doubts = [
        secrets.hiding(in: Finding(.providerErrors, message, at: nil)).with(.error).waivable(by: .rule)
      ]
    } else if setting.project?.check(Exchange(.executions([execution]), reply: rendered)).reply.hasErrors == true {
      say("Didn't record \(operation.title): its reply doesn't fit the schema, which may be out of date")
    } else {
      let declared = operation.definition.variables.map(\.name)
      let selector = operation.selector(
        variables: graphQL.variables.filter { declared.contains($0.key) },
        absent: declared.filter { graphQL.variables[$0] == nil },
        isKnown: operation.name.map { !setting.catalog.named($0).isEmpty } ?? false, in: setting.project, hiding: hidden
      )
      let pinned = selector["variables"]?.members ?? []
      let loose = graphQL.variables.filter {
        declared.contains($0.key) && pinned[$0.key]?.isEquivalent(to: $0.value) != true
      }
      guard let path = try save(secrets.recording(of: execution), for: operation, selector: selector, in: setting)
      else { return rendered }
      let names = listed(loose.map { "$\($0.key)" }, "and")
      say("Recorded \(path)" + (loose.isEmpty ? "" : ", which answers whatever credential is in \(names)"))
    }
    return rendered
  }

  /// Returns the contract's path, or nil if there is one for that selector already.
  private func save(_ result: Value, for operation: ResolvedOperation, selector: Value, in setting: Setting) throws
    -> String?
  {
    try written.withLock { written in
      guard !written.selectors.contains(selector.jsonBytes().stableHash) else { return nil }
      var body = Value(object: ["json": result])
      // Only a file is sent with no placeholder filled in.
      if Template.mayAppear(in: result.jsonBytes()) {
        let text = result.jsonBytes(indent: "  ").text + "\n"
        body = Value(object: [
          "file": Value(
            FilePath.name(of: try written.files.write(text, stem: operation.fileStem, suffix: "json", in: folder)))
        ])
      }
      let contract = Value(object: ["graphQL": selector, "response": Value(object: ["body": body])])
      let path = try written.files.write(
        contract.yaml, stem: operation.fileStem, suffix: setting.configuration.contractSuffix, in: folder)
      written.selectors.insert(selector.jsonBytes().stableHash)
      return path
    }
  }
}
