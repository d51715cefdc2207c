// swift-format-ignore-file
// From docs/library.md, as it was released.

import Foundation
import GraphQLContracts
import GraphQLContractsTesting
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

struct BookData: Codable {
  struct Book: Codable { var id: String, title: String, pages: Int? }
  var book: Book?
}

struct API {
  struct Reply: Decodable { let data: BookData }
  static let url = URL(string: "http://127.0.0.1/graphql")!
  static let bookQuery = "query BookDetails($id: ID!) { book(id: $id) { id title genre pages author { name } } }"
  let session: URLSession

  func book(id: String) async throws -> BookData.Book {
    let request = URLRequest(url: Self.url, graphQLQuery: Self.bookQuery, variables: ["id": ContractValue(id)])
    let (body, _) = try await session.data(for: request)
    return try JSONDecoder().decode(Reply.self, from: body).data.book ?? .init(id: id, title: "Not found", pages: nil)
  }
}

let graph = Bundle.module.url(forResource: "Graph", withExtension: nil)!
let schemaURL = graph.appending(path: "schema/schema.graphql")

@Test func aBundledProjectAnswers() async throws {
  let stub = try ContractStub(project: .at(graph))
  #expect(try await API(session: stub.session).book(id: "1").pages == 880)
  try stub.verify()
}

@Test(.contractStub(project: .nearest) {
  GraphQLEndpoint(.operations("BookDetails"), response: .graphQL(filling: ["book": ["title": "Emma"]]))
})
func onlyTheTitleMatters() async throws {
  #expect(try await API(session: ContractStub.current.session).book(id: "7").title == "Emma")
}

@Suite(.contractStub(project: .nearest)) struct BookScreen {
  @Test(.contractStub { GraphQLEndpoint(.operations("BookDetails"), response: .graphQL(data: ["book": nil])) })
  func theBookIsGone() async throws {
    #expect(try await API(session: ContractStub.current.session).book(id: "1").title == "Not found")
  }

  @Test func theNetworkComesBack() async throws {
    let stub = try ContractStub.current
    let api = API(session: stub.session)
    let offline = try stub.use(GraphQLEndpoint(.operations("BookDetails"), response: .failure(.notConnectedToInternet)))
    await #expect(throws: URLError.self) { try await api.book(id: "1") }
    offline.remove()
    #expect(try await api.book(id: "1").title == "Middlemarch")
  }
}

@Test func aLoadingScreenShows() async throws {
  let stub = try ContractStub(project: .nearest, unstubbed: .generate)
  let gate = StubGate()
  let override = try stub.use {  // ahead of all that is there; the newest wins
    GraphQLEndpoint(.operations("BookDetails"), response: .graphQL(filling: ["book": ["title": "Emma"]]).held(by: gate))
  }
  async let book = API(session: stub.session).book(id: "1")
  let request = try await stub.nextRequest("BookDetails", timeout: .seconds(2))
  #expect(request.variables["id"] == "1")
  gate.open()
  #expect(try await book.title == "Emma")
  override.remove()
  try stub.verify()
}

@Test func aRetrySucceeds() async throws {
  let stub = try ContractStub(project: .nearest) {
    GraphQLEndpoint(
      .operations("BookDetails"),
      response: .sequence(.failure(.timedOut), .graphQL(filling: [:]).delayed(by: .milliseconds(10))))
  }
  let api = API(session: stub.session)
  await #expect(throws: URLError.self) { try await api.book(id: "7") }
  #expect(try await api.book(id: "7").id == "7")
  #expect(stub.requests(named: "BookDetails").count == 2)
  try stub.verify()
}

@Test func eachRequestFindsItsStub() async throws {
  let archive = try #require(URL(string: "http://127.0.0.1/archive"))
  let stub = try ContractStub(project: .nearest) {
    GraphQLEndpoint(.operations("Shelf"), url: archive, response: .forbidden)
    GraphQLEndpoint(.operations("Shelf"), absent: ["genre"], response: .badRequest)
    GraphQLEndpoint(.operations("Shelf"), where: { $0.variables["genre"] != "HISTORY" }, response: .notFound)
  }
  func status(at url: URL, _ variables: [String: ContractValue]) async throws -> Int {
    let query = "query Shelf($genre: Genre) { shelf(genre: $genre) { id title genre } }"
    return try await stub.session.graphQLRequest(url: url, query: query, variables: variables).response.statusCode
  }
  #expect(try await status(at: archive, [:]) == 403)
  #expect(try await status(at: API.url, [:]) == 400)
  #expect(try await status(at: API.url, ["genre": "SCIENCE"]) == 404)
  try stub.verify()
}

@Test func theReplyFollowsTheRequest() async throws {
  let stub = try ContractStub(schema: schemaURL) {
    GraphQLEndpoint(.query("{ book { title } }"), response: .dynamic { request in
      #expect(request.method == .POST)
      return .graphQL(filling: ["book": ["title": request.variables["id"] == "1" ? "Middlemarch" : "Emma"]])
    })
  }
  #expect(try await API(session: stub.session).book(id: "2").title == "Emma")
  try stub.verify()
}

@Test func swiftValuesGoInAsTheyAre() async throws {
  let (id, title, pages) = ("1", "Emma", Int?.none)
  let model = BookData(book: .init(id: "2", title: "Persuasion", pages: nil))
  let stub = try ContractStub(project: .nearest) {
    GraphQLEndpoint(
      .operations("BookDetails"), variables: ["id": id],
      response: .graphQL(filling: ["book": ["title": title, "pages": pages, "isbn": .null]]))
    GraphQLEndpoint(.operations("BookDetails"), response: .graphQL(filling: model))
  }
  let api = API(session: stub.session)
  #expect(try await api.book(id: "1").pages == nil)
  #expect(try await api.book(id: "2").title == "Persuasion")
  try stub.verify()
}

@Test func oneFixtureServesManyTests() throws {
  var reply: ContractValue = ["data": ["book": ["id": "1", "title": "Emma", "pages": 474]]]
  reply[path: "data.book.pages"] = .null
  let renamed = reply.setting("data.book.title", to: "Persuasion")

  #expect(try renamed["data"]?.decode(as: BookData.self).book?.title == "Persuasion")
  try ContractStub.check(.json(renamed), against: "{ book(id: 1) { id title pages } }", schema: schemaURL)
}

@Test func everyStubIsUsed() async throws {
  let stub = try ContractStub(project: .nearest)
  try stub.use(GraphQLEndpoint(.operations("Viewer"), response: .unauthorized))
  #expect(stub.unusedStubs.contains("Viewer"))
  #expect(throws: ContractFailure.self) { try stub.verify(strict: true) }

  stub.reset()
  _ = try await API(session: stub.session).book(id: "1")
  try stub.verify(strict: true)
}

@Test func theModelTakesWhateverTheServerMaySend() async throws {
  try ContractStub.checkDecoding(BookData.self, of: API.bookQuery, schema: schemaURL)  // BookData is the reply's `data`
  try await ContractStub.explore("BookDetails", project: .nearest) { stub in
    _ = try await API(session: stub.session).book(id: "1")
  }
}
