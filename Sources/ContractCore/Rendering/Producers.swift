import GraphQLSyntax

/// A reply that is written down, in a contract file or in Swift.
package final class FixedProducer: ReplyProducer {
  private let reply: Reply

  package init(_ reply: Reply) { self.reply = reply }

  package var declaration: Reply? { reply }

  package func reply(to prompt: Prompt) throws -> Production? { .ready(try ReplyRenderer.render(reply, for: prompt)) }
}

/// A reply that the user's code makes from each request.
package struct DynamicProducer: ReplyProducer {
  private let context: CallerContext
  private let handler: @Sendable (ReceivedCall) async throws -> Reply

  package init(in context: CallerContext, handler: @escaping @Sendable (ReceivedCall) async throws -> Reply) {
    self.context = context
    self.handler = handler
  }

  package var declaration: Reply? { nil }

  package func reply(to prompt: Prompt) -> Production? {
    guard let call = prompt.call else { return nil }
    return .pending {
      let reply = try await context.run { try await handler(call) }
      return try ReplyRenderer.render(reply, for: prompt)
    }
  }
}
