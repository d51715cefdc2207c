import ContractBase
import ContractFiles
import TestSupport
import Testing

@testable import ContractLoading

struct ContractFileReaderTests {
  private static func contract(_ name: String) -> String { Fixture.contract("A", "{}", name: name) }

  private func read(_ files: [String: String], choosing chosen: String? = nil, inFull: Bool = true) throws
    -> ContractFile
  {
    let sandbox = try Sandbox(files)
    defer { withExtendedLifetime(sandbox) {} }
    let choice = try chosen.map { Choice.files([try #require(Files.status(sandbox.url($0).path)).identity]) }
    return ContractFile(
      path: sandbox.url("a.yaml").path, catalog: .empty, settings: .detached, choice: choice ?? .all,
      inFull: inFull)
  }

  @Test(arguments: [
    (["a.yaml": contract("1") + "- b.yaml\n" + contract("3"), "b.yaml": contract("2")], ["1", "2", "3"]),
    (["a.yaml": "- b.yaml\n- b.yaml\n", "b.yaml": contract("1")], ["1", "1"]),
    (["a.yaml": "- d\n", "d/b.yaml": contract("1"), "d/c.yaml": contract("2")], ["1", "2"]),
    (["a.yaml": "- d\n", "d/b.yaml": "- c.yaml\n" + contract("2"), "d/c.yaml": contract("1")], ["1", "2"]),
    (["a.yaml": contract("1") + "- .\n", "b.yaml": contract("2")], ["1", "2"]),
  ])
  func includedContractsStandWhereTheyAreIncluded(files: [String: String], names: [String]) throws {
    let file = try read(files)
    #expect(file.contracts.map(\.name) == names)
    #expect(file.allFaults.isEmpty)
  }

  @Test(arguments: [
    (["a.yaml": "- b.yaml\n"], "missing-file"),
    (["a.yaml": "- d\n", "d/notes.txt": ""], "missing-file"),
    (["a.yaml": "- b.yaml\n", "b.yaml": "- a.yaml\n"], "include-cycle"),
    (["a.yaml": "7"], "invalid-contract"),
  ])
  func whatBelongsToNoContractIsTheFilesFinding(files: [String: String], code: String) throws {
    #expect(try read(files).faults.map(\.brief) == [code])
  }

  @Test func aBrokenContractKeepsItsPlaceAndItsText() throws {
    let file = try read(["a.yaml": "- { name: broken, graphQL: 7 }\n" + Self.contract("sound")])
    #expect(file.entries.map(\.name) == ["broken", "sound"])
    #expect(file.contracts.map(\.name) == ["sound"])
    #expect(file.unloadedTexts.map(\.text) == [#"{"name":"broken","graphQL":7}"#])
  }

  @Test func repeatsAreLeftOutUnlessItIsReadInFull() throws {
    let file = try read(["a.yaml": "- b.yaml\n- b.yaml\n", "b.yaml": Self.contract("1")], inFull: false)
    #expect(file.contracts.count == 1)
    #expect(file.links.omitsRepeats)
  }

  @Test(arguments: [(levels: 20, each: 2), (levels: 40, each: 1)])
  func includesPastALimitAreReportedOnce(levels: Int, each: Int) throws {
    var files = ["a.yaml": "- 0.yaml\n", "\(levels).yaml": Self.contract("1")]
    for level in 0..<levels { files["\(level).yaml"] = String(repeating: "- \(level + 1).yaml\n", count: each) }
    #expect(try read(files).faults.map(\.code) == [.limitExceeded])
  }

  @Test(arguments: [("b.yaml", [false, true, false], 0), ("c.yaml", [false, false, true], 1)])
  func onlyAChosenFileHasCasesAndFindings(chosen: String, areChosen: [Bool], findings: Int) throws {
    let files = [
      "a.yaml": Self.contract("1") + "- b.yaml\n- c.yaml\n", "b.yaml": Self.contract("2"),
      "c.yaml": Self.contract("3") + "- missing.yaml\n",
    ]
    let file = try read(files, choosing: chosen)
    #expect(file.entries.map(\.isChosen) == areChosen)
    #expect(file.faults.count == findings)
  }

  @Test func aPostedContractMayIncludeNothing() {
    let file = ContractFile(Source(path: "posted", text: "- b.yaml\n"), catalog: .empty, origin: .posted)
    #expect(file.faults.map(\.message) == ["a posted contract can't have an include"])
  }
}
