import GraphQLSyntax

/// The text of a request's document, parsed.
package final class RequestDocument: Sendable {
  package let operations: [ResolvedOperation]
  /// These two are nil when it was put together from operations that were already parsed.
  let source: Source?
  let parsed: Result<Document, Finding>?
  /// Its findings, for a stub that has a schema.
  let validation = Once<[Finding]>()
  let knownFits = Locked(KnownFits())
  private let credentials = Once<CredentialUses>()

  /// False if it surely has no `@defer`.
  let mayDefer: Bool

  package init(text: [UInt8], under lease: NameLease? = nil) {
    let source = Source(path: "request", bytes: text, lease: lease)
    mayDefer = text.contains("defer")
    let parsed = Result { try Parser.parse(source) }.mapError { Self.withholdingToken(of: Finding($0), in: text) }
    self.source = source
    self.parsed = parsed
    operations = (try? parsed.get())?.resolvedOperations() ?? []
  }

  /// The document that a client sends for these operations.
  package init(_ operations: [ResolvedOperation]) {
    self.operations = operations
    mayDefer = true
    source = nil
    parsed = nil
  }

  /// In a text that doesn't parse, nothing says which value is the credential that it names.
  private static func withholdingToken(of fault: Finding, in text: [UInt8]) -> Finding {
    let message = Array(fault.message.utf8)
    guard let quotation = message.offset(of: Array(", but found '".utf8)),
      text.split(whereSeparator: { !$0.continuesName }).contains(where: Credential.isNamed)
    else { return fault }
    var fault = fault
    fault.message = message[..<quotation].text
    return fault
  }

  var credentialUses: CredentialUses { credentials.get { CredentialUses(in: operations) } }

  var syntaxError: Finding? { if case .failure(let finding) = parsed { finding } else { nil } }

  /// As it was given; or else the operations' text, then that of each fragment that they reach.
  package var text: [UInt8] {
    if let source { return source.bytes }
    var text: [UInt8] = []
    var fragments = NameIndex()
    for operation in operations {
      text += operation.definition.extent.bytes
      text.append(UInt8(ascii: "\n"))
      for fragment in operation.fragments.definitions where fragments.add(fragment.name) == nil {
        text += fragment.extent.bytes
        text.append(UInt8(ascii: "\n"))
      }
    }
    return text
  }
}

/// One GraphQL request. An HTTP request holds one, or several in a batch.
package struct GraphQLCall: Sendable {
  package var document: RequestDocument?
  package var operationName: Name?
  package var variables: [Value.Member] = []
  package var extensions: [Value.Member] = []
  /// What is wrong with the request's form.
  var fault: String?
  /// Whether it names a stored document in some other way than Apollo's hash.
  var hasDocumentID = false
  /// For a call that stands for every request of a kind: the names that its document has, if that isn't known.
  var assumedNames: [Name]?
  /// Such a call's variables that have no value may hold anything, so their defaults don't apply.
  var isGeneral = false
  /// What keeps the names in its variables and its own, in a server that doesn't keep them for ever.
  var lease: NameLease?
  /// That of the engine which took it. It tells an enum value from a credential.
  var project: Project?

  /// The operations that the request may run: the one that it names, or else any.
  package var runnable: [ResolvedOperation] {
    let operations = document?.operations ?? []
    if operations.count == 1, operations[0].name == operationName { return operations }
    return operationName.map { name in operations.filter { $0.name == name } } ?? operations
  }

  var persistedHash: String? { extensions[.persistedQuery]?["sha256Hash"]?.string }

  /// The variables' values for an operation, with its defaults filled in.
  func values(for operation: ResolvedOperation?) -> [Value.Member] {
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
  let objections: [ObjectIdentifier: String?]

  package init(_ request: WireRequest, graphQL: GraphQLCall?, objections: [ObjectIdentifier: String?] = [:]) {
    self.request = request
    self.graphQL = graphQL
    self.objections = objections
  }

  /// The same request, as only an endpoint for plain HTTP would take it.
  var withoutGraphQL: Call { Call(request, graphQL: nil, objections: objections) }

  func with(objections: [ObjectIdentifier: String?]) -> Call { Call(request, graphQL: graphQL, objections: objections) }
}

/// A call as the engine took it in.
package struct ReceivedCall: Sendable {
  package internal(set) var call: Call
  package let uploads: [MultipartPart]
  /// The values of the `:parameters` in the path of the contract that answered.
  package var pathParameters: [String: String] = [:]
  /// That of the engine which took it.
  package let cache: SharedCache
  /// Whether it came with only a hash, so that any document is one that was sent with that earlier.
  package internal(set) var isPersisted = false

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
  static let persistedQuery = Name("persistedQuery")
}
