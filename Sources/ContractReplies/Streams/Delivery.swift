import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes

/// Decides whether a reply goes out whole or in parts, from the reply, the operation and what the request accepts.
package struct Delivery: Sendable {
  package enum Way {
    case whole(RenderedReply)
    case parts(RenderedEvents, Framing)
    /// The request can't take it. The words complete "the stub ...".
    case unacceptable(String)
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
    guard call.graphQL != nil, reply.head.isSuccess, isServed || call.graphQL?.document?.mayBeIncremental != false,
      !isInBatch,
      var framing = Framing(namedBy: call.request, isSubscription: isSubscription)
    else { return .whole(reply) }
    var results: [RenderedReply]?
    if hasOneResult, call.graphQL?.document?.mayBeIncremental != false {
      let written = Self.form(of: reply)
      framing = Framing(namedBy: call.request, isSubscription: false, written: written) ?? framing
      if let objection = objection(to: reply, in: framing) { return .unacceptable(objection) }
      results = split(reply, for: framing)
    }
    if framing == .messages, let written = StreamedResults(of: reply) { results = written.parts }
    if results == nil, isServed, reply.document != nil,
      isSubscription || (framing == .graphQLEvents && !Acceptance(of: call.request).takesJSON)
    {
      results = [reply]
    }
    return results.map { .parts(RenderedEvents(listed: $0.map(\.untimed), ending: .complete), framing) }
      ?? .whole(reply)
  }

  /// The form of incremental delivery that a body or a part is written in, if it is in one.
  private static func form(of reply: RenderedReply) -> MultipartProtocol? {
    if let root = reply.document?.root { return MultipartProtocol(ofPart: root) }
    return MultipartProtocol.allCases.first { $0.isNamed(in: reply.head.headers["Content-Type"] ?? "") }
  }

  /// Why a client that asked for `framing` can't read a part that someone wrote, in words that complete "the stub ...".
  package func objection(to part: RenderedReply, in framing: Framing) -> String? {
    guard hasOneResult, let asked = framing.multipartProtocol, let written = Self.form(of: part), written != asked
    else {
      return nil
    }
    return "has parts in the form of \(written.parameter), but the request asks for \(asked.parameter); "
      + "write the whole body, and the stub splits it in the form that is asked for"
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
    let written = hasOneResult ? events.listed.lazy.compactMap(Self.form).first : nil
    let fallback: Framing? =
      Acceptance(of: call.request).takesAnything
      ? .multipart(hasOneResult ? written ?? .deferSpec : .subscriptionSpec) : nil
    guard !isInBatch,
      let framing = Framing(namedBy: call.request, isSubscription: !hasOneResult, written: written) ?? fallback
    else {
      let reason = isInBatch ? "is in a batch" : "accepts only \(call.request.headers["Accept"]?.shortened() ?? "")"
      return .unacceptable(
        "sends events, but the request \(reason); they need multipart/mixed, text/event-stream or a WebSocket")
    }
    return events.listed.lazy.compactMap { objection(to: $0, in: framing) }.first.map(Way.unacceptable)
      ?? .parts(events, framing)
  }

  /// What is sent for one event. A whole result among a query's is split, or else says that nothing follows.
  func results(for event: RenderedReply, in framing: Framing) -> [[UInt8]] {
    guard framing != .plainEvents, let root = event.document?.root else { return [event.wire.body] }
    guard hasOneResult, root[.hasNext] == nil, let members = root.members else { return [root.jsonBytes()] }
    let closed =
      framing.multipartProtocol != nil
      ? Value(.object(members + [Value.Member(.hasNext, Value(.boolean(false)))])) : root
    return (results(of: root, for: framing) ?? [closed]).map { $0.jsonBytes() }
  }

  private func split(_ reply: RenderedReply, for framing: Framing) -> [RenderedReply]? {
    guard let body = reply.document else { return nil }
    return results(of: body.root, for: framing)?.map { result in
      var part = RenderedReply(head: reply.head)
      part.content = .json(ValueDocument(root: result, source: body.source))
      return part
    }
  }

  /// A body as the results that the operation's `@defer`s and `@stream`s ask for. Nil if it has nothing to send later.
  private func results(of body: Value, for framing: Framing) -> [Value]? {
    guard let operation, let data = body[.data], let members = body.members else { return nil }
    let isLater = { (member: Value.Member) in member.key == .incremental || member.key == .completed }
    if members.contains(where: { isLater($0) && $0.value.items?.isEmpty == false }) {
      // No client takes a patch from the first part.
      let first =
        members.filter { !isLater($0) && $0.key != .hasNext } + [Value.Member(.hasNext, Value(.boolean(true)))]
      let last = members.filter(isLater) + [Value.Member(.hasNext, Value(.boolean(false)))]
      return [Value(.object(first)), Value(.object(last))]
    }
    guard body[.pending] == nil else { return nil }
    let hasIDs = framing == .multipart(.incrementalSpec)
    let parts = DeferredParts(
      of: data, for: operation, variables: call.graphQL?.values(for: operation) ?? [], in: schema,
      splittingLists: hasIDs)
    return hasIDs ? parts?.resultsWithIDs(of: body) : parts?.results(of: body)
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
