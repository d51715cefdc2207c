import GraphQLSyntax

/// The text of a request's document, parsed.
package final class RequestDocument: Sendable {
  private let givenText: [UInt8]?
  package let operations: [ResolvedOperation]
  /// Nil when it was put together from operations that were already parsed, or when it has a syntax error.
  let document: Document?
  let syntaxError: Finding?
  /// Its findings, for a stub that has a schema.
  let validation = Once<[Finding]>()

  package init(text: [UInt8]) {
    givenText = text
    do {
      let parsed = try Parser.parse(Source(path: "request", bytes: text))
      (document, operations, syntaxError) = (parsed, parsed.resolvedOperations(), nil)
    } catch {
      (document, operations, syntaxError) = (nil, [], Finding(error))
    }
  }

  /// The document that a client sends for these operations.
  package init(_ operations: [ResolvedOperation]) {
    self.operations = operations
    (givenText, document, syntaxError) = (nil, nil, nil)
  }

  /// As it was given; or else the operations' text, then that of each fragment that they reach.
  package var text: [UInt8] {
    if let givenText { return givenText }
    var (text, fragments) = ([UInt8](), NameIndex())
    for operation in operations {
      text += operation.definition.extent.bytes
      text.append(0x0A)
      for fragment in operation.fragments.definitions where fragments.add(fragment.name) == nil {
        text += fragment.extent.bytes
        text.append(0x0A)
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
  var extensions: [Value.Member] = []
  /// What is wrong with the request's form.
  var fault: String?
  /// For a call that stands for every request of a kind: the names that its document has, if that isn't known.
  var assumedNames: [Name]?
  /// Such a call's variables that have no value may hold anything, so their defaults don't apply.
  var isGeneral = false

  /// The operations that the request may run: the one that it names, or else any.
  var runnable: [ResolvedOperation] {
    let operations = document?.operations ?? []
    if operations.count == 1, operations[0].name == operationName { return operations }
    return operationName.map { name in operations.filter { $0.name == name } } ?? operations
  }

  var persistedHash: String? { extensions[Name("persistedQuery")]?["sha256Hash"]?.string }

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
package struct Call: Sendable {
  package var request: WireRequest
  package var graphQL: GraphQLCall?

  package init(_ request: WireRequest, graphQL: GraphQLCall?) {
    self.request = request
    self.graphQL = graphQL
  }
}
