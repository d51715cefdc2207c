import ContractBase
import ContractFiles
import Foundation
import GraphQLContracts
import GraphQLTypes
import TestSupport
import Testing

/// The command and the library load a project alike, however it is laid out.
struct AgreementTests {
  /// Writes a random project, in which each operation has one contract.
  private struct Writer {
    var random: Seeded
    var files: [String: String] = [:]
    var configuration: [String] = []

    init(seed: Int, isFaulty: Bool) throws {
      random = Seeded(seed)
      writeSchema()
      configuration.append(random.pick(["", "contracts: stubs", "contracts: [stubs/**/*.*]"]))
      let folder = configuration.last == "" ? "contracts" : "stubs"
      let operations = random.pick(["\(folder)/graph", "\(folder)/.././Graph"])
      if operations.hasSuffix("Graph") { configuration.append("operations: Graph") }
      if random.chance(50) {
        configuration.append("templates: \(folder)/forms")
        if !configuration.contains(where: { $0.contains("**") }) {
          files["\(folder)/forms/notes.yaml"] = "no: contract"
        }
      }
      let rule = random.pick([
        "unselected-field: error", "wrong-type: warning", "null-value: off", "trailing-comma: off",
      ])
      configuration += ["rules: { \(rule) }", "substitutions: { '#NULL#': 'null' }"]
      for index in 0..<6 {
        let text = RandomOperation.text(named: "Q\(index)", seed: seed * 10 + index)
        files[FilePath.join(operations, "\(index).graphql")] = text
        let samples = SampleValues(schema: Fixture.schema, conventions: Conventions())
        var data = try Filler.example(for: try Fixture.operation(text), samples: samples, choice: nil)
        if isFaulty, random.chance(50) { data = spoilt(data) }
        writeContract("Q\(index)", body: Value(object: ["data": data]), in: folder)
      }
      files["\(folder)/graph/empty.graphql"] = ""
      files[".contracts.yml"] = configuration.joined(separator: "\n")
    }

    private mutating func writeSchema() {
      let (path, setting) = random.pick([
        ("schema.graphql", ""), ("schema/a.graphqls", ""), ("api/a.gql", "schema: api"),
      ])
      files[path] = Fixture.sdl
      configuration.append(setting)
    }

    private mutating func writeContract(_ name: String, body: Value, in folder: String) {
      let inline = random.pick(["json: " + body.flowYAML, "json: " + Value(body.json).json, "file", "yaml", "include"])
      var reply = inline
      if inline == "file" {
        files["\(folder)/\(name).json"] = body.json.replacing("null", with: "#NULL#").dropLast() + ",}"
        reply = "file: \(name).json"
      } else if inline == "yaml" {
        files["\(folder)/\(name)-body.yaml"] = body.yaml
        reply = "file: \(name)-body.yaml"
      } else if inline == "include" {
        files["\(folder)/\(name)-list.yaml"] = "- \(name).yaml"
        reply = "json: " + body.flowYAML
      }
      files["\(folder)/\(name).yaml"] = "graphQL: { operations: \(name) }\nresponse:\n  body:\n    \(reply)\n"
    }

    private mutating func spoilt(_ value: Value) -> Value {
      if let items = value.items, !items.isEmpty { return Value(items.map { spoilt($0) }) }
      guard var members = value.members, !members.isEmpty else { return random.pick([Value(.null), Value([value])]) }
      let index = random.pick(Array(members.indices))
      switch random.next() % 6 {
      case 0: members.remove(at: index)
      case 1: members.append(Value.Member(Name(random.pick(["name", "count", "stray"])), Value(1)))
      default: members[index].value = spoilt(members[index].value)
      }
      return Value(.object(members))
    }
  }

  private func compare(seed: Int, isFaulty: Bool) throws -> Int {
    let project = try Sandbox(Writer(seed: seed, isFaulty: isFaulty).files)
    let run = try project.verify()
    let cases = run.cases.filter { $0.text("kind") != "operation" }
    try #require(cases.map { $0.text("checkedAgainst") } == Array(repeating: "operation", count: 6), "seed \(seed)")
    var ofCommand = cases.flatMap { $0["findings"]?.items ?? [] }

    let folder = ["contracts", "stubs"].map(project.url).filter { Files.exists($0.path) }
    let ofLibrary: [ContractFinding]
    do { ofLibrary = try ContractStub(contracts: folder, config: project.url(".contracts.yml")).findings } catch {
      // A stub that is refused gives only its errors.
      ofLibrary = try #require(error as? ContractFailure).findings
      ofCommand.removeAll { $0.text("severity") != "error" }
    }
    let expected = ofCommand.map { finding in
      "\(project.url(finding.text("file")).path):\(finding.text("line")):\(finding.text("column")) "
        + "\(finding.text("severity")) \(finding.text("code")) \(finding.text("message"))"
    }
    let found = ofLibrary.map { "\($0.file):\($0.line):\($0.column) \($0.severity) \($0.code) \($0.message)" }
    #expect(found.sorted() == expected.sorted(), "seed \(seed)")
    return found.count
  }

  @Test(arguments: [false, true])
  func bothFindTheSame(isFaulty: Bool) throws {
    let counts = try (0..<40).map { try compare(seed: $0, isFaulty: isFaulty) }
    #expect(counts.count { $0 > 0 } > 15)
  }
}
