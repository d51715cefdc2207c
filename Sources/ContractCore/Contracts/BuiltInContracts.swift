import ContractBase

/// The contracts that answer from the schema alone.
extension Contract {
  /// It makes all of a reply up.
  package static func generator(in environment: Environment, at location: Location) throws -> Contract {
    guard environment.project != nil else {
      throw Finding(.invalidContract, "replies can only be generated from a schema; give the stub one", at: location)
    }
    let reply = Reply(body: Body(.fill(Value(.object([])), errors: nil)))
    return Contract(name: "generated reply", location: location, target: .anything, source: .fixed(reply))
  }

  /// It throws unless each type has an object, or a list of objects.
  package static func objects(
    _ types: [Value.Member], name: String? = nil, origin: Origin, at location: Location, scenario: String?,
    uncheckedReason: String? = nil
  ) throws -> Contract {
    for entry in types {
      guard let odd = (entry.value.items ?? [entry.value]).first(where: { $0.members == nil }) else { continue }
      let message = "an object of \(entry.key) must be a mapping of its fields, but is \(odd.summary)"
      throw Finding(.invalidContract, message, at: location.source[odd.span])
    }
    return Contract(
      name: name, origin: origin, location: location, target: .objects(types), conditions: .init(scenario: scenario),
      uncheckedReason: uncheckedReason, source: .fixed(Reply()))
  }

  package static func introspection(at location: Location) -> Contract {
    Contract(
      name: "introspection", location: location, target: .anything, uncheckedReason: "it is the schema's own",
      source: .introspection)
  }
}
