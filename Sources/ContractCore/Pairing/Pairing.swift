import GraphQLSyntax

/// What a reply that was found with no selector is taken to be.
package struct Pairing: Sendable {
  package enum Subject: Sendable {
    /// A reply of this service, with its envelope.
    case reply(ValueDocument)
    /// What may be one, and can't be checked.
    case uncheckable(Finding)
    /// JSON that has nothing to do with GraphQL.
    case unrelated
  }

  /// How surely it belongs to a project, from least to most.
  package enum Standing: Comparable, Sendable {
    case unrelated
    /// It may be a reply, and nothing ties it to this service.
    case doubtful
    /// It doesn't parse, and names a root field or an operation.
    case malformedReply
    /// With how well its operation, or the schema, explains it.
    case reply(Rank)
  }

  package let subject: Subject
  package let form: FoundReply.Form
  package let standing: Standing
  /// Whether it is plainly no GraphQL reply, of this service or any other.
  package var isForeign = false
  /// Nil if only the schema is known.
  package var operation: AppOperation?
  /// The operations that it fits as well.
  package var rivals: [AppOperation] = []
  /// If not, it may be another operation's, and mustn't be edited to suit this one.
  package var isMostlyExplained = true
  /// Whether only its keys say that it is a reply at all, since it has no envelope.
  package var isGuessed = false
  /// Whether a hole stands for a whole object of it.
  package var hidesObjects = false
  /// How many of its keys the operation selects.
  var explained = 0
  var findings: [Finding] = []

  /// Whether it is a reply of the project's service, or names a root field as one would.
  package var isOfService: Bool { standing > .doubtful }
}

extension FoundReply {
  /// The contract that checks and replays it. Each has a scenario of its own, so that none hides another.
  func contract(_ pairing: Pairing, scenario: String) -> Contract? {
    var reason = annotation?.uncheckedReason
    var content = Body.Content.empty
    switch pairing.subject {
    case .reply(let document): content = .found(.success(document))
    case .uncheckable(let finding): content = reason == nil ? .found(.failure(finding)) : .empty
    case .unrelated where form == .fixture && !mayBeChance: reason = "it isn't a GraphQL reply"
    case .unrelated: return nil
    }
    var selector = GraphQLSelector.operations([
      NameUse(pairing.operation?.operation.name ?? Name("Unpaired"), at: location)
    ])
    if let app = pairing.operation, app.operation.name == nil { selector = .query(app.operation, app.text.document) }
    return Contract(
      name: name, location: location, target: .graphQL(selector, variables: []), conditions: .init(scenario: scenario),
      uncheckedReason: reason, pairing: pairing, producer: FixedProducer(Reply(body: Body(content))))
  }
}
