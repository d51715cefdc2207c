import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// Thrown for a persisted query that can't be answered without its text.
package struct MissingQueryText: Error {
  package init() {}
}

extension RenderContext {
  /// The reply that `given` is a part of. Nil if there is no request yet, and no operation is known.
  func reply(filling given: ValueDocument, isSuccess: Bool) throws -> ValueDocument? {
    guard let project = environment.project else {
      throw Finding(
        .invalidContract, "a reply can only be filled in from a schema; give the stub one", at: contract.location)
    }
    let graphQL = call?.call.graphQL
    guard call == nil ? !contract.isForPlainHTTP : graphQL != nil else {
      throw Finding(.invalidContract, "only a reply to GraphQL can be filled in", at: contract.location)
    }
    let isPersisted = graphQL != nil && graphQL?.document == nil
    guard
      let operation = isPersisted
        ? graphQL?.operationName.flatMap({ project.catalog.named($0).first?.operation }) : operation
    else {
      if isPersisted { throw MissingQueryText() }
      guard call == nil else {
        throw Finding(.invalidRequest, "this request has no operation to fill a reply in for", at: contract.location)
      }
      return nil
    }
    let onError = graphQL.map { $0.onError ?? .propagate } ?? project.settings.conventions.onError
    if onError == .halt, let errors = given.root[.errors], errors.items?.isEmpty == false {
      return ValueDocument(root: Value(object: ["errors": errors, "data": Value(.null)]), source: given.source)
    }
    // What a client has added to a persisted query isn't known, and a spare `__typename` does no harm.
    let data = try Filler.data(
      for: operation, given: given.root[.data] ?? Value(.null), errors: given.root[.errors],
      variables: graphQL?.values(for: operation) ?? standIns(for: operation), samples: project.samples,
      objects: isSuccess ? call?.objects : call?.objects?.unchanging, addingTypenames: isPersisted, onError: onError)
    return ValueDocument(root: Value(object: ["errors": given.root[.errors], "data": data]), source: given.source)
  }

  private func standIns(for operation: ResolvedOperation) -> [Value.Member] {
    ServerPart(of: operation).variables.sorted().compactMap { name in
      let value =
        value(ofVariable: name, reaching: []) ?? operation.definition.variables.first { $0.name == name }?.defaultValue
      return value.flatMap { $0.variable == nil ? Value.Member(name, $0) : nil }
    }
  }
}
