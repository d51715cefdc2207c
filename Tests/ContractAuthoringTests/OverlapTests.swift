import CommandSupport
import ContractFiles
import TestSupport
import Testing

struct OverlapTests {
  private func source(_ operations: [String]) -> String {
    operations.enumerated().map { "let q\($0) = \"\($1)\"\n" }.joined()
  }

  private func project(_ operations: [String]) throws -> Sandbox {
    try Sandbox([
      "schema.graphql": Fixture.sdl, ".contracts.yml": "sources: [Sources]", "Sources/API.swift": source(operations),
    ])
  }

  /// The contracts in the order in which a server routes them.
  private func contracts(in project: Sandbox) throws -> [String] {
    try Files.names(in: project.url("contracts").path).sorted().map { try project.read("contracts/" + $0) }
  }

  @Test(arguments: [
    ["query { hero { id name appearsIn } }", "query { hero { id name } }", "query { hero { id } }"],
    ["query Long { hero { id name } }", "query { hero { id } }"],
    ["query Hero { hero { id name } }", "query Hero { hero { id } }"],
    ["query { human(id: 1) { id } }", "query ($id: ID!) { human(id: $id) { id } }"],
  ])
  func theNarrowerOperationIsRoutedFirst(narrowestFirst: [String]) throws {
    let project = try project(narrowestFirst.reversed())
    #expect(try project.run("generate").status == 0)
    #expect(try project.verify().status == 0)
    let written = try contracts(in: project)
    try #require(written.count == narrowestFirst.count)
    for (contract, operation) in zip(written, narrowestFirst) {
      #expect(contract.contains(operation) || contract.contains("operations: Long"))
    }
  }

  @Test func twoOperationsOfOneNameEachGetAContract() throws {
    let project = try project(["query Same { n: count }", "query Same { hero { id } }"])
    #expect(try project.run("generate").output.contains("Wrote 2 contracts"))
    #expect(try project.verify().status == 0)
  }

  @Test func operationsThatNoSelectorTellsApartShareAContract() throws {
    let project = try project(["query { hero { __typename id } }", "query { hero { id } }"])
    #expect(try project.run("generate").output.contains("contracts/hero.yaml answers it too"))
    #expect(try project.verify("--strict").status == 0)
  }

  @Test func aWiderSelectorFollowsAContractThatIsThereAlready() throws {
    let project = try project(["query Long { hero { id name } }"])
    try project.run("generate")
    try project.replace("let q0", with: "let short = \"query { hero { id } }\"\nlet q0", in: "Sources/API.swift")
    #expect(try project.run("generate").output.contains("Wrote contracts/zz-002-hero.yaml"))
    #expect(try project.verify("--strict").status == 0)
  }
}
