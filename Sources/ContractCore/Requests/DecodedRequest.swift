import ContractBase
import ContractFiles
import GraphQLTypes

/// Finds the GraphQL calls in an HTTP request, in each form that clients send.
package struct DecodedRequest: Sendable {
  /// Empty when the request isn't GraphQL.
  package private(set) var calls: [GraphQLCall] = []
  package private(set) var isBatch = false
  package private(set) var uploads: [MultipartPart] = []
  private let dialect: Dialect
  private let catalog: OperationCatalog

  /// `parse` lets the caller reuse a document that it has seen before. `catalog` has the texts of the app's manifests.
  /// With `takesAnyID`, a request that has only an id is GraphQL wherever it goes.
  package init(
    _ request: WireRequest, dialect: Dialect = .contracts, catalog: OperationCatalog = .empty, takesAnyID: Bool = false,
    parse: (String) -> RequestDocument = { RequestDocument(text: Array($0.utf8)) }
  ) {
    self.dialect = dialect
    self.catalog = catalog
    let contentType = request.headers["Content-Type"] ?? ""
    let (mediaType, body) = (MediaType.essence(of: contentType), request.content)
    var (payload, form, fault, wrongType): (Value?, UploadForm?, HTTPFault?, String?)
    if body.isEmpty {
      payload = Self.object(request.url.queryItems)
    } else if mediaType == "application/graphql" {
      payload = Self.object([("query", body.text)] + request.url.queryItems)
    } else if mediaType == "multipart/form-data" {
      form = UploadForm(MultipartPart.parts(of: body, contentType: contentType))
      (payload, uploads, fault) = (
        form?.payload, form?.uploads ?? [], MultipartPart.fault(inForm: body, contentType: contentType) ?? form?.fault
      )
    } else if let json = json(body) {
      payload = json
      if !MediaType.isJSON(contentType) { wrongType = contentType.isEmpty ? "missing" : contentType.shortened() }
    } else if mediaType == "application/x-www-form-urlencoded" {
      payload = Self.object(RequestURL.formItems(body[...]))
    }
    guard let payload else { return }
    if !body.isEmpty, request.method == "GET" {
      fault = HTTPFault(400, "it has a body, which a server doesn't read in a GET; send it with POST")
    }
    fault = request.codingFault ?? fault
    let entries = payload.items ?? [payload]
    calls = entries.compactMap { call($0, parse: parse, takesAnyID: takesAnyID || request.isAimedAtGraphQL) }
    if calls.count < entries.count { calls = [] }
    for index in calls.indices {
      calls[index].files = form?.files(ofCallAt: index)
      calls[index].wrongContentType = wrongType
      calls[index].fault = fault ?? calls[index].fault
    }
    isBatch = payload.items != nil && !calls.isEmpty
  }

  private func json(_ bytes: [UInt8]) -> Value? { try? Self.json(bytes) }

  package static func json(_ bytes: [UInt8]) throws -> Value {
    try JSONParser.parse(
      Source(path: "request", bytes: TextFile.decode(bytes, path: "request").bytes, nameLifetime: .transient)
    )
    .root
  }

  private static let documentKeys = ["id", "documentId", "doc_id", "queryId"]

  static let keys = ["query", "operationName", "variables", "extensions", "onError"] + documentKeys

  static func object(_ items: [(name: String, value: String)]) -> Value {
    Value(.object(items.filter { keys.contains($0.name) }.map { Value.Member(Name($0.name), Value($0.value)) }))
  }

  private func call(_ payload: Value, parse: (String) -> RequestDocument, takesAnyID: @autoclosure () -> Bool)
    -> GraphQLCall?
  {
    var call = GraphQLCall()
    /// An object, or JSON text that holds one. Null and empty mean absent.
    func members(_ key: Name) -> [Value.Member] {
      guard let given = payload[key], given.string != "" else { return [] }
      let value = given.string.flatMap { json(Array($0.utf8)) } ?? given
      if value.members == nil, !value.isNull {
        // Such a string may hold a credential anywhere.
        let found = value.string == nil ? value.summary : "a string that holds none"
        call.fault = HTTPFault(400, "\(key) must be a JSON object, but is \(found)")
      }
      return value.members ?? []
    }
    func text(_ key: Name) -> String? {
      guard let given = payload[key], !given.isNull, given.string != "" else { return nil }
      if given.string == nil { call.fault = HTTPFault(400, "\(key) must be a string, but is \(given.summary)") }
      return given.string
    }
    call.variables = members(.variables)
    call.extensions = members(.extensions)
    if let name = text(.onError) {
      call.onError = ErrorBehavior(rawValue: name)
      if call.onError == nil {
        let choices = listed(ErrorBehavior.allCases.map(\.rawValue))
        call.fault = HTTPFault(400, "onError must be \(choices), not \(name.shortened())")
      }
    }
    if let query = text(.query) { call.document = parse(query) }
    if call.document == nil {
      call.documentID = Self.documentKeys.lazy.compactMap { payload[$0] }.first { !$0.isNull && $0.string != "" }.map {
        $0.string ?? $0.json
      }
    }
    if let name = text(.operationNameKey) ?? (dialect.takesOperationKey ? payload["operation"]?.string : nil) {
      call.operationName = Name(name, lifetime: .transient)
    }
    // Any REST call may have an `id`.
    let namesDocument = payload["documentId"] != nil || (call.documentID != nil && payload[.variables] != nil)
    guard call.document == nil else { return call }
    guard call.operationName != nil || call.persistedHash != nil || namesDocument else { return nil }
    if let text = (call.persistedHash ?? call.documentID).flatMap(catalog.persistedText) {
      call.document = parse(text.text)
      call.isStored = true
    }
    return call.isStored || call.operationName != nil || call.persistedHash != nil || takesAnyID() ? call : nil
  }
}
