import ContractBase
import ContractFiles

/// Finds the GraphQL calls in an HTTP request, in each form that clients send.
package struct DecodedRequest: Sendable {
  /// Empty when the request isn't GraphQL.
  package private(set) var calls: [GraphQLCall] = []
  package private(set) var isBatch = false
  package private(set) var uploads: [MultipartPart] = []
  /// Whether its body is declared as what it is, without which a server doesn't read it.
  package private(set) var isWellTyped = true
  private let dialect: Dialect
  private let catalog: OperationCatalog
  /// Whether a request that has only an id is taken for GraphQL though no manifest has that.
  private let takesAnyID: Bool

  /// `parse` lets the caller reuse a document that it has seen before. `catalog` has the texts of the app's manifests.
  package init(
    _ request: WireRequest, dialect: Dialect = .contracts, catalog: OperationCatalog = .empty, takesAnyID: Bool = false,
    parse: (String) -> RequestDocument = { RequestDocument(text: Array($0.utf8)) }
  ) {
    self.dialect = dialect
    self.catalog = catalog
    self.takesAnyID = takesAnyID
    let contentType = request.headers["Content-Type"] ?? ""
    let mediaType = MediaType.essence(of: contentType)
    var payload: Value?
    if request.body.isEmpty {
      payload = Self.object(request.url.queryItems)
    } else if mediaType == "application/graphql" {
      payload = Self.object([("query", request.body.text)] + request.url.queryItems)
    } else if mediaType == "multipart/form-data" {
      payload = readUpload(MultipartPart.parts(of: request.body, contentType: contentType))
    } else if let json = json(request.body) {
      payload = json
      isWellTyped = MediaType.isJSON(contentType)
    } else if mediaType == "application/x-www-form-urlencoded" {
      payload = Self.object(RequestURL.formItems(request.body[...]))
    }
    guard let payload else { return }
    let entries = payload.items ?? [payload]
    calls = entries.compactMap { call($0, parse: parse) }
    if calls.count < entries.count { calls = [] }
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

  private static func object(_ items: [(name: String, value: String)]) -> Value {
    let keys = ["query", "operationName", "variables", "extensions"] + documentKeys
    return Value(.object(items.filter { keys.contains($0.name) }.map { Value.Member(Name($0.name), Value($0.value)) }))
  }

  private func call(_ payload: Value, parse: (String) -> RequestDocument) -> GraphQLCall? {
    var call = GraphQLCall()
    /// An object, or JSON text that holds one. Null and empty mean absent.
    func members(_ key: Name) -> [Value.Member] {
      guard let given = payload[key], given.string != "" else { return [] }
      let value = given.string.flatMap { json(Array($0.utf8)) } ?? given
      if value.members == nil, !value.isNull {
        // Such a string may hold a credential anywhere.
        call.fault =
          "\(key) must be a JSON object, but is \(value.string == nil ? value.summary : "a string that holds none")"
      }
      return value.members ?? []
    }
    func text(_ key: Name) -> String? {
      guard let given = payload[key], !given.isNull, given.string != "" else { return nil }
      if given.string == nil { call.fault = "\(key) must be a string, but is \(given.summary)" }
      return given.string
    }
    call.variables = members(.variables)
    call.extensions = members(.extensions)
    if let query = text(.query) { call.document = parse(query) }
    if call.document == nil {
      call.documentID = Self.documentKeys.lazy.compactMap { payload[$0] }.first.map { $0.string ?? $0.json }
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
    return call.isStored || call.operationName != nil || call.persistedHash != nil || takesAnyID ? call : nil
  }

  /// The GraphQL multipart request: `operations` has null where each file goes, and `map` says where that is.
  private mutating func readUpload(_ parts: [MultipartPart]) -> Value? {
    func part(_ name: String) -> Value? { parts.first { $0.name == name }.flatMap { json($0.bytes) } }
    guard var operations = part("operations") else { return nil }
    uploads = parts.filter { $0.name != "operations" && $0.name != "map" }
    for entry in part("map")?.members ?? [] {
      guard let file = uploads.first(where: { $0.name == entry.key.description }) else { continue }
      for path in entry.value.items?.compactMap(\.string) ?? [] {
        operations = Self.placing(
          Value(file.filename ?? file.name), at: path.split(separator: ".")[...], in: operations)
      }
    }
    return operations
  }

  private static func placing(_ file: Value, at path: ArraySlice<Substring>, in value: Value) -> Value {
    guard let step = path.first else { return file }
    if var items = value.items, let index = Int(step), items.indices.contains(index) {
      items[index] = placing(file, at: path.dropFirst(), in: items[index])
      return Value(items)
    }
    guard var members = value.members, let index = members.firstIndex(where: { $0.key.description == step }) else {
      return value
    }
    members[index].value = placing(file, at: path.dropFirst(), in: members[index].value)
    return Value(.object(members))
  }
}
