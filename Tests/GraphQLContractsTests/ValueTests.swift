import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

struct ValueTests {
  private struct Ship: Encodable {
    enum Unit: String, Encodable { case meter }

    var name = "Falcon"
    var length: Double?
    var unit: Unit?
    var builtOn = Date(timeIntervalSince1970: 0)
    var escorts: [Ship] = []
  }

  private func sent(_ response: StubResponse) async throws -> String {
    try await ContractStub { HTTPEndpoint(.POST, "/graphql", response: response) }.post("")
  }

  @Test func aPlainLiteralKeepsItsOrder() async throws {
    #expect(
      try await sent(.graphQL(data: ["b": ["d": 1, "c": nil], "a": 1])) == #"{"data":{"b":{"d":1,"c":null},"a":1}}"#)
    #expect(try await sent(.ok(body: .json(["b": 1, "a": [:]]))) == #"{"b":1,"a":{}}"#)
  }

  @Test func variablesAndOptionalsStandInLiterals() async throws {
    let name = "Luke"
    let rank = Int?.none
    #expect(
      try await sent(
        .graphQL(data: ["hero": ["name": name, "rank": rank, "ship": .null, "friends": [["name": name]]]]))
        == #"{"data":{"hero":{"friends":[{"name":"Luke"}],"name":"Luke","rank":null,"ship":null}}}"#)
  }

  @Test func aDictionaryOfAnyGoesInAsItIs() async throws {
    let mock: [String: Any] = [
      "a": NSNull(), "b": NSNumber(value: 1), "c": NSNumber(value: true), "d": [AnyHashable(1.5), AnyHashable("x")],
      "e": Ship.Unit.meter, "f": 0,
    ]
    #expect(
      try await sent(.graphQL(data: mock)) == #"{"data":{"a":null,"b":1,"c":true,"d":[1.5,"x"],"e":"meter","f":0}}"#)
  }

  @Test func aModelsNilPropertiesBecomeNull() throws {
    let bare: ContractValue = [
      "name": "Falcon", "length": nil, "unit": nil, "builtOn": "1970-01-01T00:00:00Z", "escorts": [],
    ]
    #expect(try ContractValue(any: Ship(escorts: [Ship()])) == bare.setting("escorts[0]", to: bare))
    let encoder = JSONEncoder()
    encoder.keyEncodingStrategy = .convertToSnakeCase
    encoder.dateEncodingStrategy = .secondsSince1970
    #expect(try ContractValue(any: Ship(), using: encoder)["built_on"] == 0)
  }

  @Test func nilPropertiesBecomeNullInsideADictionaryWhoseKeysStay() throws {
    struct Fleet: Encodable { let byName: [String: Ship] }
    let encoder = JSONEncoder()
    encoder.keyEncodingStrategy = .convertToSnakeCase
    let fleet = try ContractValue(any: Fleet(byName: ["redFive": Ship()]), using: encoder)
    #expect(fleet[path: "by_name.redFive.length"] == .null)
  }

  @Test func aModelAmongVariablesMatchesWhatAnAppEncodes() async throws {
    struct Review: Encodable { var stars = 5, comment: String? }
    let stub = try ContractStub {
      GraphQLEndpoint(.operations("M"), variables: ["review": Review()], response: .ok(body: .json(1)))
    }
    #expect(
      try await stub.send("mutation M { a }", ["review": ContractValue(json: JSONEncoder().encode(Review()))]) == 1)
  }

  @Test func variablesStandAmongErrors() async throws {
    let text = "no"
    let errors = #""errors":[{"message":"no"}]"#
    #expect(try await sent(.graphQL(errors: [text])) == "{\(errors)}")
    #expect(try await sent(.graphQL(errors: [["message": text]])) == "{\(errors)}")
    #expect(try await sent(.graphQL(data: ["a": nil], errors: [text])) == #"{\#(errors),"data":{"a":null}}"#)
  }

  @Test func dataIsLeftOutOnlyBesideErrors() async throws {
    #expect(try await sent(.graphQL(data: nil)) == #"{"data":null}"#)
    #expect(try await sent(.graphQL(errors: ["no"])) == #"{"errors":[{"message":"no"}]}"#)
    #expect(try await sent(.graphQL(data: .null, errors: ["no"])) == #"{"errors":[{"message":"no"}],"data":null}"#)
  }

  @Test(arguments: [StubBody.json(Ship()), .json(encoding: Ship())])
  func aBodyHasNullForAModelsNilProperty(body: StubBody) async throws {
    #expect(try await sent(.ok(body: body)).contains(#""length":null"#))
  }

  @Test func nilAmongAnEndpointsVariablesMatchesOnlyNull() async throws {
    let stub = try ContractStub {
      GraphQLEndpoint(
        .operations("M"), variables: ["a": nil, "b": ["c": nil, "d": []]], response: .ok(body: .json(1)))
      GraphQLEndpoint(.operations("M"), response: .ok(body: .json(2)))
    }
    #expect(try await stub.send("mutation M { a }", ["a": nil, "b": ["c": nil, "d": []]]) == 1)
    #expect(try await stub.send("mutation M { a }", ["a": nil, "b": ["c": 0, "d": []]]) == 2)
  }

  @Test func bytesAreJSONText() async throws {
    #expect(try await sent(.ok(body: .json(Data(#"{"a": 1}"#.utf8)))) == #"{"a":1}"#)
  }

  @Test func aNumberInAPathIsAnIndexOfAnArray() {
    let value: ContractValue = ["a": [["b": 1], ["b": 2]]]
    #expect(value.setting("a.1.b", to: 3) == ["a": [["b": 1], ["b": 3]]])
  }

  @Test func aLargeWholeNumberSurvivesCoding() throws {
    let text = Data("[12345678901234567890]".utf8)
    #expect(try JSONEncoder().encode(JSONDecoder().decode(ContractValue.self, from: text)) == text)
  }

  @Test func aValueWithNoJSONIsNamed() async throws {
    let findings = try await failure {
      try ContractStub { HTTPEndpoint(.GET, "/", response: .graphQL(data: ["a": [NSLock()]])) }
    }
    #expect(findings.map(\.message) == ["a[0] is of type NSLock, which has no JSON; make it Encodable"])
  }

  @Test func aValueIsEditedByPath() {
    var value: ContractValue = ["a": [["b": 1], ["b": 2]], "c": 3]
    value[path: "a[1].b"] = 5
    value[path: "a[0]"] = .none
    value[path: "x.y[0]"] = .null
    value["c"] = .none
    value[path: "gone.too"] = .none
    #expect(value.description == #"{"a":[{"b":5}],"x":{"y":[null]}}"#)
  }

  @Test func equalValuesHashAlikeAndSurviveCoding() throws {
    let value: ContractValue = ["a": 1, "b": [true, nil, 1.5, "1", [:]]]
    #expect(Set([value, ["b": [true, nil, 1.5, "1", [:]], "a": 1.0]]).count == 1)
    #expect(try JSONDecoder().decode(ContractValue.self, from: JSONEncoder().encode(value)) == value)
  }
}
