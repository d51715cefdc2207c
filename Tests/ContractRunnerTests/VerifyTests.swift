import CommandSupport
import Foundation
import TestSupport
import Testing

struct VerifyTests {
  private let good = Fixture.contract("Count", "{ data: { count: 1 } }")

  @Test func theExamplePassesAndARenameNamesTheContractThePlaceAndTheNewName() throws {
    let project = try Sandbox.example()
    #expect(
      try project.run("verify", "--schema", "schema.graphql", "--strict").status == 0 && project.hasWellFormedJUnit())
    try project.replace("pages:", with: "pageCount:", in: "schema/schema.graphql")
    for _ in ["with the lock", "without it"] {
      let run = try project.run("verify", "--schema", "schema.graphql")
      #expect(try run.status == 1 && project.hasWellFormedJUnit())
      for text in [run.output, try project.read("reports/junit.xml")] {
        #expect(["Middlemarch", "library.graphql:8:5", "pageCount?"].allSatisfy(text.contains), "\(text)")
      }
      try? FileManager.default.removeItem(at: project.url("contracts/schema.lock"))
    }
  }

  @Test func aBodyWithNoEnvelopeIsCheckedAsData() throws {
    let project = try Sandbox(
      contracts:
        "graphQL:\n  method: get\n  operations: getConfig\n  response: { status: 200, body: { json: { featureFlag: true } } }"
    )
    #expect(
      try project.verify().codes == ["no-envelope"] && project.verify().status == 0
        && project.verify("--strict").status == 1)
    try project.replace("featureFlag: Boolean!", with: "featureFlag: String", in: "schema.graphql")
    #expect(try project.verify().codes == ["no-envelope", "wrong-type"] && project.verify().status == 1)
  }

  @Test(arguments: [
    ("graphql: { operations: A }", "unknown-key contracts/a.yaml:1:1"),
    ("graphQL: { operations: A }", "invalid-contract contracts/a.yaml:1:1"),
    ("a: [", "invalid-yaml contracts/a.yaml:1:5"), ("- a.yaml", "include-cycle contracts/a.yaml:1:3"),
    ("- none.yaml", "missing-file contracts/a.yaml:1:3"),
    ("graphQL: { query: '{ count' }\nresponse: {}", "syntax-error contracts/a.yaml:1:27"),
    (
      "graphQL:\n  query: |\n    {\n      cuont\n    }\nresponse: { status: 500 }",
      "undefined-field contracts/a.yaml:4:7"
    ),
    ("graphQL: { operations: A }\nresponse: { body: { file: none.json } }", "missing-file contracts/a.yaml:2:27"),
    ("graphQL: { operations: A }\nresponse: { error: offline }", "invalid-contract contracts/a.yaml:2:20"),
    ("graphQL: { operations: A }\nresponse: { status: 200, status: 201 }", "invalid-contract contracts/a.yaml:2:26"),
    (
      "graphQL: { operations: A }\nresponse:\n  body:\n    json: |\n      { \"data\":\n        { \"count\": true } }",
      "wrong-type contracts/a.yaml:6:20"
    ),
    ("graphQL: { operations: A }\nresponse: { body: { json: '{ data }' } }", "invalid-json contracts/a.yaml:2:30"),
    (
      "graphQL: { operations: A }\nresponse: { body: { text: '{\"data\": null}' } }",
      "malformed-response contracts/a.yaml:2:37"
    ),
    (
      "graphQL: { operations: A }\nresponse: { body: { json: { data: { count: 1, count: 2 } } } }",
      "duplicate-key contracts/a.yaml:2:47"
    ),
  ])
  func aBrokenFileFailsAloneAtTheTruePlace(text: String, place: String) throws {
    let project = try Sandbox(contracts: text, ["contracts/b.yaml": good])
    let run = try project.verify()
    #expect(run.status == 1 && run.names(withStatus: "passed") == ["Count"])
    #expect(run.places == [place])
    #expect(try project.hasWellFormedJUnit())
  }

  @Test(arguments: [
    ("type Query {", "a: 1", "syntax-error"), ("type Query { a: B }", "a: 1", "unknown-type"),
    ("type A { a: Int }", "a: 1", "missing-query-root"),
    ("type Query { a: Int }", "# nothing", "nothing-to-check"),
  ])
  func aRunThatCannotStartExitsTwoAndReplacesTheReport(schema: String, contracts: String, code: String) throws {
    let project = try Sandbox(contracts: contracts, ["schema.graphql": schema, "reports/junit.xml": "<testsuites/>"])
    #expect(try project.run("verify").status == 2 && project.hasWellFormedJUnit())
    #expect(try project.read("reports/junit.xml").contains("<error type=\"\(code)\""))
  }

  @Test(arguments: [
    ("graphQL: { operations: Hero }", "operation", []),
    ("graphQL: { operations: Hiro }", "nothing", ["unknown-operation"]),
    ("graphQL: { operations: [Count, Hero] }", "operation", []),
    ("graphQL: { query: '{ hero { id } }' }", "operation", []),
    ("graphQL: { query: '{ hero { friends } }' }", "selector", ["unmatched-selector", "missing-field"]),
    ("graphQL: { query: 'query New { hero { id } }' }", "selector", []), ("http: { api: get /a/:id }", "nothing", []),
    ("graphQL: { operations: Hero, variables: { ep: JEDI } }", "operation", ["unknown-variable"]),
    ("graphQL: { operations: Hero, variables: { e: SITH } }", "operation", ["invalid-variable"]),
    ("graphQL: { query: '{ hero(episode: JEDI) }', headers: { X-A: 1 }, method: Get }", "operation", []),
  ])
  func aBodyIsCheckedAgainstTheBestThatIsKnown(selector: String, level: String, codes: [String]) throws {
    let run = try Sandbox(
      contracts: selector + "\nresponse: { body: { json: { data: { hero: { id: '1', name: R2 } } } } }",
      operations: "query Count { count } query Hero($e: Episode) { hero(episode: $e) { id name } }"
    ).verify()
    #expect(run.cases[0].text("checkedAgainst") == level && run.codes == codes)
  }

  @Test func aBodyMustFitEveryOperationThatNoEarlierContractTakes() throws {
    let general = "- graphQL: { query: '{ count }' }\n  response: { body: { json: { data: { count: 1 } } } }\n"
    let specific = Fixture.contract("Both", "{ data: { count: 1, now: 1 } }")
    let operations = "query Count { count } query Both { count now }"
    #expect(try Sandbox(contracts: specific + general, operations: operations).verify().codes == [])
    #expect(
      try Sandbox(contracts: general + specific, operations: operations).verify().codes == [
        "missing-field", "unreachable-contract",
      ])
  }

  @Test(arguments: [
    ("graphQL: { operations: A }", "graphQL: { operations: A, variables: { a: 1 } }", true),
    ("graphQL: { operations: A }, times: 1", "graphQL: { operations: A }", false),
    ("graphQL: { operations: A, variables: { a: 1 } }", "graphQL: { operations: A }", false),
    ("graphQL: { operations: A }", "graphQL: { operations: A }, scenario: s", false),
    ("graphQL: { operations: A, method: post }", "graphQL: { operations: A }", false),
    ("graphQL: { query: '{ hero }' }", "graphQL: { query: '{ hero { id } }' }", true),
    ("graphQL: { query: '{ human(id: 1) }' }", "graphQL: { query: '{ human(id: $id) }' }", false),
    ("http: { api: get /a/:id }", "http: { api: get /a/1 }", true),
    ("http: { api: get /a/1 }", "http: { api: get /a/:id }", false),
  ])
  func onlyAContractThatCanNeverAnswerIsUnreachable(first: String, second: String, isUnreachable: Bool) throws {
    let run = try Sandbox(
      contracts: "- { \(first), response: { status: 500 } }\n- { \(second), response: { status: 404 } }"
    ).verify()
    #expect(run.status == 0 && run.codes == (isUnreachable ? ["unreachable-contract"] : []))
  }

  @Test func everyKindOfReplyLoadsAndReplays() throws {
    let contracts = """
      x-data: &data { data: { count: 1 } }
      graphQL: { operations: Count, headers: ~ }
      response: { headers: { X-Id: 7 }, delay: 600, body: { yaml: *data } }
      ---
      - more/included.yaml
      - { scenario: a, graphQL: { operations: Count }, response: { body: { file: more/body.yaml } } }
      - { scenario: b, graphQL: { operations: Count }, response: { body: { template: count, templateData: { n: 2 } } } }
      - { scenario: c, graphQL: { operations: Count }, response: { body: { json: { data: { count: "{{variables.n}}" } } } } }
      - { scenario: d, graphQL: { operations: Count }, response: { status: 502, body: { text: Bad gateway } } }
      - { scenario: e, graphQL: { operations: Count }, response: { error: timedOut } }
      - { scenario: f, graphQL: { operations: Count }, response: { status: 401, headers: { WWW-Authenticate: Basic } } }
      - { http: { api: "get /é/:id?a=b+c" }, response: { status: 301, url: "http://127.0.0.1/new" } }
      - { name: broken, scenario: g, unchecked: tests a crash, graphQL: { operations: Count }, response: { body: { json: "{" } } }
      - { name: script, http: { api: post /login }, javascriptFile: login.js }
      - { name: sections, http: { api: get /list }, response: { body: { text: "{{#items}}a{{/items}}" } } }
      """
    let files = [
      "contracts/more/included.yaml": Fixture.contract("Now", "{ data: { now: 1 } }"),
      "contracts/more/body.yaml": "data: { count: 1 }",
      "contracts/templates/count.json": #"{"data":{"count":"{{n}}"}}"#,
    ]
    let run = try Sandbox(contracts: contracts, files).verify()
    #expect(run.codes == ["unsupported-feature"])
    #expect(run.failed == ["script"])
    #expect(run.names(withStatus: "skipped") == ["broken"])
    #expect(run.names(withStatus: "passed").prefix(3) == ["Count", "Now", "Count #2"] && run.cases.count == 12)
  }

  @Test func aContractThatCannotAnswerItsOwnRequestFailsItsReplay() throws {
    let text =
      "graphQL: { query: '{ count }', headers: { Content-Type: application/graphql } }\nresponse: { status: 500 }"
    #expect(try Sandbox(contracts: text).verify().codes == ["replay-failed"])
  }

  @Test func fragmentsAreSharedImportedAndDisambiguated() throws {
    let files = [
      "contracts/a/q.graphql": "#import \"../../lib/f.graphql\"\nquery A { ...Near ...Far }",
      "lib/f.graphql": "fragment Far on Query { now }",
      "contracts/a/f.gql": "fragment Near on Query { count }",
      "contracts/b/f.gql": "fragment Near on Query { grid } query B { ...Near }",
    ]
    #expect(try Sandbox(contracts: Fixture.contract("A", "{ data: { count: 1, now: 1 } }"), files).verify().codes == [])
  }

  @Test func theConfigurationSetsRulesScalarsDirectivesAndSubstitutions() throws {
    let configuration = """
      scalars: { Time: { pattern: "^t[0-9]+$" } }
      rules: { deprecated: error, unselected-field: off }
      directives: [live]
      substitutions: { "#NOW#": { file: now.txt }, "#ONE#": "1" }
      """
    let files = [
      ".contracts.yml": configuration, "b/a.json": "{\"data\": {\"now\": #NOW#, \"count\": #ONE#, \"old\": 1}}",
      "b/now.txt": "\n  \"later\"",
    ]
    let run = try Sandbox(
      contracts: "graphQL: { operations: A }\nresponse: { body: { file: b/a.json } }",
      operations: "query A @live { now old }", files
    ).verify()
    #expect(
      run.places == ["wrong-type b/now.txt:2:3", "wrong-type b/a.json:1:48", "deprecated contracts/app.graphql:1:21"])
    #expect(run.failed == ["A", "A"])
  }

  @Test(arguments: [
    "rule: {}", "rules: { null-valu: off }", "rules: { syntax-error: off }", "scalars: { Time: when }", "client: other",
    "scalars: { Time: { pattern: '(' } }",
  ])
  func aBadConfigurationStopsTheRun(text: String) throws {
    let run = try Sandbox(contracts: good, [".contracts.yml": text]).verify()
    #expect(run.status == 2 && run.findings.map { $0.text("file") } == [".contracts.yml"])
  }

  @Test func shardsAreDisjointBalancedAndWholeAtAnyCoreCount() throws {
    let names = (0..<23).map { "Q\($0)" }
    let files = [
      "contracts/b.yaml": names.prefix(3).map { Fixture.contract($0, "{ data: { now: 1 } }", name: "b" + $0) }.joined(),
      "contracts/c.yaml": "[",
    ]
    let project = try Sandbox(
      contracts: names.map { Fixture.contract($0, "{ data: { now: 1 } }") }.joined(),
      operations: names.map { "query \($0) { now }\n" }.joined(), files)
    let parts = try (1...4).map { try project.verify("--shard", "\($0)/4").cases.map(\.json) }
    #expect(try parts.flatMap { $0 }.sorted() == project.verify().cases.map(\.json).sorted())
    #expect(Set(parts.map(\.count)) == [12, 13])
    #expect(try project.verify("--jobs", "1").output == project.verify("--jobs", "8").output)
    #expect(try project.verify("--filter", "bq1").cases.count == 1 && project.verify("--filter", "zzz").status == 2)
  }

  @Test func aBaselineExcusesOnlyWhatItRecordedWhereverItMoves() throws {
    let bad = Fixture.contract("Count", "{ data: { count: null } }")
    let project = try Sandbox(contracts: bad)
    #expect(try project.verify("--write-baseline", "known.json").status == 0)
    try project.write("# moved\n\n" + bad, to: "contracts/a.yaml")
    #expect(try project.verify("--baseline", "known.json").status == 0)
    try project.write(bad + Fixture.contract("Other", "{ data: { count: null } }"), to: "contracts/a.yaml")
    #expect(try project.verify("--baseline", "known.json").failed == ["Other"])
    try project.replace("\"version\": 1", with: "\"version\": 2", in: "known.json")
    #expect(try project.verify("--baseline", "known.json").codes == ["unsupported-version"])
  }
}
