import ContractBase
import ContractCore
import ContractThreads
import GraphQLTypes

/// A contract's reply, or the promise of one.
package enum RenderResult: Sendable {
  case ready(RenderedReply)
  /// A reply that takes time. It throws a finding if it can't be rendered, and otherwise what the user's code threw.
  case pending(@Sendable () async throws -> RenderedReply)
}

extension Contract {
  /// The reply to a real request. It throws a finding if there can be none.
  package func render(for call: ReceivedCall, in environment: Environment) throws -> RenderResult {
    let context = RenderContext(contract: self, purpose: .request(call), environment: environment, cache: call.cache)
    switch source {
    case .fixed(let reply):
      return .ready(try ReplyRenderer.render(reply, for: context))
    case .script(let script):
      return .pending { try await onOwnThread { try ScriptRenderer(script: script).render(for: context) } }
    case .handler(let handler):
      return .pending { try ReplyRenderer.render(await handler(call), for: context) }
    case .introspection:
      return .ready(try introspection(for: call, of: environment.project?.schema))
    case .verbatim(let reply):
      return .ready(RenderedReply(relaying: try reply(call.call.request)))
    case .upstream(let forward):
      return .pending {
        let (reply, findings) = try await onOwnThread { try forward(call) }
        return RenderedReply(relaying: reply, findings: findings)
      }
    }
  }

  /// The reply, if it can be made with no real request.
  package func dryRun(
    for purpose: RenderContext.Purpose, in environment: Environment, _ dryRunMode: RenderContext.DryRunMode = .full
  ) throws
    -> RenderedReply?
  {
    let context = RenderContext(contract: self, purpose: purpose, environment: environment, dryRunMode: dryRunMode)
    switch source {
    case .fixed(let reply):
      return try ReplyRenderer.render(reply, for: context)
    case .script(let script) where dryRunMode == .full:
      var reply = try ScriptRenderer(script: script).render(for: context)
      // The replay sends what was checked, since another run might make another reply.
      reply.dependsOnRequest = false
      return reply
    case .script, .handler, .introspection, .verbatim, .upstream:
      return nil
    }
  }

  private func introspection(for call: ReceivedCall, of schema: Schema?) throws -> RenderedReply {
    guard let schema, let execution = call.execution else {
      throw Finding(.invalidContract, "this contract has no reply", at: location)
    }
    let data = try Introspector.data(for: execution.operation, variables: execution.values, in: schema)
    var reply = RenderedReply(head: WireReply.json([]).head)
    reply.content = .json(ValueDocument(root: Value(data: data, errors: nil), source: location.source))
    reply.dependsOnRequest = true
    return reply
  }
}

extension RenderedReply {
  fileprivate init(relaying reply: WireReply, findings: [Finding] = []) {
    self.init(reply)
    laterParts = reply.laterParts
    doubts = findings
    dependsOnRequest = true
  }
}
