import GraphQLSyntax
import GraphQLTypes

/// Whether a reply goes out whole or in parts, which follows from the reply, the operation and what the request accepts.
enum Delivery {
  case whole
  case parts(RenderedEvents, Framing)
  /// It has events, and the request takes no stream.
  case unacceptable

  /// A server also frames a lone result, where the request asks for that. A batch's results can't stream.
  init(of reply: RenderedReply, to call: Call, in setting: Setting, isServed: Bool, isInBatch: Bool) {
    let operation = call.graphQL.flatMap { graphQL in
      graphQL.runnable.first ?? graphQL.operationName.flatMap { setting.catalog.named($0).first?.operation }
    }
    let isSubscription = operation.map { $0.definition.kind == .subscription } ?? (reply.events != nil)
    var named: Framing? { isInBatch ? nil : Framing(namedBy: call.request, isSubscription: isSubscription) }
    func split(_ result: RenderedReply) -> [RenderedReply]? {
      guard call.graphQL?.document?.mayDefer != false, let operation else { return nil }
      return result.split(
        for: operation, variables: call.graphQL?.values(for: operation) ?? [], in: setting.project?.schema)
    }
    self = .whole
    guard reply.error == nil else { return }
    if var events = reply.events {
      let fallback: Framing = isSubscription ? .subscriptionParts : .deferredParts
      guard operation != nil || call.graphQL?.operationName != nil else {
        self = .parts(events, .plainEvents)
        return
      }
      if !isSubscription, events.listed.count == 1 { events.listed = split(events.listed[0]) ?? events.listed }
      let framing = named ?? (!isInBatch && Acceptance(of: call.request).takesAnything ? fallback : nil)
      self = framing.map { .parts(events, $0) } ?? .unacceptable
      return
    }
    guard call.graphQL != nil, reply.head.isSuccess, isServed || call.graphQL?.document?.mayDefer != false, let named
    else { return }
    var result = reply
    result.delay = 0
    result.gates = []
    if !isSubscription, let parts = split(result) {
      self = .parts(RenderedEvents(listed: parts, ending: .complete), named)
    } else if named == .messages, let written = StreamedResults(of: reply) {
      self = .parts(RenderedEvents(listed: written.parts, ending: .complete), named)
    } else if isServed, reply.document != nil,
      isSubscription || (named == .graphQLEvents && !Acceptance(of: call.request).takesJSON)
    {
      self = .parts(RenderedEvents(listed: [result], ending: .complete), named)
    }
  }
}

extension RenderedReply {
  /// Its result as the parts that the operation's `@defer`s ask for. Nil if there are none, or it is a part already.
  fileprivate func split(for operation: ResolvedOperation, variables: [Value.Member], in schema: Schema?)
    -> [RenderedReply]?
  {
    guard let body = document, let data = body.root[.data], body.root[.incremental] == nil,
      body.root[.hasNext]?.boolean != true,
      let results = DeferredParts(of: data, for: operation, variables: variables, in: schema)?.results(of: body.root)
    else { return nil }
    return results.enumerated().map { index, result in
      var part = index == 0 ? self : RenderedReply(head: head)
      part.content = .json(ValueDocument(root: result, source: body.source))
      return part
    }
  }
}
