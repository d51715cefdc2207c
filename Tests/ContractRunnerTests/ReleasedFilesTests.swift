import CommandSupport
import ContractBase
import Foundation
import TestSupport
import Testing

@testable import ContractRunner

/// Projects whose lock, baseline and `report.json` a release wrote. Nothing under `Tests/Released` is ever edited.
struct ReleasedFilesTests {
  private static let projects = ["65fe61c", "65fe61c-worded", "c2fd2d6"]

  private func project(_ name: String) throws -> Sandbox {
    try Sandbox(copying: repositoryRoot.appending(path: "Tests/Released/" + name))
  }

  private func outlines(of report: Value, where isWanted: (Value) -> Bool = { _ in true }) -> [String] {
    (report["cases"]?.items ?? []).filter(isWanted).map { "\($0.text("kind")) \($0.text("file")) \($0.text("name"))" }
  }

  @Test(arguments: projects)
  func everyCaseIsStillFound(name: String) throws {
    let project = try project(name)
    let released = try Fixture.json(project.read("report.json")).root
    #expect(try outlines(of: project.verify().json) == outlines(of: released))
  }

  @Test(arguments: projects)
  func everyFailureStaysAFailure(name: String) throws {
    let project = try project(name)
    let released = outlines(of: try Fixture.json(project.read("report.json")).root) { $0.text("status") == "failed" }
    try #require(released.count >= 6)
    #expect(try Set(outlines(of: project.verify().json) { $0.text("status") == "failed" }).isSuperset(of: released))
  }

  @Test(arguments: ["65fe61c", "c2fd2d6"])
  func theLockGivesTheSameChanges(name: String) throws {
    let project = try project(name)
    let released = try Fixture.json(project.read("report.json")).root
    #expect(try project.verify().json["changes"]?.json == released["changes"]?.json)
  }

  @Test func theConfigurationsScalarsStillApply() throws {
    let project = try project("65fe61c")
    try FileManager.default.removeItem(at: project.url("contracts/schema.lock"))
    try project.replace("2025-02-21", with: "soon", in: "contracts/loans.yaml")
    #expect(try project.verify().findings.contains { $0["path"]?.json == #"["data","borrowBook","due"]"# })
  }

  @Test(arguments: projects)
  func theBaselineStillExcusesEveryFindingThatItLists(name: String) throws {
    let run = try project(name).verify("--baseline", "contracts/baseline.json")
    #expect(run.status == 0, "\(run.text)")
    #expect(run.findings.map { $0.text("code") } == Self.newFindings(in: name).map(\.rawValue))
  }

  /// That project has a contract which another file's hides, and its release didn't look for those.
  private static func newFindings(in name: String) -> [FindingCode] {
    name == "65fe61c" ? [.unreachableContract] : []
  }

  @Test(arguments: projects)
  func theBaselineHoldsWhenEveryMessageChanges(name: String) async throws {
    let project = try project(name)
    var options = VerifyOptions()
    options.inputs = try project.inputs()
    // A run blocks its thread, and the replay of a stream needs one of the tasks'.
    var cases = await withCheckedContinuation { [options] continuation in
      Thread.detachNewThread { continuation.resume(returning: Verifier.run(options).cases) }
    }
    for index in cases.indices { cases[index].findings = cases[index].findings.reworded { $0.message = "other words" } }
    let outcome = try Baseline(path: project.url("contracts/baseline.json").path).excuse(&cases)
    // One entry excuses a Mustache section, which is now rendered, and one a repeated name that no stub asks for.
    #expect(outcome.gone == (name == "65fe61c-worded" ? 2 : 0))
    #expect(cases.flatMap(\.findings).map(\.code) == Self.newFindings(in: name))
  }

  @Test func aNewBaselineHoldsNoMessage() throws {
    let project = try project("65fe61c-worded")
    let messages = Set(try project.verify().findings.map { $0.text("message") })
    try project.run("verify", "--write-baseline", "new.json")
    let subjects = try Fixture.json(project.read("new.json")).root["findings"]?.items?.map { $0.text("subject") }
    #expect(try messages.isDisjoint(with: #require(subjects)))
    #expect(try project.run("verify", "--strict", "--baseline", "new.json").status == 0)
  }
}
