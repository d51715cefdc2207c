import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

private enum Episode: String, Decodable {
  case newHope = "NEWHOPE"
  case empire = "EMPIRE"
  case jedi = "JEDI"
}

private enum EarlyEpisode: String, Decodable {
  case newHope = "NEWHOPE"
  case empire = "EMPIRE"
}

private enum Kind: String, Decodable {
  case human = "Human"
  case droid = "Droid"
  case ship = "Ship"
}

private enum LivingKind: String, Decodable {
  case human = "Human"
  case droid = "Droid"
}

private struct Model<Rank: Decodable, Episode: Decodable, Kind: Decodable, Count: Decodable>: Decodable {
  struct Human: Decodable {
    let rank: Rank
    let appearsIn: [Episode]
  }

  struct Result: Decodable {
    let kind: Kind
  }

  let count: Count
  let human: Human?
  let search: [Result]
}

/// What a model throws on.
private protocol Aversion {
  static func rejects(_ data: ContractValue) -> Bool
}

private struct Picky<Dislike: Aversion>: Decodable {
  init(from decoder: any Decoder) throws {
    if Dislike.rejects(try ContractValue(from: decoder)) { throw CocoaError(.coderValueNotFound) }
  }
}

struct DecodingTests {
  private static let query =
    "query Q { count human(id: 1) { rank appearsIn } search { kind: __typename ... on Human { name } } }"

  private func errors(_ type: (some Decodable).Type) async throws -> [String] {
    try await failure { try ContractStub.checkDecoding(type, of: Self.query, schema: Fixture.url) }.map {
      String($0.message.prefix { $0 != ":" }.split(separator: ", and ")[0])
    }
  }

  @Test func aRightModelOnlyHearsOfWhatTheSchemaMayGain() throws {
    let warnings = try ContractStub.checkDecoding(
      Model<Int?, Episode, Kind, Int>.self, of: Self.query, schema: Fixture.url)
    #expect(warnings.map(\.path) == ["data.search", "data.human.appearsIn"])
    #expect(
      try ContractStub.checkDecoding(Model<Int?, String, String, Int>.self, of: Self.query, schema: Fixture.url) == [])
  }

  @Test func eachPlantedFaultIsFoundOnce() async throws {
    #expect(try await errors(Model<Int, Episode, Kind, Int>.self) == ["Human.rank is Int, so it may be null"])
    #expect(
      try await errors(Model<Int?, EarlyEpisode, Kind, Int>.self) == [
        "Human.appearsIn is [Episode!]!, so it may be JEDI"
      ])
    #expect(
      try await errors(Model<Int?, Episode, LivingKind, Int>.self) == [
        "Query.search is [Result!]!, so it may be of type Ship"
      ])
    #expect(try await errors(Model<Int?, Episode, Kind, String>.self) == ["Query.count is Int!, so it may be 1"])
  }

  private func paths(_ dislike: (some Aversion).Type, _ query: String) async throws -> [String?] {
    func check<Dislike: Aversion>(_: Dislike.Type) throws -> [ContractFinding] {
      try ContractStub.checkDecoding(Picky<Dislike>.self, of: query, schema: Fixture.url)
    }
    do { return try check(dislike).map(\.path) } catch let failure as ContractFailure {
      return failure.findings.map(\.path)
    }
  }

  @Test func aFieldOfOneTypeIsVariedOnThatType() async throws {
    enum NoLength: Aversion {
      static func rejects(_ data: ContractValue) -> Bool { data[path: "search[0].length"] == .null }
    }
    #expect(
      try await paths(NoLength.self, "{ search { ... on Human { height } ... on Ship { length } } }") == [
        "data.search.length"
      ])
  }

  @Test func aSharedFieldIsVariedOnEachType() async throws {
    enum LonelyHuman: Aversion {
      static func rejects(_ data: ContractValue) -> Bool { data["hero"] == ["__typename": "Human", "friends": nil] }
    }
    enum LonelyDroid: Aversion {
      static func rejects(_ data: ContractValue) -> Bool { data["hero"] == ["__typename": "Droid", "friends": nil] }
    }
    let query = "{ hero { __typename friends { name } } }"
    #expect(try await paths(LonelyHuman.self, query) == ["data.hero.friends"])
    #expect(try await paths(LonelyDroid.self, query) == ["data.hero.friends"])
  }

  @Test func aListInAListIsVaried() async throws {
    enum EmptyRow: Aversion {
      static func rejects(_ data: ContractValue) -> Bool { data[path: "grid[0]"] == [] }
    }
    #expect(try await paths(EmptyRow.self, "{ grid }") == ["data.grid"])
  }

  @Test func anEnumAtSeveralPlacesIsBlamedOnTheOneThatThrows() async throws {
    enum LateSecond: Aversion {
      static func rejects(_ data: ContractValue) -> Bool {
        data[path: "human.b[0]"] == "JEDI" && data[path: "human.a[0]"] != "JEDI"
      }
    }
    #expect(try await paths(LateSecond.self, "{ human(id: 1) { a: appearsIn b: appearsIn } }") == ["data.human.b"])
  }

  @Test func aConditionalFieldIsLeftOutUnlessItsVariableIsGiven() async throws {
    struct Counted: Decodable { let count: Int }
    let query = "query Q($all: Boolean!) { featureFlag count @include(if: $all) }"
    let findings = try await failure { try ContractStub.checkDecoding(Counted.self, of: query, schema: Fixture.url) }
    #expect(findings.map { $0.message.prefix { $0 != "," } } == ["$all may be false"])
    #expect(
      try ContractStub.checkDecoding(Counted.self, of: query, variables: ["all": true], schema: Fixture.url) == [])
  }

  @Test func conditionsAreVariedWithTypesNullsAndEachOther() async throws {
    enum BareShip: Aversion {
      static func rejects(_ data: ContractValue) -> Bool { data[path: "search[0]"] == ["__typename": "Ship"] }
    }
    enum LoneNull: Aversion {
      static func rejects(_ data: ContractValue) -> Bool { data == ["now": nil] }
    }
    enum NoCount: Aversion {
      static func rejects(_ data: ContractValue) -> Bool { data["count"] == .none }
    }
    let ships = "{ search { __typename ... on Human { name } ... on Ship { length @include(if: $a) } } }"
    #expect(try await paths(BareShip.self, "query($a: Boolean!) \(ships)") == ["data.search"])
    #expect(
      try await paths(LoneNull.self, "query($a: Boolean!) { count @include(if: $a) now @skip(if: $a) }") == ["data.now"]
    )
    #expect(
      try await paths(
        NoCount.self, "query($a: Boolean!, $b: Boolean!) { now count @include(if: $a) count @skip(if: $b) }") == [
          "data"
        ])
  }

  @Test func exploringVariesWhatAnyOfTheRequestsSelects() async throws {
    let query = "query Q($all: Boolean!) { count now @include(if: $all) }"
    let findings = try await failure {
      try await ContractStub.explore("Q", schema: Fixture.url) { stub in
        for all in [false, true, false]
        where try await stub.send(query, ["all": ContractValue(all)])[path: "data.now"] == .null {
          throw CocoaError(.coderValueNotFound)
        }
      }
    }
    #expect(findings.map(\.path) == ["data.now"])
  }

  @Test func theAppsDecoderIsUsed() async throws {
    struct Clock: Decodable { let now: Date? }
    let decoder = JSONDecoder()
    #expect(
      try await failure { try ContractStub.checkDecoding(Clock.self, of: "{ now }", schema: Fixture.url) }.map(\.path)
        == ["data.now"])
    decoder.dateDecodingStrategy = .iso8601
    #expect(try ContractStub.checkDecoding(Clock.self, of: "{ now }", schema: Fixture.url, decoder: decoder) == [])
  }

  @Test func anInvalidQueryIsNoPass() async throws {
    #expect(
      try await failure { try ContractStub.checkDecoding(ContractValue.self, of: "{ nope }", schema: Fixture.url) }.map(
        \.code) == ["undefined-field"])
  }

  @MainActor @Test func exploringRunsTheAppsOwnCodeOnEachReply() async throws {
    var replies: Set<ContractValue> = []
    let findings = try await failure {
      try await ContractStub.explore("Q", schema: Fixture.url, failures: false) { stub in
        _ = try await stub.send("{ count }")
        let reply = try await stub.send("query Q { human(id: 1) { rank height } }")
        replies.insert(reply)
        if reply[path: "data.human.height"] == .null { throw CocoaError(.coderValueNotFound) }
      }
    }
    #expect(replies.count == 4)
    #expect(findings.map(\.path) == ["data.human.height"])
  }

  @Test func exploringFailsIfTheOperationIsNeverSentOrIsCached() async throws {
    #expect(
      try await failure { try await ContractStub.explore("Q", schema: Fixture.url) { _ in } }.map(\.code) == [
        "missing-request"
      ])
    var cached: ContractValue?
    let findings = try await failure {
      try await ContractStub.explore("Q", schema: Fixture.url) { stub in
        if cached == nil { cached = try await stub.send("query Q { old }") }
      }
    }
    #expect(findings.map(\.code) == ["missing-request"])
  }
}
