import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractReplies
import GraphQLSyntax

/// Forwards the calls that no stub answers to a real server, and saves each reply that fits the schema as a contract.
package final class Recorder: Sendable {
  /// Where a reply is to be saved. It is settled when the request comes, since replies may overtake each other.
  private struct Ticket {
    let path: String
    let position: Int
    let selector: Value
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
  private let files = Locked<[String: RecordingFile]>([:])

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
    return contract(named: "recording", ticket: objection(to: call) == nil ? ticket(for: call) : nil)
  }

  private func ticket(for call: ReceivedCall) -> Ticket? {
    guard let execution = call.execution, let graphQL = call.call.graphQL else { return nil }
    let selector = execution.recordedSelector(
      variables: graphQL.variables, in: graphQL.project, hiding: Self.hiddenHeaders(of: call) + network.headers,
      isExact: true)
    let operation = execution.operation
    return files.withLock { files in
      let file =
        files.values.first { $0.answers(selector, of: operation) }
        ?? RecordingFile(for: selector, of: operation, suffix: suffix, in: folder, taken: Array(files.keys))
      return Ticket(path: file.path, position: files[file.path, default: file].nextPosition(), selector: selector)
    }
  }

  private static func hiddenHeaders(of call: ReceivedCall) -> [Header] { call.call.request.headers.credentials }

  /// A recording can't tell one password from another, and the real server wouldn't take its made-up token. So a call
  /// that has to do with credentials is forwarded even if an edited recording answers it.
  package func replacement(of contract: Contract, for call: ReceivedCall) -> Contract? {
    guard call.execution != nil, objection(to: call) == nil, call.involvesCredential,
      FilePath.folder(Files.realPath(folder), holds: Files.realPath(contract.location.path))
    else { return nil }
    return self.contract(named: "forwarding", ticket: nil)
  }

  private func objection(to call: ReceivedCall) -> String? {
    let kind = call.execution?.operation.definition.kind
    if kind == .mutation, !options.allowsMutations { return "a mutation is recorded only with --allow-mutations" }
    return kind == .subscription
      ? "a subscription can't be recorded" : call.uploads.isEmpty ? nil : "an upload can't be recorded"
  }

  private func contract(named name: String, ticket: Ticket?) -> Contract {
    Contract(
      name: name, location: .line(1, of: folder), target: .anything,
      source: .upstream { [self] in try forward($0, ticket: ticket) })
  }

  private func forward(_ call: ReceivedCall, ticket: Ticket?) throws -> (reply: WireReply, findings: [Finding]) {
    if let objection = objection(to: call) {
      throw Finding(.unmatchedRequest, "no stub answers \(call.call.summary), and \(objection)", at: nil)
    }
    guard let execution = call.execution, let graphQL = call.call.graphQL else { throw CancellationError() }
    let (operation, project) = (execution.operation, graphQL.project)
    var request = WireRequest(
      method: "POST", url: options.url, query: graphQL.document?.text, operationName: operation.name?.description,
      variables: graphQL.variables, onError: graphQL.onError?.rawValue)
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
    sent.head.headers = sent.head.headers.flatMap(\.asRelayed)
    let reply = ServerReply(sent)
    let hidden = Self.hiddenHeaders(of: call) + network.headers
    let secrets = ExchangeSecrets(
      of: operation, variables: graphQL.variables, headers: hidden, reply: reply.rendered.document, in: project)
    guard let ticket else { return (sent, []) }
    if !sent.head.isSuccess || !reply.hasData {
      let message = "\(operation.title) wasn't recorded from the real server: \(reply.explanation)"
      return (sent, [secrets.hiding(in: Finding(.providerErrors, message, at: nil)).with(.error).waivable(by: .rule)])
    } else if project?.check(Exchange(.executions([execution]), reply: reply.rendered)).reply.hasErrors == true {
      say("Didn't record \(operation.title): its reply doesn't fit the schema, which may be out of date")
    } else {
      let declared = operation.definition.variables.map(\.name)
      let pinned = ticket.selector["variables"]?.members ?? []
      let loose = graphQL.variables.filter {
        declared.contains($0.key) && pinned[$0.key]?.isEquivalent(to: $0.value) != true
      }
      let (path, result) = (ticket.path, secrets.recording(of: execution))
      guard try files.withLock({ try $0[path]?.save(result, at: ticket.position) }) == true else {
        say("Didn't record \(operation.title): \(path) has been edited; delete it to record it again")
        return (sent, [])
      }
      let names = listed(loose.map { "$\($0.key)" }, "and")
      say("Recorded \(path)" + (loose.isEmpty ? "" : ", which answers whatever credential is in \(names)"))
    }
    return (sent, [])
  }
}

extension Header {
  /// What the app gets of a header of the real server's reply. It has another connection, origin and encoding.
  fileprivate var asRelayed: [Header] {
    let own = [
      "connection", "keep-alive", "transfer-encoding", "content-length", "content-encoding", "trailer", "upgrade",
      "alt-svc", "strict-transport-security", "access-control-allow-", "proxy-",
    ]
    guard isValid, !own.contains(where: name.lowercased().hasPrefix) else { return [] }
    guard isNamed("Set-Cookie") else { return [self] }
    // Foundation joins several with commas, and an expiry date has one too.
    return value.split(separator: #/,\s*(?=[^;,=\s]+=)/#).map { cookie in
      let parts = cookie.split(separator: ";").map { String($0).trimmed }
      // The app asks another host, at another path, and in plain HTTP.
      let kept = parts.dropFirst().filter {
        $0.lowercased() != "samesite=none"
          && !["domain", "path", "secure"].contains($0.lowercased().prefix { $0 != "=" })
      }
      return Header(name, (parts.prefix(1) + ["Path=/"] + kept).joined(separator: "; "))
    }
  }
}
