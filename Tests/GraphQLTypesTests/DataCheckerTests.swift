import ContractBase
import GraphQLTypes
import TestSupport
import Testing

struct DataCheckerTests {
  private static let sdl = """
    type Query { id: Int, node: Node, hit: Hit, hits: [Hit!], kind: Kind! }
    enum Kind { LIVE }
    interface Node { parent: Node }
    type Comment implements Node { parent: Post! }
    type Page implements Node { parent: Node }
    type Post implements Node { parent: Node }
    union Hit = Film | Song
    type Film { by: Person, year: Int, next: Hit }
    type Song { by: Person, year: String, next: Hit }
    type Person { age: Int, band: String }
    """

  private func check(_ text: String, _ data: String, client: Conventions.Client? = nil, isGiven: Bool = false) throws
    -> [String]
  {
    var conventions = Conventions()
    conventions.client = client
    var expectation = GraphQLTypes.Expectation.operation(try Fixture.operation(text), variables: [])
    expectation.isOfGiven = isGiven
    return try BodyChecker(schema: Fixture.build(Self.sdl).schema, conventions: conventions)
      .check(Fixture.json("{\"data\":\(data)}"), against: expectation).map(\.brief)
  }

  private func fill(_ text: String, _ given: String) throws -> Value {
    try Filler.data(
      for: Fixture.operation(text), given: Fixture.json(given).root, variables: [],
      samples: SampleValues(schema: Fixture.build(Self.sdl).schema, conventions: Conventions()))
  }

  @Test(
    arguments: [
      ("kind", "null", ["null-value data.kind"]), ("kind", #""DEAD""#, ["unknown-enum-value data.kind"]),
      ("hits", "{}", ["wrong-type data.hits"]), ("hits", "[null]", ["null-value data.hits[0]"]),
      ("hits", #"[{"by":{"age":"x"}}]"#, ["wrong-type data.hits[0].by.age"]),
      ("hit", #"{"by":{"name":"x"}}"#, ["unknown-field data.hit.by.name"]),
      ("hit", #"{"__typename":"Page"}"#, ["wrong-typename data.hit.__typename"]),
      ("hits", #"[{"year":"1999"},{"year":1999,"by":{}}]"#, []),
    ] as [(String, String, [String])])
  func anUnselectedValueIsCheckedAgainstTheSchema(key: String, value: String, expected: [String]) throws {
    let data = "{\"id\":1,\"\(key)\":\(value)}"
    #expect(try check("{ id }", data, client: .apolloIOS) == ["unselected-field data.\(key)"] + expected)
    #expect(try check("{ id }", data, isGiven: true) == expected)
  }

  @Test func anUnselectedValueHelpsToChooseTheType() throws {
    #expect(
      try check(
        "{ hit { ... on Film { by { age } } ... on Song { by { age } } } }", #"{"hit":{"by":null,"year":"1999"}}"#) == [
          "unselected-field data.hit.year"
        ])
  }

  @Test(
    arguments: [
      ("{ node { parent { __typename } } }", #"{"node":{"parent":{"__typename":"Page"}}}"#),
      ("{ node { parent { t: __typename } } }", #"{"node":{"parent":{"t":"Comment"}}}"#),
      ("{ node { parent { parent { __typename } } } }", #"{"node":{"parent":{"parent":{"__typename":"Page"}}}}"#),
      ("{ node { parent { __typename } } }", #"{"node":{"parent":null}}"#),
      ("{ hit { ... on Film { by { age } } ... on Song { by { band } } } }", #"{"hit":{"by":{"band":"x"}}}"#),
      (
        "{ hits { ... on Film { by { x: age } } ... on Song { by { y: age } } } }",
        #"{"hits":[{"by":{"y":1}},{"by":{"x":2}}]}"#
      ),
    ])
  func whatLiesDeeperChoosesTheType(text: String, data: String) throws {
    #expect(try check(text, data) == [])
    #expect(try check(text, data, isGiven: true) == [])
    #expect(try fill(text, data).json == Fixture.json(data).root.json)
  }

  @Test func aFaultAtTheBottomOfNestedUnionsIsFoundOnce() throws {
    let depth = 45
    let fragments = (0..<depth).map {
      "fragment F\($0) on Hit { ... on Film { next { ...F\($0 + 1) } } ... on Song { next { ...F\($0 + 1) } } }"
    }
    let text = "{ hit { ...F0 } } fragment F\(depth) on Hit { ... on Film { year } } " + fragments.joined()
    let data = "{\"hit\":" + (0..<depth).reduce(#"{"year":true}"#) { inner, _ in "{\"next\":\(inner)}" } + "}"
    #expect(try check(text, data).count == 1)
    #expect(try check(text, data, isGiven: true).count == 1)
  }

  @Test(arguments: ["{ ...F }", "query ($a: Boolean!) { ...F @include(if: $a) }"])
  func apolloNeedsNoTypenameFromARootFragment(operation: String) throws {
    let text = operation + " fragment F on Query { __typename id }"
    #expect(try check(text, #"{"id":1}"#, client: .apolloIOS) == [])
    #expect(try check(text, #"{"id":1}"#, client: .plain) == ["missing-field data.__typename"])
    #expect(try check(text, #"{"id":1,"__typename":"Page"}"#, client: .apolloIOS) == ["wrong-typename data.__typename"])
  }

  @Test func aTypenameThatTheOperationItselfSelectsIsNeeded() throws {
    #expect(try check("{ __typename id }", #"{"id":1}"#, client: .apolloIOS) == ["missing-field data.__typename"])
  }
}
