import CommandSupport
import ContractFiles
import TestSupport
import Testing

struct FixTests {
  private static let operations = "query A { count now } query B { count } query H { hero { __typename id appearsIn } }"

  @Test(arguments: [
    (
      "A", "json:\n      data: # note\n        now: 1 # keep\n",
      "json:\n      data: # note\n        count: 1\n        now: 1 # keep\n"
    ),
    (
      "B", "json:\n      data:\n        junk: # why\n          - 1\n        count: '7' # keep\n",
      "json:\n      data:\n        count: 7 # keep\n"
    ),
    ("B", "json:\n      data:\n        count:\n", "json:\n      data:\n        count: 1\n"),
    ("A", "json: { data: { cuont: 2, now: 1, junk: [1] } }\n", "json: { data: { count: 2, now: 1 } }\n"),
    ("A", "json: { data: {} }\n", "json: { data: {count: 1, now: null} }\n"),
    (
      "A", "json: |\n      {\"data\": {\n        \"now\": 1,\n      }}\n",
      "json: |\n      {\"data\": {\n        \"count\": 1,\n        \"now\": 1\n      }}\n"
    ),
    ("A", #"json: "{\"data\": {\"now\": 1, \"junk\": \"a\"}}""#, #"json: "{\"data\": {\"count\": 1, \"now\": 1}}""#),
    (
      "H", "json: { data: { hero: { __typename: Robot, id: 5, appearsIn: jedi } } }\n",
      "json: { data: { hero: { __typename: Droid, id: \"5\", appearsIn: [JEDI] } } }\n"
    ),
  ])
  func onlyTheFaultySpansChange(operation: String, before: String, after: String) throws {
    let head = "graphQL: { operations: \(operation) }\nresponse:\n  body:\n    "
    let project = try Sandbox(contracts: head + before, operations: Self.operations)
    #expect(try project.run("fix", "--guess").status == 0)
    #expect(try project.read("contracts/a.yaml") == head + after)
  }

  @Test func aFileKeepsItsEncodingLineEndsAndMarkers() throws {
    let files = [".contracts.yml": "substitutions: { '#NOW#': '1' }"]
    let project = try Sandbox(
      contracts: "graphQL: { operations: A }\nresponse: { body: { file: b.json } }", operations: Self.operations, files)
    func encoded(_ text: String) -> [UInt8] { [0xFF, 0xFE] + text.utf16.flatMap { [UInt8($0), 0] } }
    try project.write(
      encoded("{\"data\": {\r\n\t\"junk\": [1],\r\n\t\"now\": #NOW#,\r\n}}"),
      to: "contracts/b.json")
    let run = try project.run("fix", "--guess")
    #expect(
      try Files.read(project.url("contracts/b.json").path)
        == encoded("{\"data\": {\r\n\t\"count\": 1,\r\n\t\"now\": #NOW#\r\n}}"))
    #expect(
      run.output.contains("dropped data.junk, which was [1]")
        && run.output.contains("added data.count, with the invented value 1"))
  }

  @Test(arguments: [
    "- { graphQL: { operations: Alias }, response: { body: { file: b.json } } }",
    "- { graphQL: { operations: A }, unchecked: on purpose, response: { body: { file: b.json } } }",
  ])
  func aBodyThatContractsDisagreeOnIsLeftAlone(other: String) throws {
    let body = #"{"data":{"count":1,"extra":2}}"#
    let project = try Sandbox(
      contracts: "- { graphQL: { operations: B }, response: { body: { file: b.json } } }\n" + other,
      operations: Self.operations + " query Alias { count extra: now }", ["contracts/b.json": body])
    let run = try project.run("fix", "--guess")
    #expect(
      try run.status == 1 && run.errors.contains("shared with a contract") && project.read("contracts/b.json") == body)
  }

  @Test(arguments: [
    #"json: { data: { hero: { __typename: "[type]", id: "1", a: 1, b: 2, c: 3, d: 4 } } }"#,
    #"json: { data: { hero: { __typename: Droid, id: "1", appearsIn: "in {{a}}" } } }, templateData: { a: 1 }"#,
    #"json: '{"data":{"hero":"{{a}}"}}', templateData: { a: { junk: 1 } }"#,
  ])
  func whatCannotBeMendedWithoutLossIsLeft(body: String) throws {
    let text = "graphQL: { operations: H }\nresponse: { body: { \(body) } }"
    let project = try Sandbox(contracts: text, operations: Self.operations)
    #expect(try project.run("fix", "--guess").status == 1 && project.read("contracts/a.yaml") == text)
  }

  @Test func aDryRunPrintsADiffThatApplies() throws {
    let text = (0..<300).map {
      "- scenario: s\($0)\n  graphQL: { operations: B }\n  response: { body: { json: { data: { count: \($0 % 7 == 5 ? "'1'" : "1") } } } }"
    }.joined(separator: "\n")
    let project = try Sandbox(contracts: text, operations: Self.operations)
    try project.write(project.run("fix", "--dry-run").output, to: "a.patch")
    #expect(try project.read("contracts/a.yaml") == text && project.run(["git", "apply", "a.patch"]).status == 0)
    #expect(try project.read("contracts/a.yaml") == text.replacingOccurrences(of: "'1'", with: "1"))
  }
}
