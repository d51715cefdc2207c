import CommandSupport
import ContractBase
import ContractFiles
import ContractReports
import Foundation
import TestSupport
import Testing

/// `UPDATE_GOLDEN=1 swift test --filter FindingCode` writes the tables of codes in `docs/reference/findings.md`.
struct FindingCodeTests {
  private static let page = repositoryRoot.appending(path: "docs/reference/findings.md").path

  private static let sections: KeyValuePairs<String, [FindingCode]> = [
    "Bodies": FindingCode.bodies, "Models": FindingCode.models, "Contracts and requests": FindingCode.contracts,
    "In the library and the server": FindingCode.traffic, "Drift": FindingCode.drift,
    "Swift sources": FindingCode.swiftSources, "What a run couldn't see": FindingCode.unseen,
    "Loading": FindingCode.loading, "Operations": FindingCode.operations, "Type systems": FindingCode.typeSystems,
  ]

  /// The codes that never come alone, each with the one that it brings.
  private static let companions: [FindingCode: FindingCode] = [
    .duplicateFragmentName: .unusedFragment, .variableNotInputType: .variableTypeMismatch,
  ]

  @Test(arguments: FindingCode.allCases.filter { !$0.example.isInWords })
  func anExampleGivesItsCodeAtItsLevelAndNoOther(code: FindingCode) throws {
    let printed = try code.example.run().text
    let found = printed.matches(of: /(error|warning): .* \[([a-z-]+)\]\n/).map { "\($0.1) \($0.2)" }
    let expected = [code, Self.companions[code]].compactMap { $0 }.map { "\($0.defaultSeverity) \($0)" }
    #expect(Set(found) == Set(expected), "It printed:\n\(printed)")
  }

  @Test(arguments: FindingCode.allCases.filter { !$0.example.isInWords && $0.topic != .schema && $0.topic != .file })
  func anExplanationOffersABaselineJustWhereOneWorks(code: FindingCode) throws {
    let run = try code.example.run(lastWith: [["--write-baseline", "b.json"], ["--baseline", "b.json"]])
    let works = run.status == 0 && !run.text.contains("[\(code)]")
    #expect(Explanation(of: code).text.contains("--write-baseline") == works, "\(run.text)")
  }

  @Test(arguments: FindingCode.allCases)
  func anExplanationHasEachPartAndNoMarkdownLink(code: FindingCode) {
    let text = Explanation(of: code).text
    #expect(["Example", "To mend it", "To waive it"].allSatisfy(text.components(separatedBy: "\n").contains))
    #expect(!text.contains("]("))
  }

  @Test func eachDeclaredCodeIsListedOnce() throws {
    let sources = repositoryRoot.appending(path: "Sources")
    let files = try FileManager.default.subpathsOfDirectory(atPath: sources.path).filter { $0.contains("/Codes/") }
    let declared = try files.flatMap { path in
      try Files.read(sources.appending(path: path).path).text.matches(of: /FindingCode\(\s*"(.+?)"/).map {
        String($0.1)
      }
    }
    #expect(FindingCode.allCases.map(\.rawValue).sorted() == declared.sorted())
  }

  @Test func eachCodeIsFoundByItsName() {
    #expect(FindingCode.allCases.filter { FindingCode.named($0.rawValue) != $0 } == [])
  }

  @Test func theManualsTablesAreMadeFromTheDeclarations() throws {
    var made = try Files.read(Self.page).text
    for (title, codes) in Self.sections {
      let heading = try #require(made.firstRange(of: "\n## \(title)\n"))
      let table = try #require(made[heading.upperBound...].firstRange(of: /\| Code \|.*\n(?:\|.*\n)*/))
      made.replaceSubrange(table, with: Self.table(of: codes))
    }
    if ProcessInfo.processInfo.environment["UPDATE_GOLDEN"] != nil { try Files.write(Array(made.utf8), to: Self.page) }
    let lines = try Files.read(Self.page).text.split(separator: "\n")
    #expect(Array(made.split(separator: "\n").difference(from: lines)) == [])
  }

  @Test(arguments: [FindingExample.schema, FindingExample.bookQuery])
  func theManualShowsTheProjectOfTheExamples(text: String) throws {
    #expect(try Files.read(Self.page).text.contains("```graphql\n\(text)\n```"))
  }

  private static func table(of codes: [FindingCode]) -> String {
    let rows = codes.map {
      "| `\($0)` | \($0.defaultSeverity) | \($0.explanation) | \($0.example.markdown) | \($0.mend) |\n"
    }
    return "| Code | Level | Meaning | Example | To mend it |\n|---|---|---|---|---|\n" + rows.joined()
  }
}

extension FindingExample {
  fileprivate var isInWords: Bool { if case .inWords = self { true } else { false } }

  fileprivate var markdown: String {
    switch self {
    case .reply(let body): "the reply `\(body)`"
    case .contract(let text): "the contract `\(text.replacing("\n", with: "`<br>`"))`"
    case .contractBytes(let bytes):
      "a contract of the bytes `\(bytes.map { String(format: "%02X", $0) }.joined(separator: " "))`"
    case .operation(let text): "the operation `\(text)`"
    case .definitions(let text): "add `\(text)` to the schema"
    case .file(let path, let text, ""): "`\(text)` in `\(path)`"
    case .file(let path, let text, let arguments): "`\(text)` in `\(path)`, and `contracts verify \(arguments)`"
    case .model(let properties, ""): "a model of `book` that has `\(properties)`"
    case .model(let properties, let others): "a model of `book` that has `\(properties)`, and `\(others)`"
    case .arguments(let arguments): "`contracts verify \(arguments)`"
    case .editAfterLock(let old, let new): "after `contracts lock`, change `\(old)` to `\(new)`"
    case .inWords(let words): "*in words:* \(words)"
    }
  }

  /// Runs the last command once for each list of `flags`.
  fileprivate func run(lastWith flags: [[String]] = [[]]) throws -> Sandbox.Run {
    let project = try Sandbox([:])
    let steps = try #require(ExampleProject(self)).steps
    var last: Sandbox.Run?
    for (index, step) in steps.enumerated() {
      switch step {
      case .write(let bytes, let path): try project.write(bytes, to: path)
      case .replace(let old, let new, let path): try project.replace(old, with: new, in: path)
      case .run(let command):
        // As a shell would split it, where a pattern is in quotes.
        let words = command.split(separator: " ").map { String($0.filter { $0 != "'" }) }
        for added in index == steps.count - 1 ? flags : [[]] {
          last = try project.run([Sandbox.executable] + words + added)
        }
      }
    }
    return try #require(last)
  }
}
