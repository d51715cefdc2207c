import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

struct FlowTests {
  private let sandbox: Sandbox
  private let schema: URL

  init() throws {
    sandbox = try Sandbox([
      "schema.graphql": """
      type Query { book(id: ID!): Book user(login: String!): User node(id: ID!): Node books(first: Int, after: String): Books!
        nodes(ids: [ID!]!): [Node]! }
      type Mutation { rename(input: Rename!): Renamed! }
      input Rename { id: ID! title: String! ownerId: ID }
      type Renamed { user: User book: Book! query: Query }
      type Tastes { isDark: Boolean! language: String! }
      interface Node { id: ID! }
      type User implements Node { id: ID! login: String! name: String! tastes: Tastes! }
      type Book implements Node { id: ID! title: String! pages: Int! owner: User }
      type Books { totalCount: Int! nodes: [Book!]! edges: [Edge!]! pageInfo: PageInfo! }
      type Edge { cursor: String! node: Book! }
      type PageInfo { hasNextPage: Boolean! endCursor: String }
      """
    ])
    schema = sandbox.url("schema.graphql")
  }

  private func stub(@StubEndpointBuilder _ endpoints: () -> [any StubEndpoint] = { [] }) throws -> ContractStub {
    try ContractStub(schema: schema, unstubbed: .generate, endpoints: endpoints)
  }

  @Test func aConnectionIsOneList() async throws {
    let reply = try await stub().send("{ books { nodes { id } edges { cursor node { id } } pageInfo { endCursor } } }")
    let books = try #require(reply[path: "data.books"])
    #expect(books["nodes"]?.array == books["edges"]?.array?.compactMap { $0["node"] })
    #expect(books[path: "pageInfo.endCursor"]?.string == books[path: "edges[1].cursor"]?.string ?? "none")
    #expect(try await stub().send("{ books(first: 1) { nodes { id } } }")[path: "data.books.nodes"]?.array?.count == 1)
  }

  @Test func theStubsNodesAreItsEdgesToo() async throws {
    let stub = try stub {
      GraphQLEndpoint(.operations("Q"), times: 1, response: .graphQL(filling: ["books": ["nodes": [["pages": 9]]]]))
      GraphQLEndpoint(.operations("Q"), response: .graphQL(filling: ["books": ["nodes": []]]))
    }
    let query = "query Q { books { totalCount edges { node { pages } } } }"
    #expect(try await stub.send(query)[path: "data.books"] == ["totalCount": 1, "edges": [["node": ["pages": 9]]]])
    #expect(try await stub.send(query)[path: "data.books"] == ["totalCount": 0, "edges": []])
  }

  @Test func aReplyEchoesItsRequest() async throws {
    let stub = try stub()
    #expect(try await stub.send(#"{ user(login: "tim") { login } }"#)[path: "data.user.login"] == "tim")
    let renamed = try await stub.send(
      #"mutation { rename(input: { id: 7, title: "Emma", ownerId: 3 }) { book { id title owner { id } } user { id } } }"#
    )
    #expect(renamed[path: "data.rename.book"] == ["id": "7", "title": "Emma", "owner": ["id": "3"]])
    #expect(renamed[path: "data.rename.user.id"] != "7")
  }

  @Test func aMadeUpIDIsOneObjectEverywhere() async throws {
    let stub = try stub()
    let fields = "id title owner { id name }"
    let second = try #require(await stub.send("{ books { nodes { \(fields) } } }")[path: "data.books.nodes[1]"])
    let again = try await stub.send(
      "query Q($id: ID!) { book(id: $id) { \(fields) } node(id: $id) { ... on User { name } ... on Book { \(fields) } } }",
      ["id": #require(second["id"])])
    #expect(again["data"] == ["book": second, "node": second])
  }

  @Test func valuesRankFromTheStubDownToTheMadeUp() async throws {
    let name = "Ann"
    let stub = try stub {
      StubObject("Book", ["title": "Default", "pages": 5])
      StubObject("Book", ["id": "1", "title": "Emma", "owner": ["id": "9", "login": "ann"]])
      StubObject("User", ["id": "9", "name": name])
      StubObject("Book", ["id": "1", "title": "Draft"], scenario: "early")
    }
    let query = #"{ one: book(id: 1) { title pages } two: book(id: 2) { title } user(login: "ann") { name } }"#
    #expect(
      try await stub.send(query)["data"] == [
        "one": ["title": "Emma", "pages": 5], "two": ["title": "Default"], "user": ["name": "Ann"],
      ])
    stub.scenario = "early"
    #expect(try await stub.send(query)[path: "data.one.title"] == "Draft")
    try stub.verify(strict: true)
  }

  @Test func whatAMutationGaveLastsUntilAnOverrideOrAReset() async throws {
    let stub = try stub {
      GraphQLEndpoint(.operations("R"), response: .graphQL(filling: ["rename": ["book": ["pages": 70]]]))
    }
    func pages() async throws -> Int? { try await stub.send("{ book(id: 1) { pages } }")[path: "data.book.pages"]?.int }
    let rename = #"mutation R { rename(input: { id: 1, title: "A" }) { book { id } } }"#
    _ = try await stub.send(Self.rename)
    #expect(try await pages() == 70)
    try stub.use(StubObject("Book", ["id": "1", "pages": 80]))
    #expect(try await pages() == 80)
    _ = try await stub.send(rename)
    #expect(try await pages() == 70)
    stub.reset()
    #expect(try await pages() == 1)
  }

  private static let rename = #"mutation R { rename(input: { id: 1, title: "A" }) { __typename } }"#

  @Test func theIDsThatAreAskedForChooseTheObjects() async throws {
    let stub = try stub {
      StubObject("Query", ["book": ["id": "1", "title": "Emma"]])
      StubObject("User", ["id": "9", "name": "Ann"])
    }
    let reply = try await stub.send(
      "{ book(id: 2) { id } nodes(ids: [9, 1]) { ... on User { name } ... on Book { title } } }")
    #expect(reply["data"] == ["book": ["id": "2"], "nodes": [["name": "Ann"], ["title": "Emma"]]])
  }

  @Test func aMutationChangesOnlyWhatItGivesThoughThatIsNotSelected() async throws {
    let stub = try stub {
      StubObject("User", ["id": "9", "tastes": ["isDark": false, "language": "fr"]])
      GraphQLEndpoint(
        .operations("R"), response: .graphQL(filling: ["rename": ["user": ["id": "9", "tastes": ["isDark": true]]]]))
    }
    _ = try await stub.send(Self.rename)
    let reply = try await stub.send("{ node(id: 9) { ... on User { tastes { isDark language } } } }")
    #expect(reply[path: "data.node.tastes"] == ["isDark": true, "language": "fr"])
  }

  @Test(arguments: [["2", "3", "4"], ["1", "3", "4"], ["0", "1", "2", "3", "4"]])
  func pagingGoesOnWhereItWasAfterTheListHasChanged(ids: [String]) async throws {
    let nodes = ContractValue(ids.map { ["id": ContractValue($0)] })
    let stub = try stub {
      StubObject("Query", ["books": [["id": "1"], ["id": "2"], ["id": "3"], ["id": "4"]]])
      GraphQLEndpoint(.operations("R"), response: .graphQL(filling: ["rename": ["query": ["books": ["nodes": nodes]]]]))
    }
    let page =
      "query Q($after: String) { books(first: 2, after: $after) { totalCount nodes { id } pageInfo { endCursor } } }"
    let cursor = try await stub.send(page)[path: "data.books.pageInfo.endCursor"] ?? .null
    _ = try await stub.send(Self.rename)
    let next = try await stub.send(page, ["after": cursor])[path: "data.books"]
    #expect(next?["nodes"] == [["id": "3"], ["id": "4"]] && next?["totalCount"]?.int == ids.count)
  }

  @Test func anObjectThatDoesNotFitIsRefused() async throws {
    #expect(try await failure { try stub { StubObject("Book", ["titel": "A"]) } }.map(\.code) == ["unknown-field"])
    #expect(try await failure { try ContractStub { StubObject("Book", [:]) } }.map(\.code) == ["invalid-contract"])
  }

  @Test func aGeneratedReplyDoesNotHideANearMiss() async throws {
    let stub = try stub {
      GraphQLEndpoint(.operations("Q"), headers: ["Authorization": "Bearer t"], response: .graphQL(filling: [:]))
    }
    _ = try await stub.send("query Other { books { totalCount } }")
    #expect(stub.findings == [])
    _ = try await stub.send("query Q { books { totalCount } }")
    #expect(stub.findings.map(\.code) == ["unmatched-request"])
    try stub.verify()
  }

  @Test func theRequestsOfASessionCountAsTheStubs() async throws {
    let stub = try ContractStub(schema: schema) {
      GraphQLEndpoint(.operations("Q"), times: 1, response: .graphQL(filling: [:]))
    }
    let (server, client) = (try stub.listen(), URLSession(configuration: .ephemeral))
    func status(in session: String) async throws -> Int {
      let url = server.url.appendingPathComponent("_session/\(session)/graphql")
      return try await client.graphQLRequest(url: url, query: "query Q { books { totalCount } }").response.statusCode
    }
    #expect(try await [status(in: "a"), status(in: "b")] == [200, 200])
    try stub.verify(strict: true)
    #expect(try await status(in: "a") == 404)
    #expect(stub.errorCodes == ["unmatched-request"] && stub.requests.count == 3)
  }

  @Test func exploreTriesFailuresAndLetsThemThrow() async throws {
    var seen: [String] = []
    try await ContractStub.explore("Q", schema: schema) { stub in
      let reply = try? await stub.send("query Q { books { nodes { owner { name } } } }")
      guard let explored = stub.exploredReply, explored.isFailure else { return }
      seen.append("\(explored.kind) \(reply?[path: "errors[0].path"] ?? nil) \(reply?["data"] ?? "none")")
      throw CancellationError()
    }
    let carried = #"{"books":{"nodes":[{"owner":null},{"owner":{"name":"name 2"}}]}}"#
    #expect(
      seen == [
        #"fieldError ["books"] null"#, #"fieldError ["books","nodes"] null"#,
        #"fieldError ["books","nodes",0,"owner"] \#(carried)"#,
        #"fieldError ["books","nodes",0,"owner","name"] \#(carried)"#, #"noData null "none""#,
        #"serverError null "none""#, #"lostConnection null "none""#,
      ])
  }
}
