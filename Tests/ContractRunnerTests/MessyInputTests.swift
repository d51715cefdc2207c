import CommandSupport
import ContractBase
import Foundation
import TestSupport
import Testing

/// Files as people save them, and schemas that users don't own.
struct MessyInputTests {
  private static let files = [
    "schema.graphql": Fixture.sdl, ".contracts.yml": "client: plain\n",
    "contracts/app.graphql": "# é\nquery A {\n  count\n  old\n}\n",
    "contracts/a.yaml": "# é\ngraphQL:\n  operations: A\nresponse:\n  body:\n    file: b.json\n",
    "contracts/b.json": "{\n\t\"data\": {\n\t\t\"old\": \"é\", \"count\": null\n\t}\n}\n",
  ]

  @Test(arguments: ["as it is", "BOM", "CRLF", "CR", "UTF-16 LE", "UTF-16 BE", "no final new line"])
  func howAFileIsSavedChangesNothing(way: String) throws {
    let project = try Sandbox()
    for (path, text) in Self.files {
      let lineEnd = ["CRLF": "\r\n", "CR": "\r"][way] ?? "\n"
      let encoding: String.Encoding = ["UTF-16 LE": .utf16LittleEndian, "UTF-16 BE": .utf16BigEndian][way] ?? .utf8
      let mark = way == "BOM" || encoding != .utf8 ? "\u{FEFF}" : ""
      let saved = (way == "no final new line" ? text.trimmed : text).replacingOccurrences(of: "\n", with: lineEnd)
      try project.write(Array(#require((mark + saved).data(using: encoding))), to: path)
    }
    #expect(
      try project.verify().places == ["null-value contracts/b.json:3:24", "deprecated contracts/app.graphql:4:3"])
  }

  @Test func utf16WithNoMarkIsNamedAsTheCause() throws {
    let project = try Sandbox(contracts: "")
    try project.write("query A { count }".utf8.flatMap { [$0, 0] }, to: "contracts/app.graphql")
    #expect(try project.verify().codes == ["invalid-encoding"])
  }

  @Test func oddNamesEmptyFilesLinksAndLocalesChangeNothing() throws {
    let project = try Sandbox([
      "SCHEMA.GraphQL": Fixture.sdl, "contracts/é à/B.YML": Fixture.contract("A", "{ data: { count: 1 } }"),
      "contracts/é à/Q.GQL": "query A { count }",
      "contracts/empty.yaml": "", "contracts/notes.yaml": "# later\n---\n", "contracts/notes.graphql": "# later",
      "other.yaml": "not: a contract",
    ])
    for (link, target) in [("contracts/é à/up", ".."), ("contracts/root", ".."), ("contracts/self.yaml", "self.yaml")] {
      try FileManager.default.createSymbolicLink(atPath: project.url(link).path, withDestinationPath: target)
    }
    for locale in ["C", "tr_TR.UTF-8", "de_DE.ISO-8859-1"] {
      let run = try project.run("verify", "--format", "json", environment: ["LC_ALL": locale])
      #expect(run.status == 0 && run.cases.map { $0.text("file") } == ["contracts/é à/B.YML", "contracts/é à/Q.GQL"])
    }
  }

  @Test(arguments: [
    ("schema.graphql", "<!DOCTYPE html>\n<title>Sign in</title>", "HTML page"),
    ("schema.graphql", "version https://git-lfs.github.com/spec/v1\noid sha256:1", "Git LFS"),
    ("schema.graphql", #"{"errors":[{"message":"Introspection is off"}]}"#, "Introspection is off"),
    ("schema.graphql", "", "no types"),
    ("schema.graphql", "type Query {\n<<<<<<< HEAD\n  a: Int\n=======\n>>>>>>> b\n}", "merge-conflict"),
    ("schema.graphql", "extend type User @key(fields: \"id\") { id: ID! @external, posts: [Post] }", "composed schema"),
    ("contracts/b.json", "version https://git-lfs.github.com/spec/v1", "Git LFS"),
    ("contracts/b.json", "{\n<<<<<<< HEAD\n}", "merge-conflict"),
    ("contracts/a.yaml", "version https://git-lfs.github.com/spec/v1\nsize 1", "Git LFS"),
    ("contracts/app.graphql", "<<<<<<< HEAD\nquery A { count }", "merge-conflict"),
  ])
  func aFileThatIsSomethingElseSaysWhat(path: String, text: String, cause: String) throws {
    let run = try Sandbox(Self.files.merging([path: text]) { $1 }).run("verify")
    #expect(run.status == (path == "schema.graphql" ? 2 : 1) && run.text.contains(cause))
  }

  @Test func aLinkThatLeadsNowhereFailsAlone() throws {
    let project = try Sandbox(contracts: Fixture.contract("A", "{ data: { count: 1 } }"))
    try FileManager.default.createSymbolicLink(
      atPath: project.url("contracts/b.yaml").path, withDestinationPath: "gone")
    let run = try project.verify()
    #expect(run.failed == ["contracts/b.yaml"] && run.names(withStatus: "passed") == ["A"])
  }

  @Test func aLegacyEncodingIsNamedAtItsByte() throws {
    let project = try Sandbox(Self.files)
    try project.write(Array("{\"a\": \"caf".utf8) + [0xE9, 0x22, 0x7D], to: "contracts/b.json")
    #expect(try project.verify().places.first == "invalid-encoding contracts/b.json:1:11")
  }

  @Test(arguments: ["schema", "schema/**/*.g*"])
  func aSchemaThatBendsTheRulesIsUsedAndCounted(source: String) throws {
    let project = try Sandbox([
      "schema/a.graphqls":
        "scalar String directive @skip(if: Boolean!) on FIELD extend type Query @aws_iam { a(e: E = \"A\"): AWSDateTime }",
      "schema/more/b.gql": "enum E { A } extend type Query { b: Int, b: Int }", "contracts/q.graphql": "{ a b }",
    ])
    let run = try project.run("verify", "--schema", source)
    #expect(run.status == 0 && run.output.contains("in 6 places"))
    #expect(try project.run("schema", source, "--check").status == 1)
  }
}
