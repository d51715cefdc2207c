import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes

/// Decides whether a reply goes out whole or in parts, from the reply, the operation and what the request accepts.
package struct Delivery: Sendable {
  package enum Way {
    case whole(RenderedReply)
    case parts(RenderedEvents, Framing)
    /// It has events, and the request takes no stream.
    case unacceptable
  }

  private let call: Call
  private let schema: Schema?
  private let operation: ResolvedOperation?
  private let isServed: Bool
  private let isInBatch: Bool

  /// A server also frames a lone result, where the request asks for that. A batch's results can't stream.
  package init(to call: Call, in environment: Environment, isServed: Bool, isInBatch: Bool) {
    self.call = call
    self.isServed = isServed
    self.isInBatch = isInBatch
    schema = environment.project?.schema
    operation = call.graphQL.flatMap { graphQL in
      graphQL.runnable.first ?? graphQL.operationName.flatMap { environment.catalog.named($0).first?.operation }
    }
  }

  /// Whether the operation is known to be a query or a mutation, whose parts are those of one result.
  package var hasOneResult: Bool { operation.map { $0.definition.kind != .subscription } ?? false }

  package func way(of reply: RenderedReply) -> Way {
    guard reply.error == nil else { return .whole(reply) }
    if let events = reply.events { return way(of: events, in: reply) }
    let isSubscription = operation != nil && !hasOneResult
    guard call.graphQL != nil, reply.head.isSuccess, isServed || call.graphQL?.document?.mayDefer != false, !isInBatch,
      let framing = Framing(namedBy: call.request, isSubscription: isSubscription)
    else { return .whole(reply) }
    var results = split(reply)
    if framing == .messages, let written = StreamedResults(of: reply) { results = written.parts }
    if results == nil, isServed, reply.document != nil,
      isSubscription || (framing == .graphQLEvents && !Acceptance(of: call.request).takesJSON)
    {
      results = [reply]
    }
    return results.map { .parts(RenderedEvents(listed: $0.map(\.untimed), ending: .complete), framing) }
      ?? .whole(reply)
  }

  private func way(of events: RenderedEvents, in reply: RenderedReply) -> Way {
    guard operation != nil || call.graphQL?.operationName != nil else { return .parts(events, .plainEvents) }
    // A query's one whole result is only a body that comes late.
    if hasOneResult, events.listed.count == 1, events.ending == .complete, events.openFeed == nil,
      var lone = events.listed.first,
      lone.gates.isEmpty, lone.document?.root[.hasNext] == nil
    {
      lone.head.headers = reply.head.headers.filter { lone.head.headers[$0.name] == nil } + lone.head.headers
      lone.delay += reply.delay
      guard case .parts(var parts, let framing) = way(of: lone) else { return .whole(lone) }
      if !parts.listed.isEmpty { parts.listed[0].delay = events.listed[0].delay }
      return .parts(parts, framing)
    }
    let fallback: Framing? =
      Acceptance(of: call.request).takesAnything ? (hasOneResult ? .deferredParts : .subscriptionParts) : nil
    guard !isInBatch, let framing = Framing(namedBy: call.request, isSubscription: !hasOneResult) ?? fallback else {
      return .unacceptable
    }
    return .parts(events, framing)
  }

  /// What is sent for one event. A whole result among a query's is split, or else says that nothing follows.
  func results(for event: RenderedReply, in framing: Framing) -> [[UInt8]] {
    guard framing != .plainEvents, let root = event.document?.root else { return [event.wire.body] }
    guard hasOneResult, root[.hasNext] == nil, let members = root.members else { return [root.jsonBytes()] }
    let closed =
      framing == .deferredParts ? Value(.object(members + [Value.Member(.hasNext, Value(.boolean(false)))])) : root
    return (results(of: root) ?? [closed]).map { $0.jsonBytes() }
  }

  private func split(_ reply: RenderedReply) -> [RenderedReply]? {
    guard call.graphQL?.document?.mayDefer != false, let body = reply.document else { return nil }
    return results(of: body.root)?.map { result in
      var part = RenderedReply(head: reply.head)
      part.content = .json(ValueDocument(root: result, source: body.source))
      return part
    }
  }

  /// A body as the results that the operation's `@defer`s ask for. Nil if it has nothing to send later.
  private func results(of body: Value) -> [Value]? {
    guard hasOneResult, let operation, let data = body[.data], body[.pending] == nil else { return nil }
    guard let patches = body[.incremental]?.items, !patches.isEmpty else {
      return DeferredParts(of: data, for: operation, variables: call.graphQL?.values(for: operation) ?? [], in: schema)?
        .results(of: body)
    }
    // No client takes a patch from the first part.
    let first =
      (body.members ?? []).filter { $0.key != .incremental && $0.key != .hasNext } + [
        Value.Member(.hasNext, Value(.boolean(true)))
      ]
    return [Value(.object(first)), Value(object: ["incremental": Value(patches), "hasNext": Value(.boolean(false))])]
  }
}

extension RenderedReply {
  /// Its head has waited already.
  var untimed: RenderedReply {
    var reply = self
    reply.delay = 0
    reply.gates = []
    return reply
  }
}
