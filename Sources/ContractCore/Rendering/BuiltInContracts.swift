import GraphQLSyntax
import GraphQLTypes

/// The contracts that answer from the schema alone.
extension Contract {
  /// It makes all of a reply up.
  package static func generator(in setting: Setting, at location: Location) throws -> Contract {
    guard setting.project != nil else {
      throw Finding(.invalidContract, "replies can only be generated from a schema; give the stub one", at: location)
    }
    let reply = Reply(body: Body(.fill(Value(.object([])), errors: nil)))
    return Contract(name: "generated reply", location: location, target: .anything, producer: FixedProducer(reply))
  }

  static func introspection(at location: Location) -> Contract {
    Contract(
      name: "introspection", location: location, target: .anything, uncheckedReason: "it is the schema's own",
      producer: IntrospectionProducer())
  }
}

private struct IntrospectionProducer: ReplyProducer {
  var declaration: Reply? { nil }

  func reply(to prompt: Prompt) throws -> Production? {
    guard let schema = prompt.setting.project?.schema, let execution = prompt.call?.execution else { return nil }
    let data = try Introspector.data(for: execution.operation, variables: execution.values, in: schema)
    var reply = RenderedReply(head: WireReply.json([]).head)
    reply.content = .json(ValueDocument(root: Value(data: data, errors: nil), source: prompt.contract.location.source))
    reply.dependsOnRequest = true
    return .ready(reply)
  }
}
