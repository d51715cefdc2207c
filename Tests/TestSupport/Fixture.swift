import ContractBase
import Foundation
import GraphQLSyntax
import GraphQLTypes

/// The schema that most tests use.
package enum Fixture {
  package static let sdl = """
    type Query {
      hero(episode: Episode = NEWHOPE): Character
      human(id: ID!): Human
      search(text: String, filter: Filter, first: Int! = 10): [Result!]!
      find(by: Key!): Result
      count: Int!
      featureFlag: Boolean!
      grid: [[Float!]]
      now: Time
      old: String @deprecated(reason: "Use count")
    }
    type Mutation { rate(episode: Episode!, review: ReviewInput!): Review!, upload(file: Upload!): String }
    type Subscription { rated: Review, ticked: Int }
    interface Character { id: ID!, name: String!, friends: [Character], appearsIn: [Episode!]! }
    type Human implements Character { id: ID!, name: String!, friends: [Character], appearsIn: [Episode!]!, height: Float, rank: Int, ship: Ship }
    type Droid implements Character { id: ID!, name: String!, friends: [Character], appearsIn: [Episode!]!, job: String! }
    type Ship { name: String!, length(unit: Unit = METER): Float, pilot: Human }
    type Review { stars: Int!, comment: String, episode: Episode }
    union Result = Human | Droid | Ship
    enum Episode { NEWHOPE EMPIRE JEDI }
    enum Unit { METER FOOT }
    input Filter { episode: Episode, tall: Boolean = false, and: [Filter!] }
    input ReviewInput { stars: Int!, comment: String }
    input Key @oneOf { id: ID, name: String }
    scalar Time
    scalar Upload
    directive @cached(seconds: Int!) on FIELD | QUERY

    """

  package static let schema = (try? build(sdl).schema) ?? SchemaBuilder.build([]).schema
  /// The schema as a file, which lives as long as the process.
  package static let url: URL = file?.url("schema.graphql") ?? repositoryRoot
  private static let file = try? Sandbox(["schema.graphql": sdl])
  package static let endpoint = loopback("/graphql")

  /// Nothing listens on the discard port, so a request that escaped a stub would go nowhere.
  package static func loopback(_ path: String, port: Int = 9) -> URL {
    URL(string: "http://127.0.0.1:\(port)\(path)") ?? repositoryRoot
  }

  package static func parse(_ text: String) throws -> Document {
    try Parser.parse(Source(path: "test.graphql", text: text))
  }
  package static func build(_ sdl: String) throws -> BuiltSchema { SchemaBuilder.build([try parse(sdl)]) }
  package static func json(_ text: String) throws -> ValueDocument {
    try JSONParser.parse(Source(path: "test.json", text: text))
  }
  package static func operation(_ text: String) throws -> ResolvedOperation { try parse(text).resolvedOperations()[0] }

  /// The member `extensions` of a persisted query.
  package static func persisted(_ query: String) -> String {
    #""extensions":{"persistedQuery":{"sha256Hash":"\#(SHA256.digest(of: Array(query.utf8)))"}}"#
  }

  /// A contract for `operations`, whose body is this JSON.
  package static func contract(_ operations: String, _ body: String, name: String? = nil) -> String {
    "- \(name.map { "name: \($0)\n  " } ?? "")graphQL: { operations: \(operations) }\n  response: { body: { json: \(body) } }\n"
  }
}

extension Finding {
  /// "code path", or the code alone.
  package var brief: String { code.rawValue + (path.map { " " + $0.dotted } ?? "") }
}

/// The finding that `body` throws.
package func thrownFinding(_ body: () throws -> Any) -> Finding? {
  do { _ = try body() } catch { return FatalFindings(error).findings.first }
  return nil
}
