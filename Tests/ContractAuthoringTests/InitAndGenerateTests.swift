import CommandSupport
import TestSupport
import Testing

struct InitAndGenerateTests {
  @Test func anEmptyFolderGetsAWorkingExample() throws {
    let project = try Sandbox()
    #expect(try project.run("init").output.contains("Next: contracts verify") && project.verify("--strict").status == 0)
  }

  @Test func anApolloProjectIsAdoptedOnce() throws {
    let hero = #"{"data":{"hero":{"__typename":"Droid","id":"1"}}}"#
    let project = try Sandbox([
      "App/apollo-codegen-config.json":
        #"{"input":{"schemaSearchPaths":["**/*.graphqls"],"operationSearchPaths":["Graph/**/*.graphql"]}}"#,
      "App/Graph/schema.graphqls": Fixture.sdl,
      "App/Graph/q.graphql": "query Hero { hero { id } } query Idol { hero { id } } query Named { hero { id name } }",
      "Pods/other.graphql": "query Hero { nope }", "Pods/hero.json": hero, "Tests/hero.json": hero,
      "Tests/hero 2.json": hero,
      "Tests/a.json": #"{"data":{"hero":{"__typename":"Droid","id":"1","name":"R2"}}}"#,
      "Tests/stray.json": #"{"data":{"nope":1}}"#, "package.json": "{}",
    ])
    let output = try project.run("init", "--write-contracts").output
    #expect(
      output.contains("3 fixtures") && output.contains("Tests/stray.json: line 1: this reply wasn't checked")
        && !output.contains("package.json"))
    #expect(
      try project.read(".contracts.yml")
        == """
        schema: "App/**/*.graphqls"
        operations: "App/Graph/**/*.graphql"
        fixtures: "Tests/**/*.json"
        client: apollo-ios
        baseline: contracts/baseline.json

        """)
    let contracts = try project.read("contracts/fixtures.yaml")
    #expect(
      contracts.hasPrefix("- name: a\n  graphQL:\n    operations: Named")
        && contracts.contains("# A close call: this also fits Idol."), "\(contracts)")
    #expect(try project.run("verify").output.contains("stray.json:1:1: error: this reply wasn't checked"))
    #expect(try !project.run("init").output.contains("Wrote"))
  }

  @Test func aFixtureOutsideTheConfigurationGetsAContractOnlyWhenAsked() throws {
    let project = try Sandbox([
      ".contracts.yml": "schema: schema.graphql\noperations: app.graphql", "schema.graphql": Fixture.sdl,
      "app.graphql": "query Count { count }", "Tests/count.json": #"{"data":{"count":1}}"#,
    ])
    #expect(try project.run("init").output.contains("Outside `fixtures`, and so not checked"))
    #expect(throws: (any Error).self) { try project.read("contracts/fixtures.yaml") }
    _ = try project.run("init", "--write-contracts")
    #expect(try project.read("contracts/fixtures.yaml").contains("operations: Count"))
  }

  @Test func generatedContractsPassHonourScalarsAndOverwriteNothing() throws {
    let operations =
      (0..<30).map { RandomOperation.text(named: "Q\($0)", seed: $0) }.joined()
      + "query Now { now } query Done { count }"
    let files = [
      ".contracts.yml": "client: apollo-ios\nscalars: { Time: { pattern: '^[A-Z]{2}-(\\d+|x)$' } }",
      "contracts/q0.yaml": "# mine",
    ]
    let project = try Sandbox(
      contracts: Fixture.contract("Done", "{ data: { count: 1 } }"), operations: operations, files)
    #expect(
      try project.run("generate", "Now").output.contains("Wrote 1 contract")
        && project.read("contracts/Now.yaml").contains("now: AA-1"))
    #expect(try project.run("generate").output.contains("Wrote 30 contracts; 2 operations already had one"))
    #expect(try project.verify("--strict").status == 0 && project.read("contracts/q0.yaml") == "# mine")
    #expect(try project.run("generate", "Nwo").errors.contains("did you mean Now"))
  }
}
