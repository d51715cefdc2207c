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
  private static let credentialWords = ["auth", "cookie", "token", "key", "secret", "session", "pass", "csrf", "jwt"]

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
    return Contract(name: "recording", location: .line(1, of: folder), target: .anything, producer: self)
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
        Background { continuation.resume(with: Result { try self.forward(call, in: prompt.setting) }) }
      }
    }
  }

  private func forward(_ call: ReceivedCall, in setting: Setting) throws -> RenderedReply {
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
    let credentials = headers.filter { header in
      Self.credentialWords.contains(where: Array(header.name.lowercased().utf8).contains)
    }
    let redactor = Redactor(credentials + network.headers).ignoringShortValues
    let misfits = setting.project?.check(Exchange(.executions([execution]), reply: reply.rendered)).reply
    var rendered = reply.rendered
    rendered.dependsOnRequest = true
    if !sent.head.isSuccess || !reply.hasData {
      let message = "\(operation.title) wasn't recorded from the real server: \(redactor.redact(reply.explanation))"
      rendered.doubts = [Finding(.providerErrors, message, at: nil)]
    } else if misfits?.hasErrors == true {
      say("Didn't record \(operation.title): its reply doesn't fit the schema, which may be out of date")
    } else if let root = reply.root {
      try save(root, for: operation, variables: graphQL.variables, in: setting, hiding: redactor)
    }
    return rendered
  }

  private func save(
    _ root: Value, for operation: ResolvedOperation, variables: [Value.Member], in setting: Setting,
    hiding redactor: Redactor
  ) throws {
    let pinned = variables.filter { given in
      operation.definition.variables.contains { $0.name == given.key }
        && redactor.redact(given.value.json) == given.value.json
    }
    let selector = operation.selector(
      variables: pinned, absent: operation.definition.variables.map(\.name).filter { variables[$0] == nil },
      isKnown: operation.name.map { !setting.catalog.named($0).isEmpty } ?? false)
    guard redactor.redact(selector.json) == selector.json else {
      return say("Didn't record \(operation.title): its text holds the value of a header")
    }
    // A reply's extensions hold tracing and costs, which differ on every run.
    let result = redactor.redact(Value(object: ["data": root[.data], "errors": root[.errors]]))
    try written.withLock { written in
      guard !written.selectors.contains(selector.jsonBytes().stableHash) else { return }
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
      say("Recorded \(path)")
      written.selectors.insert(selector.jsonBytes().stableHash)
    }
  }
}
