import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// One GraphQL request. An HTTP request holds one, or several in a batch.
package struct GraphQLCall: Sendable {
  package var document: RequestDocument?
  package var operationName: Name?
  package var variables: [Value.Member] = []
  package var extensions: [Value.Member] = []
  /// What is wrong with the request's form.
  package var fault: HTTPFault?
  /// What its `Content-Type` is, if that isn't JSON and its body is.
  package var wrongContentType: String?
  package var onError: ErrorBehavior?
  /// Nil unless it came as a multipart form.
  package var files: AttachedFiles?
  /// What it calls a stored document, if it names one in some other way than by Apollo's hash.
  package var documentID: String?
  /// Whether its document came from a manifest, and not with the request.
  package var isStored = false
  /// For a call that stands for every request of a kind: the names that its document has, if that isn't known.
  var assumedNames: [Name]?
  /// Such a call's variables that have no value may hold anything, so their defaults don't apply.
  var isGeneral = false
  /// That of the engine which took it. It tells an enum value from a credential.
  package var project: Project?

  package init(
    document: RequestDocument? = nil, operationName: Name? = nil, variables: [Value.Member] = [],
    extensions: [Value.Member] = [], assumedNames: [Name]? = nil, isGeneral: Bool = false
  ) {
    self.document = document
    self.operationName = operationName
    self.variables = variables
    self.extensions = extensions
    self.assumedNames = assumedNames
    self.isGeneral = isGeneral
  }

  /// The operations that the request may run: the one that it names, or else any.
  package var runnable: [ResolvedOperation] {
    let operations = document?.operations ?? []
    if operations.count == 1, operations[0].name == operationName { return operations }
    return operationName.map { name in operations.filter { $0.name == name } } ?? operations
  }

  /// "request for Hero", as a message calls it.
  package var title: String {
    let name = runnable.first?.title ?? operationName?.description
    return name.flatMap { OperationKind(rawValue: $0) == nil ? "request for \($0)" : nil } ?? "request"
  }

  /// Whether it has both a text and a hash, and the hash is another text's.
  package var hasWrongHash: Bool {
    guard let hash = persistedHash, let document, !isStored else { return false }
    return hash.lowercased() != document.sha256
  }

  package var persistedHash: String? { extensions[.persistedQuery]?["sha256Hash"]?.string }

  /// The variables' values for an operation, with its defaults filled in.
  package func values(for operation: ResolvedOperation?) -> [Value.Member] {
    guard !isGeneral, let operation, operation.definition.variables.contains(where: { $0.defaultValue != nil }) else {
      return variables
    }
    return variables
      + operation.definition.variables.compactMap { definition in
        definition.defaultValue.flatMap { variables[definition.name] == nil ? Value.Member(definition.name, $0) : nil }
      }
  }
}

/// What the router matches: an HTTP request, and one GraphQL call that it carries, if any.
package final class Call: Sendable {
  package let request: WireRequest
  package let graphQL: GraphQLCall?
  /// What each filter that was asked has against it. They run the user's code, so they are asked ahead of routing.
  package let objections: [ObjectIdentifier: String?]

  package init(_ request: WireRequest, graphQL: GraphQLCall?, objections: [ObjectIdentifier: String?] = [:]) {
    self.request = request
    self.graphQL = graphQL
    self.objections = objections
  }

  /// The same request, as only an endpoint for plain HTTP would take it.
  package var withoutGraphQL: Call { Call(request, graphQL: nil, objections: objections) }

  package func with(objections: [ObjectIdentifier: String?]) -> Call {
    Call(request, graphQL: graphQL, objections: objections)
  }
}

/// A call as the engine took it in.
package struct ReceivedCall: Sendable {
  package var call: Call
  package let uploads: [MultipartPart]
  /// The values of the `:parameters` in the path of the contract that answered.
  package var pathParameters: [String: String] = [:]
  /// That of the engine which took it.
  package let cache: SharedCache
  /// Those that were active when it came.
  package var objects: KnownObjects?
  /// Whether it came with only a hash, so that any document is one that was sent with that earlier.
  package var isPersisted = false

  package init(call: Call, uploads: [MultipartPart], cache: SharedCache) {
    self.call = call
    self.uploads = uploads
    self.cache = cache
  }

  /// The operation that it names, or else the only one in its document.
  package var operationName: Name? {
    call.graphQL?.operationName
      ?? call.graphQL?.document.flatMap { $0.operations.count == 1 ? $0.operations[0].name : nil }
  }

  /// The operation that it runs, with the values of its variables, if its text is known.
  package var execution: Execution? {
    call.graphQL.flatMap { graphQL in
      graphQL.runnable.first.map { Execution($0, from: .request, values: graphQL.values(for: $0)) }
    }
  }
}

extension Name {
  package static let persistedQuery = Name("persistedQuery")
}
