import CommandSupport
import Foundation
import TestSupport
import Testing

/// Input whose cost could explode. These assert results; `Benchmarks/limits.py` times the same kinds.
struct LargeInputTests {
  private static let schema = "type Query { a: Query, b: Query, n: Int, list: [Int!], any: Any } scalar Any"

  private func run(_ operations: String, _ data: String, schema: String = schema, selector: String = "operations: Q")
    throws -> Sandbox.Run
  {
    let project = try Sandbox([
      "schema.graphql": schema, "contracts/q.graphql": operations, "contracts/b.json": "{\"data\":\(data)}",
      "contracts/a.yaml": "graphQL: { \(selector) }\nresponse: { body: { file: b.json } }",
    ])
    let run = try project.verify()
    #expect(try project.hasWellFormedJUnit())
    return run
  }

  private func chain(_ count: Int, _ body: (String) -> String) -> String {
    "query Q { ...F0 }\n" + (0..<count).map { "fragment F\($0) on Query { \(body("...F\($0 + 1)")) }\n" }.joined()
      + "fragment F\(count) on Query { n }"
  }

  @Test func fragmentsThatDoubleAtEachLevel() throws {
    #expect(try run(chain(60) { "\($0) \($0)" }, #"{"n":1}"#).status == 0)
    let nested = chain(60) { "a { \($0) } b { \($0) } a { \($0) }" }
    #expect(try run(nested, #"{"a":{"a":null,"b":null},"b":null}"#, selector: "query: '{ ...F0 }'").status == 0)
  }

  @Test func aChainOfFiftyThousandFragments() throws {
    #expect(try run(chain(50_000) { $0 }, #"{"n":"1"}"#).codes == ["wrong-type"])
    #expect(try run(chain(50_000) { "a { \($0) }" }, #"{"a":null}"#).status == 0)
  }

  @Test func twentyThousandRepeatsOfOneField() throws {
    #expect(try run("query Q { \(String(repeating: "a { n } ", count: 20_000)) }", #"{"a":{"n":1}}"#).status == 0)
  }

  @Test func aWideUnionNestedWithNoTypename() throws {
    let members = (0..<200).map { "T\($0)" }
    let schema =
      "type Query { next: U } union U = \(members.joined(separator: " | "))\n"
      + members.map { "type \($0) { next: U, n: Int }\n" }.joined()
    let levels = (0..<8).map { level in
      "fragment L\(level) on U { \(members.map { "... on \($0) { \(level == 7 ? "n" : "next { ...L\(level + 1) }") }" }.joined(separator: " ")) }\n"
    }
    let data = (0..<8).reduce(#"{"n":"bad"}"#) { inner, _ in "{\"next\":\(inner)}" }
    #expect(try run("query Q { next { ...L0 } }\n" + levels.joined(), data, schema: schema).codes == ["wrong-type"])
  }

  @Test(arguments: [("1", 0), ("null", 100_000)])
  func aListOfAHundredThousand(item: String, faults: Int) throws {
    #expect(
      try run("query Q { list }", "{\"list\":[\(Array(repeating: item, count: 100_000).joined(separator: ","))]}").codes
        .count == faults)
  }

  @Test(arguments: [(126, []), (127, ["limit-exceeded"]), (100_000, ["limit-exceeded"])])
  func nestingIsLimitedInJSONAndYAML(depth: Int, codes: [String]) throws {
    let data = "{\"any\":" + String(repeating: "[", count: depth) + String(repeating: "]", count: depth) + "}"
    #expect(try run("query Q { any }", data).codes == codes)
    #expect(
      try Sandbox(["schema.graphql": Self.schema, "contracts/a.yaml": Fixture.contract("Q", "{ data: \(data) }")])
        .verify().codes == codes)
  }

  @Test func aliasesThatMultiplyAreRefused() throws {
    let anchors = (1...30).map { "x-\($0): &a\($0) [*a\($0 - 1), *a\($0 - 1), *a\($0 - 1)]\n" }.joined()
    #expect(try Sandbox(contracts: "x-0: &a0 a\n" + anchors).verify().codes == ["limit-exceeded"])
  }

  @Test func includesThatMultiplyAreRefused() throws {
    let files = Dictionary(
      uniqueKeysWithValues: (0..<25).map { ("parts/\($0).yaml", $0 == 24 ? "" : "[\($0 + 1).yaml, \($0 + 1).yaml]") })
    #expect(try Sandbox(contracts: "- ../parts/0.yaml", files).verify().codes == ["limit-exceeded"])
  }

  @Test(arguments: [[0, 1, 2, 3, 4, 5], [5, 4, 3, 2, 1, 0]])
  func includesThatRepeatWithinTheLimitAllCount(names: [Int]) throws {
    let chain = zip(names, names.dropFirst()).map { ("contracts/\($0).yaml", "[\($1).yaml, \($1).yaml]") }
    var files = Dictionary(uniqueKeysWithValues: chain)
    files["contracts/\(names[5]).yaml"] = "{ http: { api: get /a }, times: 1, response: { status: 200 } }"
    let run = try Sandbox(contracts: "", files).verify()
    #expect(run.names(withStatus: "passed").count == 32)
    #expect(run.codes == [])
  }

  @Test func aLongSequenceIsReplayedStepByStep() throws {
    let steps = (0..<3000).map {
      "- { graphQL: { operations: Q }, times: 1, response: { body: { json: { data: { count: \($0) } } } } }\n"
    }
    let run = try Sandbox(contracts: steps.joined(), operations: "query Q { count }").verify()
    #expect(run.names(withStatus: "passed").count == 3001)
    #expect(run.codes == [])
  }

  @Test func aFragmentNameInManyFoldersMeansTheNearest() throws {
    var files: [String: String] = [:]
    for folder in 0..<100 {
      files["contracts/\(folder)/f.graphql"] = "fragment F on Query { n\(folder): count }"
      files["contracts/\(folder)/deep/q.graphql"] = "query Q\(folder) { ...F }"
    }
    let contracts = (0..<100).map { Fixture.contract("Q\($0)", "{ data: { n\($0 == 70 ? 7 : $0): 1 } }") }
    #expect(try Sandbox(contracts: contracts.joined(), files).verify().failed == ["Q70"])
  }

  @Test func eachMemberOfAWideUnionKeepsItsOwnFields() throws {
    let members = 0..<300
    let schema =
      "type Query { u: [U!]! } union U = \(members.map { "T\($0)" }.joined(separator: " | "))"
      + members.map { " type T\($0) { id: ID!, f\($0): Int! }" }.joined()
    let operation = "query Q { u { \(members.map { "... on T\($0) { id f\($0) }" }.joined(separator: " ")) } }"
    let items = members.map { "{\"id\":\"1\",\"f\($0)\":\($0 == 250 ? "null" : "1")}" }
    let run = try run(operation, "{\"u\":[\(items.joined(separator: ","))]}", schema: schema)
    #expect(run.findings.map { $0["path"]?.json } == [#"["data","u",250,"f250"]"#])
  }

  @Test func anAnonymousSelectorFindsItsOperationByItsArguments() throws {
    let operations = (0..<200).map { "query Q\($0) { human(id: \($0)) { id \($0 == 150 ? "name" : "") } }\n" }
    let contracts = (0..<200).map {
      "- { name: C\($0), graphQL: { query: '{ human(id: \($0)) { id } }' }, "
        + "response: { body: { json: { data: { human: { id: a } } } } } }\n"
    }
    #expect(try Sandbox(contracts: contracts.joined(), operations: operations.joined()).verify().failed == ["C150"])
  }

  @Test(arguments: [
    ("{ id: 1 }", #"{ id: "1" }"#), ("{ id: -0 }", #"{ id: "-0" }"#), ("{ id: 1 }", "{ id: $id }"),
    ("{ id: 1 }", "$near"), ("{ ids: [1] }", "{ ids: 1 }"), ("{ ids: 1 }", "{ ids: [$id] }"),
    ("{ near: { id: 1 } }", "{ near: $near }"), ("{ id: $id }", "{ id: 1 }"),
  ])
  func amongManyOperationsASelectorFindsEachThatItMatches(selected: String, sent: String) throws {
    let schema = "type Query { a(near: Near): Int, b: Int } input Near { id: ID, ids: [ID], near: Near }"
    func operation(_ name: String, _ argument: String, _ more: String = "") -> String {
      let variables = argument.contains("$id") ? "($id: ID)" : argument.contains("$near") ? "($near: Near)" : ""
      return "query \(name)\(variables) { a(near: \(argument)) \(more) }\n"
    }
    let fillers = (0..<20).map { operation("Q\($0)", "{ id: 7\($0) }") }
    let operations = [operation("Same", selected), operation("Wider", sent, "b")] + fillers
    let contract =
      "{ graphQL: { query: '{ a(near: \(selected)) }' }, response: { body: { json: { data: { a: 1 } } } } }"
    let run = try Sandbox(contracts: contract, operations: operations.joined(), ["schema.graphql": schema]).verify()
    #expect(run.codes == ["missing-field"])
  }

  @Test func amongManyPagesOfOnePathEachHasItsOwnStubAndARepeatIsHidden() throws {
    let pages = (Array(0..<100) + [60]).map { "- { http: { api: 'get /a?page=\($0)' }, response: { status: 200 } }\n" }
    #expect(try Sandbox(contracts: pages.joined()).verify().codes == ["unreachable-contract"])
  }

  @Test func everyUnknownOperationGetsItsSuggestionHoweverManyCameBefore() throws {
    let operations = (0..<2000).map { "query Q\($0) { count }\n" } + ["query GetProfile { count }"]
    let contracts = ((0..<600).map { "Unheard\($0)Of" } + ["GetProfil"]).map { Fixture.contract($0, "{ data: {} }") }
    let run = try Sandbox(contracts: contracts.joined(), operations: operations.joined()).verify()
    #expect(run.output.contains("GetProfil; did you mean GetProfile?"))
  }

  @Test func theOutputIsTheSameOnAnyNumberOfThreads() throws {
    let files = (0..<60).map { file in
      let contracts = (0..<5).map {
        Fixture.contract("Q\(file)_\($0)", "{ data: { count: \($0 == file ? "null" : "1") } }")
      }
      return ("contracts/\(file).yaml", contracts.joined() + (file % 7 == 1 ? "- \(file + 1).yaml" : ""))
    }
    let project = try Sandbox(contracts: "", Dictionary(uniqueKeysWithValues: files))
    let alone = try project.verify("--jobs", "1")
    #expect(alone.cases.count == 300)
    #expect(alone.failed.count == 5)
    #expect(try project.verify("--jobs", "8").output == alone.output)
  }

  @Test func aFileOverTheLimitAndAPipeAreRefusedUnread() throws {
    let project = try Sandbox(contracts: "- big.txt\n- pipe", ["contracts/big.txt": ""])
    try #require(
      truncate(project.url("contracts/big.txt").path, 65 << 20) == 0
        && mkfifo(project.url("contracts/pipe").path, 0o600) == 0)
    let run = try project.verify()
    #expect(run.codes == ["limit-exceeded", "unreadable-file"] && run.output.contains("64 MB"))
  }
}
