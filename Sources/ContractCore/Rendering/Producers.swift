import GraphQLSyntax

/// A reply that is written down, in a contract file or in Swift.
package struct FixedProducer: ReplyProducer {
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

/// A reply that needs a feature of the Voodoo mock server that isn't implemented.
struct UnsupportedProducer: ReplyProducer {
  let finding: Finding

  var declaration: Reply? { nil }

  func reply(to prompt: Prompt) throws -> Production? { throw finding }
}

enum UnsupportedFeature: String {
  case javaScript = "JavaScript"
  case mustache = "Mustache"

  func finding(at location: Location) -> Finding {
    let feature = self == .mustache ? "Mustache sections or partials" : rawValue
    let message = "this reply needs \(feature), which isn't supported; write it in Swift with .dynamic"
    return Finding(.unsupportedFeature, message, at: location).naming(rawValue)
  }
}
