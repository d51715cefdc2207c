import CommandSupport
import ContractBase
import ContractFiles
import Foundation
import TestSupport
import Testing

/// Schemas, operations and stubs that real apps ship.
@Suite(.needsSharedMaterial) struct RealProjectTests {
  private let github = SharedMaterial.url("github/schema-2025-02.graphql").path

  private func project(_ name: String) throws -> Sandbox { try Sandbox(copying: SharedMaterial.url("real/" + name)) }

  @Test(arguments: ["pocket-ios", "apollo-kotlin-starwars"])
  func exactlyTheStaleStubsFail(name: String) throws {
    let (project, expected) = try (project(name), SharedMaterial.records("real/\(name)/expected.jsonl"))
    let run = try project.verify()
    #expect(run.failed == expected.filter { $0.text("status") == "failed" }.map { $0.text("name") })
    try #require(run.cases.count { $0.text("kind") == "contract" } == expected.count)
    for (result, wanted) in zip(run.cases, expected) {
      let found = (result["findings"]?.items ?? []).map { finding in
        finding.text("code") + " "
          + (finding["path"]?.items ?? []).map { $0.integer.map(PathStep.index) ?? .key(Name($0.string ?? "")) }.dotted
      }
      #expect(
        Set(found).isSuperset(of: (wanted["errors"]?.items ?? []).map { $0.text("code") + " " + $0.text("path") }))
    }
    #expect(try project.run("verify").output.split(separator: "\n").count < 80)
  }

  @Test(arguments: [
    ("githawk", "schema.json"), ("linear", "schema.graphql"), ("apollo-ios-animals", "schema.graphqls"),
    ("appsync", "schema.json"),
    ("apollo-ios-starwars", "schema.graphqls"), ("apollo-ios-starwars", "schema.json"),
  ])
  func operationsPass(name: String, schema: String) throws {
    #expect(try project(name).verify("operations", "--schema", schema).status == 0)
  }

  @Test func federatedSchemasLoadOrAskForTheComposedOne() throws {
    #expect(try project("federation-supergraph").run("schema").status == 0)
    let subgraphs = try project("pocket-subgraphs")
    let names = try Files.names(in: subgraphs.url("schema").path)
    try #require(names.count == 10)
    for name in names {
      let run = try subgraphs.run("schema", "schema/" + name)
      #expect(run.status == 0 || run.errors.contains("composed schema"), "\(name)")
    }
  }

  @Test func gitHawkFailsOnlyOnWhatItUses() throws {
    let project = try project("githawk")
    let plain = try project.verify("operations", "--schema", github)
    #expect(plain.status == 0 && Set(plain.codes) == ["deprecated"])
    #expect(
      try project.verify("operations", "--schema", github, "--against", "schema.json").failed == [
        "AddComment", "AddReaction", "RemoveReaction",
      ])
  }

  @Test func gitHubsSchemaHasItsKnownChangesAndFaults() throws {
    let sandbox = try Sandbox()
    let run = try sandbox.run(
      "diff", SharedMaterial.url("github/schema-2024-01.graphql").path, github, "--format", "json")
    #expect(run.status == 1 && run.json["changes"]?.items?.count { $0.text("severity") == "breaking" } == 11)
    #expect(try sandbox.run("schema", github, "--check", "--format", "json").codes.count == 14)
  }

  @Test func initPairsPocketsFixtures() throws {
    let project = try project("pocket-ios")
    try FileManager.default.removeItem(at: project.url("contracts"))
    #expect(try project.run("init", "--write-contracts").status == 0 && project.verify().status == 1)
    let entries = try YAMLParser.parseOne(TextFile.read(project.url("contracts/fixtures.yaml").path)).items ?? []
    let pairs = Set(entries.map { [$0.text("name"), $0["graphQL"]?.text("operations")] })
    #expect(
      try SharedMaterial.records("real/pocket-ios/expected.jsonl").count {
        pairs.contains([$0.text("name"), $0.text("operation")])
      } >= 58)
  }

  @Test func fixMendsPocket() throws {
    let project = try project("pocket-ios")
    try project.run("fix", "--guess")
    // Its one object is of a type that the operation can't receive there, and making it fit would gut it.
    #expect(try project.verify().failed == ["ui/list-with-tagged-item"])
    #expect(try project.run("fix", "--guess", "--dry-run").output.isEmpty)
  }

  @Test func generateCoversLinear() throws {
    let project = try project("linear")
    #expect(try project.run("generate", "--operations", "operations").output.contains("Wrote 663 contracts"))
    let run = try project.verify("--operations", "operations")
    #expect(
      run.status == 0
        && run.cases.count { $0.text("kind") == "contract" && $0.text("checkedAgainst") == "operation" } == 663)
  }
}
