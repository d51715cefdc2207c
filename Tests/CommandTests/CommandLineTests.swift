import CommandSupport
import ContractBase
import Foundation
import GraphQLTypes
import SchemaChanges
import TestSupport
import Testing

struct CommandLineTests {
  private func manual(_ page: String) throws -> String {
    try String(contentsOf: repositoryRoot.appending(path: "docs/reference/\(page).md"), encoding: .utf8)
  }

  @Test(arguments: [
    "verify", "init", "generate", "fix", "coverage", "lock", "releases", "diff", "schema", "explain", "completions",
  ])
  func eachCommandHasHelpAndEachFlagIsDocumented(command: String) throws {
    let (run, manual) = try (Sandbox().run(command, "--help"), manual("commands"))
    #expect(run.status == 0 && run.output.hasPrefix("Usage: contracts \(command)"))
    for flag in run.output.matches(of: /\n  (--[a-z-]+)/).map(\.1) { #expect(manual.contains("`\(flag)")) }
  }

  @Test func eachCodeAndKindOfChangeIsDocumented() throws {
    let (findings, drift) = try (manual("findings"), manual("drift"))
    #expect(FindingCode.allCases.filter { !findings.contains("`\($0.rawValue)`") } == [])
    #expect(SchemaChange.Kind.allCases.filter { !drift.contains("`\($0.rawValue)`") } == [])
  }

  @Test(arguments: [
    ("verfy", "--strict", "did you mean verify"), ("verify", "--scheme", "did you mean --schema"),
    ("verify", "--schema", "needs a value"),
    ("verify", "--shard=3/2", "I/N"), ("verify", "--format=xml", "text, json or github"),
    ("verify", "--header=secret", "'Name: value'"), ("diff", "a", "two schemas"),
    ("completions", "csh", "bash, zsh or fish"),
  ])
  func aUsageErrorExitsTwoAndWritesNothing(command: String, argument: String, message: String) throws {
    let project = try Sandbox()
    let run = try project.run(command, argument)
    #expect(run.status == 2 && run.errors.contains(message) && !run.errors.contains("secret"))
    #expect(!FileManager.default.fileExists(atPath: project.url("reports").path))
  }

  @Test func theVersionIsPrinted() throws {
    #expect(try Sandbox().run("--version").output.wholeMatch(of: /contracts \d+\.\d+\.\d+\n/) != nil)
  }

  @Test func aPrintedSchemaIsValidAndUnchanged() throws {
    let project = try Sandbox(["schema.graphql": Fixture.sdl])
    try project.write(project.run("schema").output, to: "printed.graphql")
    #expect(
      try project.run("schema", "printed.graphql", "--check").status == 0
        && project.run("diff", "schema.graphql", "printed.graphql").output == "No changes.\n")
  }
}
