import CommandSupport
import ContractBase
import TestSupport
import Testing

struct ReportTests {
  @Test func aFindingReadsAsACompilersDoes() throws {
    let project = try Sandbox(
      contracts: Fixture.contract("A", "{ data: { count: null } }") + Fixture.contract("B", "{ data: { count: null } }")
    )
    let expected = """
      contracts/a.yaml:2:46: error: data.count is null, but Query.count is Int! [null-value]
          2 |   response: { body: { json: { data: { count: null } } } }
            |                                              ^^^^
      schema.graphql:6:3: note: Query.count is declared here
      contracts/a.yaml:1:3: note: in the contract "A"; also in "B"
        and 1 more in 1 file
      """
    #expect(try project.run("verify").output.hasPrefix(expected))
    #expect(try project.run("verify", "--verbose").output.contains("contracts/a.yaml:4:46: error"))
    #expect(
      try project.run("verify", "--format", "github").output.hasPrefix(
        "::error title=null-value in A and B,file=contracts/a.yaml,line=2,col=46::data.count is null"))
    #expect(try project.run("verify", "--format", "github").output.contains("1 file:%0Acontracts/a.yaml:4:46\n"))
    #expect(try project.verify().findings[0]["path"]?.json == #"["data","count"]"#)
  }

  @Test func usersTextStaysTextInEveryReport() throws {
    let name = #""\e[31m\0\x9b\uFFFE\u202E]]><script>&\n::error::a,b 100%""#
    let project = try Sandbox(
      contracts: Fixture.contract("A", "{ data: { \(name): 1 } }", name: name),
      ["contracts/\u{1B}[2J.yaml": "a: \u{1B}[2J"])
    let outputs = try ["text", "json", "github"].map {
      try project.run("verify", "--verbose", "--format", $0, "--html", "a.html").output
    }
    let (junit, html) = try (project.read("reports/junit.xml"), project.read("a.html"))
    for text in outputs + [junit, html] {
      #expect(!text.unicodeScalars.contains { $0.value < 0x20 && $0 != "\n" || $0.value == 0x9B })
      #expect(!text.contains("\n::error::"))
    }
    #expect(try project.hasWellFormedJUnit() && html.components(separatedBy: "<script>").count == 2)
    #expect(outputs[2].contains("%0A%3A%3Aerror%3A%3Aa%2Cb 100%25"))
    #expect(try project.verify().failed.last == "\u{1B}[31m\0\u{9B}\u{FFFE}\u{202E}]]><script>&\n::error::a,b 100%")
  }

  @Test func aLongPageHoldsItsLaterRowsAsText() throws {
    let contracts = (0..<1000).map { Fixture.contract("A\($0)", "{ data: { count: 1 } }", name: "'</script>\($0)'") }
    let project = try Sandbox(contracts: contracts.joined())
    try project.run("verify", "--html", "a.html")
    let later = try #require(project.read("a.html").components(separatedBy: "<script type=\"text/plain\">").last)
    let rows = later.components(separatedBy: "</script>")[0].split(separator: "\n")
    #expect(rows.count > 500)
    #expect(rows.last?.contains("&#60;/script&#62;999") == true)
  }

  @Test func aMarkdownSummaryKeepsUsersTextInItsCodeBlock() throws {
    let project = try Sandbox(contracts: Fixture.contract("A", "{ data: { count: null } }", name: "'```` <b>'"))
    for _ in 0..<2 { #expect(try project.run("verify", "--markdown", "a.md").status == 1) }
    let parts = try project.read("a.md").components(separatedBy: "\n`````")
    #expect(parts.first == "### contracts: failed\n\n**0 passed, 1 failed, 0 skipped, 0 warnings**\n")
    #expect(parts.dropFirst().map { $0.contains("```` <b>") } == [true, false])
  }

  @Test func aMarkdownSummaryOfAPassGivesWayToOneOfARunThatCannotStart() throws {
    let project = try Sandbox(contracts: Fixture.contract("A", "{ data: { count: 1 } }"))
    try project.run("verify", "--markdown", "a.md")
    #expect(try project.read("a.md").hasPrefix("### contracts: passed\n"))
    try project.run("verify", "--markdown", "a.md", "--schema", "none.graphql")
    #expect(try project.read("a.md").hasPrefix("### contracts: could not run\n\n```text\n"))
  }

  @Test func aMarkdownSummarySparesAPageThatSomeoneWrote() throws {
    let project = try Sandbox(contracts: Fixture.contract("A", "{ data: { count: 1 } }"), ["README.md": "# App"])
    #expect(try project.run("verify", "--markdown", "README.md").status == 2)
    #expect(try project.read("README.md") == "# App")
  }

  @Test func aMarkdownSummaryFitsGitHubsLimit() throws {
    let reason = String(repeating: "why ", count: 300_000)
    let project = try Sandbox(
      contracts: "{ graphQL: { operations: A }, unchecked: \(reason), response: { status: 200 } }")
    try project.run("verify", "--markdown", "a.md")
    #expect(try project.read("a.md").utf8.count < 1 << 20)
  }

  @Test func junitHasOneFailureACaseAndNoRepeatedName() throws {
    let project = try Sandbox(
      contracts: Fixture.contract("A", "{ data: {} }"), ["contracts/a.graphql": "query A { count now }"])
    try project.run("verify", "--junit", "out/a.xml")
    let xml = try project.read("out/a.xml")
    #expect(
      xml.components(separatedBy: "<failure").count == 2 && xml.contains("name=\"A #2\" classname=\"contracts/a\""))
    #expect(try project.run("verify", "--junit", "schema.graphql/a.xml").status == 2)
  }

  private static let junitCommands = ["verify", "verify --schema none.graphql", "diff schema.graphql old.graphql"]

  @Test(.needsSharedMaterial, arguments: junitCommands)
  func junitFitsTheSchemaThatJenkinsEnforces(command: String) throws {
    try expectJUnit(of: command, toFit: ["--schema", SharedMaterial.url("junit/junit-10.xsd").path])
  }

  /// Jenkins refuses any element or attribute that it doesn't know, so a new one needs the test above.
  @Test(arguments: junitCommands)
  func junitHasOnlyWhatJenkinsIsKnownToTake(command: String) throws {
    let grammar = """
      <!ELEMENT testsuites (testsuite*)>
      <!ATTLIST testsuites name CDATA #REQUIRED tests NMTOKEN #REQUIRED failures NMTOKEN #REQUIRED
        errors NMTOKEN #REQUIRED time NMTOKEN #REQUIRED>
      <!ELEMENT testsuite (testcase+)>
      <!ATTLIST testsuite name CDATA #REQUIRED tests NMTOKEN #REQUIRED failures NMTOKEN #REQUIRED
        errors NMTOKEN #REQUIRED skipped NMTOKEN #REQUIRED time NMTOKEN #REQUIRED file CDATA #IMPLIED>
      <!ELEMENT testcase (skipped?, (failure | error | system-out)?)>
      <!ATTLIST testcase name CDATA #REQUIRED classname CDATA #REQUIRED time NMTOKEN #REQUIRED>
      <!ELEMENT skipped EMPTY> <!ATTLIST skipped message CDATA #REQUIRED>
      <!ELEMENT failure (#PCDATA)> <!ATTLIST failure type CDATA #REQUIRED message CDATA #REQUIRED>
      <!ELEMENT error (#PCDATA)> <!ATTLIST error type CDATA #REQUIRED message CDATA #REQUIRED>
      <!ELEMENT system-out (#PCDATA)>
      """
    try expectJUnit(of: command, toFit: ["--dtdvalid", "junit.dtd"], beside: ["junit.dtd": grammar])
  }

  private func expectJUnit(of command: String, toFit validation: [String], beside files: [String: String] = [:]) throws
  {
    let contracts = """
      - { name: passes, graphQL: { operations: A }, response: { body: { json: { data: { count: 1 } } } } }
      - { name: warns, graphQL: { operations: B }, response: { body: { json: { count: 1 } } } }
      - { name: fails, graphQL: { operations: C }, response: { body: { json: { data: { count: null } } } } }
      - { name: skips, graphQL: { operations: D }, unchecked: on purpose, response: { status: 500 } }
      """
    let project = try Sandbox(contracts: contracts, ["contracts/b.yaml": "[", "old.graphql": "type Query { a: Int }"])
    for (path, text) in files { try project.write(text, to: path) }
    try project.run([Sandbox.executable] + command.components(separatedBy: " ") + ["--junit", "a.xml"])
    let run = try project.run(["xmllint", "--noout"] + validation + ["a.xml"])
    #expect(run.status == 0, "\(run.errors)")
  }

  @Test func diffSpeaksEveryFormat() throws {
    let project = try Sandbox([
      "a.graphql": "type Query { a: Int!, b: Int }", "b.graphql": "type Query { a: Int, b: Int, c: Int }",
    ])
    #expect(
      try project.run("diff", "a.graphql", "b.graphql", "--junit", "d.xml").output.contains(
        "1 breaking, 0 dangerous, 1 safe") && project.hasWellFormedJUnit(at: "d.xml"))
    #expect(
      try project.run("diff", "a.graphql", "b.graphql", "--format", "github").output.hasPrefix(
        "::error title=field-changed-kind,file=b.graphql,line=1,col=14::"))
    #expect(
      try project.run("diff", "a.graphql", "a.graphql", "--format", "json").json.json == #"{"version":1,"changes":[]}"#)
  }

  @Test func coverageListsWhatNoStubTries() throws {
    let project = try Sandbox(
      contracts: Fixture.contract("A", "{ data: { search: [{ __typename: Ship, length: null }] } }"),
      operations:
        "query A { search { __typename ... on Ship { length } } } mutation B($r: ReviewInput!) { rate(episode: JEDI, review: $r) { episode } }"
    )
    let operations = try project.run("coverage", "--format", "json").json["operations"]?.items ?? []
    let untried = operations.map {
      ($0["untried"]?.items ?? []).map { "\($0.text("kind")) \($0.text("value"))".trimmed }
    }
    #expect(
      untried == [
        ["error", "empty-list", "type Droid", "type Human"],
        ["data", "error", "null", "enum-value NEWHOPE", "enum-value EMPIRE", "enum-value JEDI"],
      ])
    #expect(
      try project.run("coverage", "--min", "23").status == 0 && project.run("coverage", "--min", "24").status == 1)
  }
}
