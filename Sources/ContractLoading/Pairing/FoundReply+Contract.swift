import ContractBase
import ContractCore
import ContractEngine
import GraphQLSyntax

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
      name: name, origin: form == .recording ? .recording : .file, location: location,
      target: .graphQL(selector, variables: []), conditions: .init(scenario: scenario),
      uncheckedReason: reason, source: .fixed(Reply(body: Body(content))))
  }
}
