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

  package static func introspection(at location: Location) -> Contract {
    Contract(
      name: "introspection", location: location, target: .anything, uncheckedReason: "it is the schema's own",
      source: .introspection)
  }
}
