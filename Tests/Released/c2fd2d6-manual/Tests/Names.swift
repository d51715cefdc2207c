// The names and labels that the released manual shows in prose, in tables, or in samples that need Xcode or Apollo.

import Foundation
import GraphQLContracts
import GraphQLContractsTesting
import Testing
import XCTest

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

private let contractFiles = [graph.appending(path: "contracts/books.yaml")]
private let configURL = graph.appending(path: ".contracts.yml")
private let model = BookData(book: .init(id: "1", title: "Emma", pages: nil))

private struct ISBN: ContractValueConvertible {
  var contractValue: ContractValue { "9780141439587" }
}

private struct BuiltQuery: CustomStringConvertible {
  var description: String { API.bookQuery }
}

/// These need only compile.
private enum Forms {
  static func stubs() throws -> [ContractStub] {
    [
      try ContractStub(project: .at(configURL)),
      try ContractStub(project: .nearest.named("shop")),
      try ContractStub(project: .nearest, scenario: "missing", unstubbed: .generate),
      try ContractStub(contracts: contractFiles, schema: schemaURL, config: configURL),
      try ContractStub(schema: schemaURL, config: configURL, scenario: "missing", unstubbed: .fail),
    ]
  }

  static func traits() -> [any Trait] {
    [
      .contractStub(contracts: contractFiles, schema: schemaURL, config: configURL),
      .contractStub(project: .nearest, scenario: "missing", unstubbed: .generate),
      .contractStub(scenario: "missing"),
    ]
  }

  static func stubs(of test: XCTestCase) throws -> [ContractStub] {
    [
      try test.makeContractStub(contracts: contractFiles, schema: schemaURL, config: configURL),
      try test.makeContractStub(project: .at(graph), scenario: "missing", unstubbed: .generate),
    ]
  }

  static func endpoints() -> [any StubEndpoint] {
    [
      GraphQLEndpoint(
        .operations("Shelf"), variables: ["genre": nil], absent: ["input.days"], url: API.url, headers: ["A": "b"],
        where: { $0.method == .POST }, scenario: "missing", times: 1, unchecked: "broken on purpose", response: .ok),
      GraphQLEndpoint(.query(BuiltQuery()), variables: ["id": "1", "genre": nil], response: .ok),
      GraphQLEndpoint(.operations("Borrow"), variables: ["input": model], response: .ok),
      HTTPEndpoint(.GET, "/health", response: .noContent),
      HTTPEndpoint(.GET, "/health", where: { $0.variables.isEmpty }, response: .ok),
      HTTPEndpoint(url: API.url, response: .ok),
      HTTPEndpoint(fileExtension: "png", response: .notFound),
    ]
  }

  static func responses(title: String, pages: Int?, mock: [String: Any]) -> [StubResponse] {
    [
      .graphQL(filling: ["book": nil], errors: ["Gone"]), .graphQL(data: ["book": nil], errors: ["Gone"]),
      .graphQL(filling: ["title": title, "pages": pages, "isbn": ISBN(), "genre": .null], errors: [title]),
      .graphQL(data: ["title": title, "pages": pages, "isbn": ISBN(), "genre": .null], errors: [title]),
      .graphQL(filling: mock), .graphQL(filling: model, using: JSONEncoder()),
      .graphQL(data: mock), .graphQL(data: model, using: JSONEncoder()),
      .ok, .noContent, .unauthorized, .internalServerError, .raw(418),
      .ok.delayed(by: 1), .ok.delayed(by: .seconds(1)), .ok.held(by: StubGate()),
      .dynamic { request in .graphQL(filling: ["token": request.cache.token ?? .null]) },
    ]
  }

  static func bodies(title: String, pages: Int?, mock: [String: Any]) -> [StubBody] {
    [
      .empty, .json(["title": "Emma", "pages": nil]), .json(["title": title, "pages": pages, "isbn": .null]),
      .json(mock), .json(model), .json(model, using: JSONEncoder()), .json(text: "{}"), .json(encoding: model),
      .yaml(["title": "Emma"]), .text("Emma"), .data(Data()), .file(schemaURL), .template("book"),
    ]
  }

  static func checks() async throws -> [[ContractFinding]] {
    [
      try ContractStub.check(.empty, against: BuiltQuery(), schema: schemaURL),
      try ContractStub.checkDecoding(
        BookData.self, of: API.bookQuery, variables: ["id": "1"], operationName: "BookDetails", schema: schemaURL,
        config: configURL),
      try await ContractStub.explore("BookDetails", schema: schemaURL, config: configURL) { _ in },
    ]
  }

  static func coverTheSharedSession(with stub: ContractStub) {
    stub.coverSharedSession()
    ContractStub.uncoverSharedSession()
  }
}

@Test func valuesAreMadeInEachWay() throws {
  let values: Set<ContractValue> = [
    ["book": ["id": "1", "title": "Emma", "pages": nil]],
    try ContractValue(any: model, using: JSONEncoder()),
    try ContractValue(json: JSONEncoder().encode(ContractValue(any: model))),
  ]
  #expect(values.count == 1)
}

@Test func aStubIsChangedAndInspected() async throws {
  let stub = try ContractStub(schema: schemaURL, config: configURL)
  let gate = StubGate()
  let reply = StubResponse.graphQL(data: ["book": nil]).held(by: gate)
  try stub.add(GraphQLEndpoint(.operations("BookDetails"), scenario: "missing", response: reply))
  stub.scenario = "missing"
  async let book = API(session: URLSession(configuration: stub.configuration)).book(id: "1")
  try await stub.nextRequest("BookDetails", where: { $0.variables["id"] == "1" })
  gate.open()
  gate.close()
  #expect(try await book.title == "Not found")
  await stub.waitForHandlers()
  #expect(stub.requests.count == 1)
  #expect(stub.findings.isEmpty)
}

@Test func theCacheHoldsValues() throws {
  let cache = try ContractStub().cache
  cache.token = "a"
  cache.update("token") { ContractValue(($0?.string ?? "") + "b") }
  #expect(cache["token"] == "ab")
  cache.remove("token")
  #expect(cache.token == .none)
}

@Test func aStubListens() async throws {
  let stub = try ContractStub(project: .nearest)
  let server = try stub.listen(port: 0, host: "127.0.0.1", files: [], cors: [])
  defer { server.stop() }
  var request = URLRequest(url: server.url, graphQLQuery: BuiltQuery(), variables: ["id": "1"])
  #expect(try request.readBody() != nil)
  let (body, _) = try await URLSession(configuration: .ephemeral).data(for: request)
  #expect(try ContractValue(json: body)[path: "data.book.title"] == "Middlemarch")
  try stub.verify()
}
