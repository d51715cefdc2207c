import ContractBase
import GraphQLSyntax

/// What a project's client and server do that their schema doesn't say.
package struct Conventions: Sendable {
  /// The client that is configured, which then needs every reply to have an envelope.
  package var client: Client?
  /// What the app's requests ask for. Where there is a real request, that decides.
  package var onError = ErrorBehavior.propagate
  package var scalars: [Name: ScalarFormat] = [:]
  package var clientScalars: [Name: ClientScalar] = [:]
  /// The value to make up for a scalar.
  package var examples: [Name: Value] = [:]
  /// Directives that operations may use though the schema doesn't declare them.
  package private(set) var undeclaredDirectives = Conventions.clientDirectives.union([.defer, .stream])
  /// Those of them that may reach the server.
  private var sendableDirectives: Set<Name> = [.defer, .stream]

  package enum Client: String, CaseIterable, Sendable {
    /// Adds `__typename` to every object below the root, and throws if a reply lacks it.
    case apolloIOS = "apollo-ios"
    /// Sends operations as they are written.
    case plain
  }

  /// Directives that clients act on, and strip before they send an operation.
  package static let clientDirectives = Set(
    [
      "apollo_client_ios_localCacheMutation", "import", "typePolicy", "fieldPolicy", "connection", "nonnull", "catch",
      "nonreactive", "unmask", "client", "export",
      // Relay's
      "arguments", "argumentDefinitions", "relay", "refetchable", "inline", "required",
    ].map(Name.init))

  package init() {}

  package mutating func allow(directive: Name) {
    undeclaredDirectives.insert(directive)
    sendableDirectives.insert(directive)
  }

  /// Those for what has left the client, which should have stripped its own directives.
  package var onTheWire: Conventions {
    var conventions = self
    conventions.undeclaredDirectives = sendableDirectives
    return conventions
  }

  /// Whether a field or fragment with these directives is resolved by the client, and never reaches the server.
  package static func isClientOnly(_ directives: [Directive]) -> Bool {
    !directives.isEmpty && directives[.client] != nil
  }
}

extension Conventions {
  /// Whether a value of a reply fits a type that has no selections.
  package func accepts(_ value: Value, asLeaf type: NamedType) -> Bool {
    switch type.kind {
    case .scalar: expectation(unmetByResult: value, of: type) == nil
    case .enumeration: value.string.flatMap(Name.init(known:)).flatMap { type[$0] } != nil
    case .input: true
    case .object, .interface, .union: false
    }
  }

  /// What the scalar must be in a reply, if `value` isn't that.
  func expectation(unmetByResult value: Value, of scalar: NamedType) -> String? {
    if !scalar.isBuiltIn, let read = clientScalars[scalar.name], !read.accepts(value) { return read.phrase }
    return expectation(unmetBy: value, of: scalar)
  }
}
