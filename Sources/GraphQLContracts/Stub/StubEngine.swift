import Foundation
import GraphQLSyntax
import GraphQLTypes

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Answers a stub's requests and records them. Checking is left to `StubAudit`, on the test's own thread.
final class StubEngine: Responder {
  /// One call, and what became of it.
  struct Exchange: Sendable {
    let call: Call
    /// The position of the contract that answered.
    let position: Int
    let reply: RenderedReply?
  }

  enum Event: Sendable {
    case exchange(Exchange)
    case finding(Finding)
  }

  struct State {
    var router = Router()
    var scenario: String?
    var answers: [Int] = []
    var requests: [StubRequest] = []
    /// What has happened since the last audit.
    var events: [Event] = []
    fileprivate var rendered: [Int: RenderedReply] = [:]
    fileprivate var documents: [String: RequestDocument] = [:]
    fileprivate var persisted: [String: RequestDocument] = [:]
  }

  let state = Locked(State())
  let configuration: Configuration
  /// Where the stub was made, to blame what no endpoint can be blamed for.
  let location: Location

  init(configuration: Configuration, location: Location) {
    self.configuration = configuration
    self.location = location
  }

  func respond(to original: URLRequest, task: URLSessionTask?) -> Response {
    var request = original
    do {
      request = try Platform.completed(original, task: task)
      try request.readBody()
    } catch {
      let reason = (error as? Finding)?.message ?? "the request's body can't be read: \(error)"
      return .now(fail(Finding(.invalidRequest, reason, at: location), with: .cannotDecodeRawData))
    }
    let wire = WireRequest(request)
    let decoded = DecodedRequest(wire, parse: document)
    let calls = decoded.calls.isEmpty ? [Call(wire, graphQL: nil)] : decoded.calls.map { Call(wire, graphQL: $0) }
    var routed = calls.map { route(StubRequest(request, call: $0, uploads: decoded.uploads)) }
    // A plain HTTP endpoint answers a batch as a whole.
    if decoded.isBatch, let whole = routed.first(where: \.isWhole) { routed = [whole] }
    let responses = routed.map(response)
    guard decoded.isBatch, !routed[0].isWhole else { return responses[0] }
    return .later {
      var replies: [WireReply] = []
      for response in responses {
        switch response {
        case .now(let reply): replies.append(reply)
        case .later(let produce): replies.append(await produce())
        }
      }
      return Self.combined(replies)
    }
  }

  private func document(_ text: String) -> RequestDocument {
    if let known = state.withLock({ $0.documents[text] }) { return known }
    let document = RequestDocument(text: Array(text.utf8))
    state.withLock { $0.documents[text] = document }
    return document
  }

  private struct Routed {
    var request: StubRequest
    let match: (position: Int, contract: Contract)?
    var isWhole: Bool { match.map { $0.contract.selector == nil } ?? false }
  }

  private func route(_ request: StubRequest) -> Routed {
    state.withLock { state in
      var request = request
      if let graphQL = request.call.graphQL, let hash = graphQL.persistedHash, let document = graphQL.document {
        state.persisted[hash] = document
      }
      let position = state.router.route(request.call, scenario: state.scenario) {
        state.answers[$0] < state.router.contracts[$0].conditions.times ?? .max
      }
      if let position {
        state.answers[position] += 1
        if case .http(let selector) = state.router.contracts[position].target {
          request.pathParameters = selector.parameters(in: request.call.request.url) ?? [:]
        }
      }
      state.requests.append(request)
      return Routed(request: request, match: position.map { ($0, state.router.contracts[$0]) })
    }
  }

  private func response(for routed: Routed) -> Response {
    let call = routed.request.call
    guard let (position, contract) = routed.match else { return .now(miss(call)) }
    switch contract.answer {
    case .fixed(let reply):
      return .now(send(reply, for: call, at: position, isFixed: true))
    case .unsupported(let finding):
      return .now(fail(finding.with(.error), with: .unsupportedURL))
    case .dynamic(let delay, let handler):
      return .later { [self, request = routed.request] in
        do {
          var reply = try await handler(request).reply(to: request)
          reply.delay += delay
          return send(reply, for: call, at: position, isFixed: false)
        } catch {
          record(Exchange(call: call, position: position, reply: nil))
          if error is URLError || error is CancellationError { return WireReply(delay: delay, error: error) }
          let finding = Finding(
            .handlerFailed, "the handler of \(Value(contract.name).json) threw \(error)", at: contract.location)
          state.withLock { $0.events.append(.finding(finding)) }
          return WireReply(error: error)
        }
      }
    }
  }

  private func send(_ reply: Reply, for call: Call, at position: Int, isFixed: Bool) -> WireReply {
    let (contract, cached) = state.withLock { ($0.router.contracts[position], $0.rendered[position]) }
    do {
      let rendered =
        try cached
        ?? ReplyRenderer.render(reply, of: contract, configuration: configuration) { name in
          call.graphQL.flatMap { $0.values(for: (try? contract.match($0).get())?.first)[name] }
        }
      if isFixed, cached == nil, !rendered.usesVariables { state.withLock { $0.rendered[position] = rendered } }
      record(Exchange(call: call, position: position, reply: rendered))
      return rendered.wire
    } catch {
      return fail(Finding(error).with(.error), with: .resourceUnavailable)
    }
  }

  private func record(_ exchange: Exchange) {
    state.withLock { state in
      var call = exchange.call
      // A persisted query is checked against the text that was once sent with its hash.
      if call.graphQL?.document == nil, let hash = call.graphQL?.persistedHash {
        call.graphQL?.document = state.persisted[hash]
      }
      state.events.append(.exchange(Exchange(call: call, position: exchange.position, reply: exchange.reply)))
    }
  }

  private func miss(_ call: Call) -> WireReply {
    if let graphQL = call.graphQL, graphQL.document == nil, graphQL.extensions[Name("persistedQuery")] != nil {
      let error =
        #"{"errors":[{"message":"PersistedQueryNotFound","extensions":{"code":"PERSISTED_QUERY_NOT_FOUND"}}]}"#
      return .json(Array(error.utf8))
    }
    let (router, scenario) = state.withLock { ($0.router, $0.scenario) }
    return fail(router.explainMiss(of: call, scenario: scenario).placed(at: location), with: .unsupportedURL)
  }

  private func fail(_ finding: Finding, with code: URLError.Code) -> WireReply {
    state.withLock { $0.events.append(.finding(finding)) }
    return .failure(code, finding.message)
  }

  /// A batch is answered by an array. A failure of any one call is the failure of the HTTP request.
  private static func combined(_ replies: [WireReply]) -> WireReply {
    var whole = replies.first { $0.error != nil } ?? replies.first { !(200..<300).contains($0.status) } ?? .json([])
    whole.delay = replies.map(\.delay).max() ?? 0
    guard whole.error == nil, whole.status == 200 else { return whole }
    let bodies = replies.map {
      $0.body.isEmpty ? Array("null".utf8) : (try? TextFile.decode($0.body, path: "").bytes) ?? $0.body
    }
    whole.body = [0x5B] + bodies.joined(separator: [0x2C]) + [0x5D]
    whole.headers += replies.flatMap(\.headers).filter { !$0.isNamed("Content-Type") && !$0.isNamed("Content-Length") }
    return whole
  }
}
