import ContractBase
import ContractCore
import GraphQLSyntax

/// A stub that was found outside the contract files, and that says itself which requests it answers.
struct FoundContract: Sendable {
  enum Request: Sendable {
    case names([NameUse])
    /// With the operation to run, if the request names one.
    case text(Source, operation: Name?)
    /// By its hash or its id, for which a manifest may have the text.
    case persisted(String, operation: Name?)
    case unreadable
    /// None: it is an object of this type, whose fields are the `variables`.
    case object(Name)
  }

  var name: String?
  let origin: Contract.Origin
  /// The spans of the variables refer to its source.
  var location: Location
  let request: Request
  var variables: [Value.Member] = []
  /// Nil if only the running test knows it, or if it wasn't saved.
  var reply: Reply?
  var uncheckedReason: String?
  var doubts: [Finding] = []
  /// For a recording: the host that it was sent to, and the headers whose values must stay out of what is written from it.
  var host: String?
  var secretHeaders: [Header] = []

  /// Each has a scenario of its own, so that none hides another.
  func contract(in catalog: OperationCatalog, scenario: String) throws -> Contract {
    if case .object(let type) = request {
      let entry = Value.Member(type, Value(.object(variables), location.span), keySpan: location.span)
      return try .objects([entry], origin: origin, at: location, scenario: scenario, uncheckedReason: uncheckedReason)
    }
    let selector = try selector(in: catalog)
    var pinned = variables
    // A server ignores the variables that an operation doesn't declare.
    if case .recording = origin, let declared = selector.queries.first?.definition.variables {
      pinned.removeAll { pin in !declared.contains { $0.name == pin.key } }
    }
    return Contract(
      name: name, origin: origin, location: location, target: .graphQL(selector, variables: pinned),
      conditions: .init(scenario: scenario), uncheckedReason: uncheckedReason, doubts: doubts,
      source: reply.map(ReplySource.fixed) ?? .handler { _ in Reply() })
  }

  private func selector(in catalog: OperationCatalog) throws -> GraphQLSelector {
    switch request {
    case .unreadable, .object:
      throw Finding(
        .uncheckedBody, "the body of this request to a GraphQL service is missing or cut short, so it wasn't checked",
        at: location)
    case .names(let names):
      return try GraphQLSelector(names: names)
    case .text(let text, let name):
      guard case .recording = origin else { return try GraphQLSelector(query: text, sharing: catalog.fragment) }
      let whole = try GraphQLSelector(query: text) { _ in nil }
      guard case .queries(let operations, let document) = whole else { return whole }
      guard let run = operations.first(where: { $0.name == name }) else {
        throw Finding(
          .invalidRequest, "this request has several operations, and names none of them to run", at: location)
      }
      return .query(run, document)
    case .persisted(let id, let name):
      if let text = catalog.persistedText(for: id) {
        return try GraphQLSelector(query: Source(bytes: text, blaming: location)) { _ in nil }
      }
      guard let name else {
        let message =
          "this request has only the id \(id.shortened()), so it wasn't checked; name its manifest under `operations`"
        throw Finding(.uncheckedBody, message, at: location).naming(id)
      }
      return try GraphQLSelector(names: [NameUse(name, at: location)])
    }
  }
}
