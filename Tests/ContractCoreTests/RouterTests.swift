import ContractBase
import TestSupport
import Testing

@testable import ContractCore
@testable import ContractLoading

struct RouterTests {
  private static let heroes =
    "query empireHeros { hero(episode: EMPIRE) { name rank } } query jediHeros { hero(episode: JEDI) { name rank } }"

  private func router(_ selectors: [String]) -> Router {
    let text = selectors.map { "- { graphQL: { \($0) }, response: {} }\n" }.joined()
    return Router(ContractFile(Source(path: "a.yaml", text: text), catalog: .empty).contracts)
  }

  private func call(_ query: String?, name: String? = nil, variables: String = "{}") throws -> Call {
    let request = WireRequest(
      method: "POST", url: "/", query: query.map { Array($0.utf8) }, operationName: name,
      variables: try Fixture.json(variables).root.members ?? [])
    return Call(request, graphQL: DecodedRequest(request) { RequestDocument(text: Array($0.utf8)) }.calls.first)
  }

  private func matches(_ selector: String, _ call: Call) throws -> Bool {
    let router = router([selector])
    try #require(router.contracts.count == 1)
    return router.route(call, scenario: nil) { _ in true } == 0
  }

  @Test(arguments: [
    ("operations: jediHeros", true), ("operations: [jediHeros, empireHeros]", true),
    ("operations: starTrekHero", false),
    ("operations: [jediHeros, empireHeros, starTrekHero]", false), ("operations: jediHero", false),
    ("query: 'query jediHeros { hero(episode: JEDI) { name } }'", true),
    ("query: 'query jediHeros { hero { name rank } }'", true),
    ("query: 'query { hero { name } }'", true), ("query: 'query jediHeros { hero { name age } }'", false),
    ("query: 'query { villain { name } }'", false), ("query: 'query jediHeros { hero(episode: EMPIRE) }'", false),
    ("query: 'mutation { hero }'", false), ("query: '{ hero(episode: $any) { __typename } }'", true),
    ("query: '{ h: hero }'", false),
    ("query: '{ ...F } fragment F on Query { hero { rank } }'", true), ("method: GET, operations: jediHeros", false),
  ])
  func selectorsMatchARequestThatNamesNoOperation(selector: String, expected: Bool) throws {
    #expect(try matches(selector, call(Self.heroes)) == expected)
  }

  @Test func aNamedOperationNarrowsTheMatch() throws {
    let request = try call(Self.heroes, name: "empireHeros")
    #expect(try !matches("operations: jediHeros", request) && !matches("query: '{ hero(episode: JEDI) }'", request))
    #expect(
      try matches("operations: [jediHeros, empireHeros]", request)
        && matches("operations: [a, b]", call(nil, name: "b")))
  }

  @Test(arguments: [
    ("query: '{ a(e: JEDI) }'", "{}", true), ("query: '{ a(e: JEDI) }'", #"{"e":"EMPIRE"}"#, false),
    ("query: '{ a(f: { n: 1.0 }) }'", #"{"n":1}"#, true),
    ("query: '{ a(f: {}) }'", #"{"n":1}"#, false), ("query: '{ a(f: {}) }'", "{}", true),
    ("operations: A, variables: { e: JEDI }", "{}", true),
    ("operations: A, variables: { n: null }", "{}", false),
    ("operations: A, variables: { o: { x: 1 } }", #"{"o":{"x":1,"y":2}}"#, true),
    ("operations: A, variables: { o: [1] }", #"{"o":[1,2]}"#, false),
  ])
  func variablesAndDefaultsAreFilledIn(selector: String, variables: String, expected: Bool) throws {
    #expect(
      try matches(selector, call("query A($e: E = JEDI, $n: Int) { a(e: $e, f: { n: $n }) }", variables: variables))
        == expected)
  }

  @Test(arguments: [
    ("operations: jediHero", "did you mean jediHeros"), ("query: '{ hero { age } }'", "needs the field hero.age"),
    ("operations: jediHeros, variables: { a: 1 }", "needs the variable a to be 1"),
    ("query: '{ hero(episode: NEWHOPE) }'", "hero(episode: NEWHOPE), but the request has EMPIRE"),
    ("operations: jediHeros, headers: { X-A: b }", "needs the header X-A"),
  ])
  func aMissNamesWhatDiffered(selector: String, expected: String) throws {
    #expect(
      router(["query: 'mutation { other }'", selector]).contracts.explainMiss(of: try call(Self.heroes), scenario: nil)
        .message
        .contains(expected))
  }

  @Test func theIndexAgreesWithTryingEachContract() throws {
    var random = Seeded(1)
    func query() -> String {
      "{ \(random.pick(["a", "b", "c"]))(n: \(random.pick(["1", "2", "$n"]))) { \(random.pick(["x", "y", "x y", "z { x }"])) } }"
    }
    let router = router(
      (0..<300).map { _ in
        (random.chance(40)
          ? "operations: \(random.pick(["A", "B", "[A, B]"]))"
          : "query: 'query \(random.pick(["", "", "A"])) \(query())'")
          + ", variables: { n: \(random.pick(Array(1...9))), m: \(random.pick(["1", "x", "[y]"])) }"
      })
    var hits = 0
    for _ in 0..<500 {
      let (name, values) = (
        random.pick(["A", "B", "C"]),
        "{\"n\":\(random.pick(Array(1...9))),\"m\":\(random.pick(["\"1\"", "\"x\"", "[\"y\"]"]))}"
      )
      let request = try call(random.chance(20) ? nil : "query \(name) \(query())", name: name, variables: values)
      let expected = router.contracts.firstIndex { $0.mismatch(with: request) == nil }
      #expect(router.route(request, scenario: nil) { _ in true } == expected)
      if expected ?? 0 > 16 { hits += 1 }
    }
    #expect(hits > 100)
  }
}
