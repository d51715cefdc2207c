import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

struct FillingTests {
  private func data(_ query: String, _ variables: [String: ContractValue] = [:], from response: StubResponse)
    async throws -> ContractValue
  {
    let stub = try ContractStub(schema: Fixture.url) { GraphQLEndpoint(.operations("Q"), response: response) }
    let reply = try await stub.send(query, variables)
    #expect(stub.findings == [])
    // The made-up values are judged here too, as the stub judges only those that are given.
    try ContractStub.check(.json(reply), against: query, variables: variables, schema: Fixture.url)
    return try #require(reply["data"])
  }

  @Test func givenValuesStayAndTheRestIsMadeUp() async throws {
    let data = try await data(
      "query Q { hero { __typename name appearsIn friends { name } } count }",
      from: .graphQL(filling: ["hero": ["friends": [["name": "Leia"], [:], nil]]]))
    #expect(
      data == [
        "hero": [
          "__typename": "Droid", "name": "name 1", "appearsIn": ["NEWHOPE", "NEWHOPE"],
          "friends": [["name": "Leia"], ["name": "name 2"], nil],
        ],
        "count": 1,
      ])
  }

  @Test func aKeyIsAResponseKeyOrElseAFieldAndIsSentOnlyIfSelected() async throws {
    let data = try await data(
      "query Q { a: count b: count }", from: .graphQL(filling: ["a": 7, "count": 8, "featureFlag": true]))
    #expect(data == ["a": 7, "b": 8])
  }

  @Test(
    arguments: [
      (["__typename": "Droid"], "Droid"), (["job": "x"], "Droid"), (["name": "x"], "Ship"), ([:], "Ship"),
      (["tall": 1.5], "Human"),
    ] as [(ContractValue, ContractValue)])
  func anAbstractTypeIsTheGivenOneOrTheOneThatKeysFitOrTheFirstFragments(given: ContractValue, type: ContractValue)
    async throws
  {
    let query = "query Q { search { __typename ... on Ship { name } ... on Human { tall: height } } }"
    #expect(try await data(query, from: .graphQL(filling: ["search": [given]]))[path: "search[0].__typename"] == type)
  }

  @Test func idsDifferAndEchoTheirArgument() async throws {
    let data = try await data(
      "query Q($id: ID!) { human(id: $id) { id friends { id friends { id } } } other: human(id: 9) { id } }",
      ["id": "7"], from: .graphQL(filling: [:]))
    #expect(data[path: "human.id"] == "7")
    #expect(data[path: "other.id"] == "9")
    let friends = try #require(data[path: "human.friends"]?.array)
    #expect(Set((friends + friends.flatMap { $0["friends"]?.array ?? [] }).map { $0["id"] }).count == 6)
  }

  @Test func idsFollowTheArgumentsOnTheWayToThem() async throws {
    func ids(_ arguments: String, _ variables: [String: ContractValue] = [:]) async throws -> ContractValue {
      let declared = variables.isEmpty ? "" : "($text: String)"
      return try await data(
        "query Q\(declared) { search(\(arguments)) { ... on Human { friends { id } } } }", variables,
        from: .graphQL(filling: [:]))
    }
    let first = try await ids(#"text: "a", first: 2"#)
    #expect(try await ids("first: 2, text: $text, filter: null", ["text": "a"]) == first)
    #expect(try await ids("first: 2, text: $text", ["text": "b"]) != first)
  }

  @Test func madeUpValuesReadAsAPlainSuccess() async throws {
    let project = try Sandbox([
      "schema.graphql": """
      scalar NegativeInt type Query { user(userId: ID!): User! }
      type User { id: ID! isDeleted: Boolean! isActive: Boolean! more: Boolean! totalCount: Int! debt: NegativeInt! imageUrl: String! }
      """
    ])
    let reply = try await ContractStub(schema: project.url("schema.graphql"), unstubbed: .generate).send(
      "{ user(userId: 7) { id isDeleted isActive more totalCount debt imageUrl } }")
    #expect(
      reply[path: "data.user"] == [
        "id": "7", "isDeleted": false, "isActive": true, "more": false, "totalCount": 2, "debt": -1,
        "imageUrl": "https://example.invalid/imageUrl/1",
      ])
  }

  @Test func aFieldThatAnErrorNamesIsNullUpToTheNearestThatCanBe() async throws {
    let response = StubResponse.graphQL(filling: [:], errors: [["message": "no", "path": ["hero", "name"]]])
    #expect(try await data("query Q { hero { name } count }", from: response) == ["hero": nil, "count": 1])
  }

  @Test(
    arguments: [
      (["count": "1"], "wrong-type data.count"), (["hero": ["nmae": "x"]], "unknown-field data.hero.nmae"),
      (["human": ["rank": "x"]], "wrong-type data.human.rank"), (["hero": ["name": nil]], "null-value data.hero.name"),
      (["hero": ["__typename": "Ship"]], "wrong-typename data.hero.__typename"),
      (["search": [:]], "wrong-type data.search"),
    ] as [(ContractValue, String)])
  func whatIsGivenIsCheckedWhetherOrNotItIsSelected(given: ContractValue, expected: String) async throws {
    let findings = try await failure {
      let stub = try ContractStub(schema: Fixture.url) {
        GraphQLEndpoint(.operations("Q"), response: .graphQL(filling: given))
      }
      _ = try await stub.send("query Q { count hero { name } }")
      return try stub.verify()
    }
    #expect(findings.map { "\($0.code) \($0.path ?? "")" } == [expected])
  }

  @Test func madeUpScalarsAreOnesThatAppsDecode() async throws {
    struct Page: Decodable {
      let amount: Decimal
      let big: Int64
      let at: Date
      let avatarURL: URL
      let key: UUID
      let price: String
      let hasNextPage: Bool
    }
    let project = try Sandbox([
      "schema.graphql": """
      scalar Decimal scalar BigInt scalar DateTime scalar UUID scalar Money
      type Query { amount: Decimal! big: BigInt! at: DateTime! avatarURL: String! key: UUID! price: Money! hasNextPage: Boolean! }
      """, ".contracts.yml": "scalars: { Money: { example: '4.50' } }",
    ])
    let decoder = JSONDecoder()
    decoder.dateDecodingStrategy = .iso8601
    let reply = try await ContractStub(project: .at(project.root), unstubbed: .generate).send(
      "{ amount big at avatarURL key price hasNextPage }")
    let page = try #require(reply["data"]).decode(as: Page.self, using: decoder)
    #expect(page.avatarURL.host == "example.invalid")
    #expect(page.price == "4.50")
    #expect(!page.hasNextPage)
  }

  @Test func onlyAValidRequestIsGeneratedFor() async throws {
    let stub = try ContractStub(schema: Fixture.url, unstubbed: .generate)
    #expect(try await stub.send("{ count }") == ["data": ["count": 1]])
    #expect(await ending { try await stub.send("{ nope }") } == .failure(.unsupportedURL))
    #expect(await ending { try await stub.session.data(from: Fixture.loopback("/rest")) } == .failure(.unsupportedURL))
    #expect(stub.errorCodes == ["undefined-field", "unmatched-request"])
  }

  @Test func aReplyPastTheSizeLimitIsRefused() async throws {
    let stub = try ContractStub(schema: Fixture.url, unstubbed: .generate)
    let query = "{ hero { \((0..<40).reduce("id") { inner, _ in "friends { \(inner) }" }) } }"
    #expect(await ending { try await stub.send(query) } == .failure(.resourceUnavailable))
    #expect(stub.errorCodes == ["limit-exceeded"])
  }

  @Test func aPersistedQueryIsAskedForItsTextOnce() async throws {
    let stub = try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(.operations("Q"), times: 2, response: .graphQL(filling: [:]))
    }
    let hashed = #""operationName":"Q","# + Fixture.persisted("query Q { count }")
    #expect(try await stub.post("{\(hashed)}").contains("PersistedQueryNotFound"))
    #expect(try await stub.post(#"{"query":"query Q { count }",\#(hashed)}"#) == #"{"data":{"count":1}}"#)
    #expect(try await stub.post("{\(hashed)}") == #"{"data":{"count":1}}"#)
  }

  @Test func fillingNeedsASchema() async throws {
    #expect(
      try await failure { try ContractStub { GraphQLEndpoint(.operations("Q"), response: .graphQL(filling: [:])) } }
        .map(\.code) == ["invalid-contract"])
    #expect(try await failure { try ContractStub(unstubbed: .generate) }.map(\.code) == ["invalid-contract"])
  }
}
