import ContractBase
import Foundation
import TestSupport
import Testing

@testable import ContractCore
@testable import ContractEngine
@testable import ContractLoading

struct TemplateTests {
  private static let folder = SharedMaterial.url("mustache")
  private static let data =
    #"{"name":"a \"b\" <c>","n":3,"no":false,"list":[{"x":2},{"x":1}],"words":["b","a"],"none":[]}"#
  private static let partials = ["book": #"{"n":{{n}}}"#, "self": "{{>self}}", "layout": "[{{$b}}default{{/b}}]"]

  /// The body that `GET /` gets, or else the code of the finding that stops it.
  private func body(
    _ body: [String: Value], data: Value? = nil, partials: [String: String] = partials, dialect: String = "contracts"
  ) async throws -> String {
    let members = try (body.merging(["templateData": data ?? Fixture.json(Self.data).root]) { $1 }).map {
      Value.Member(Name($0), $1)
    }
    let contract = Value(object: [
      "http": Value(object: ["api": Value("get /")]), "response": Value(object: ["body": Value(.object(members))]),
    ])
    let project = try Sandbox([".contracts.yml": "{ dialect: \(dialect), templates: t }"])
    for (name, text) in partials { try project.write(text, to: "t/\(name).json") }
    let settings = try Configuration(path: project.url(".contracts.yml").path).settings
    let file = ContractFile(
      Source(path: project.url("a.json").path, text: contract.json), catalog: .empty, settings: settings)
    let engine = Engine(
      Routes(Router(file.contracts), scenario: nil), in: .schemaless(settings), at: .line(1, of: "test"))
    let reply = await engine.respond(to: WireRequest(method: "GET", url: RequestURL("http://127.0.0.1:9/"))).whole()
    if case .finding(let finding) = engine.takeEvents().first { return finding.code.rawValue }
    return withExtendedLifetime(project) { reply.body.text }
  }

  @Test(.needsSharedMaterial)
  func inVoodoosDialectEveryCaseOfTheSpecificationHolds() async throws {
    let files = try FileManager.default.contentsOfDirectory(at: Self.folder, includingPropertiesForKeys: nil).filter {
      $0.pathExtension == "json"
    }
    let cases = try files.flatMap {
      try Fixture.json(String(contentsOf: $0, encoding: .utf8)).root["tests"]?.items ?? []
    }
    #expect(cases.count == 163)
    for test in cases {
      let partials = Dictionary(
        uniqueKeysWithValues: (test["partials"]?.members ?? []).map { ($0.key.description, $0.value.string ?? "") })
      let rendered = try await body(
        ["text": Value(test.text("template"))], data: test["data"], partials: partials, dialect: "voodoo")
      #expect(rendered == test.text("expected"), "\(test.text("name"))")
    }
  }

  @Test(arguments: [
    ("{{name}} {{{name}}} {{&name}}", #"a &quot;b&quot; &lt;c&gt; a "b" <c> a "b" <c>"#),
    ("{{#list}}{{x}}/{{n}} {{/list}}{{#no}}x{{/no}}", "2/3 1/3 "), ("{{^none}}a{{/none}}{{^list}}b{{/list}}", "a"),
    ("a\n  {{! alone }}\n  {{#n}}\nb\n  {{/n}}\nc", "a\nb\nc"), ("{{=| |=}}|n| {{n}}", "3 {{n}}"),
    ("{{>book}}{{>none}}{{list.absent.x}}", #"{"n":3}"#), ("{{<layout}}{{/layout}}", "[default]"),
  ])
  func inVoodoosDialectEachKindOfTagIsMustaches(template: String, expected: String) async throws {
    #expect(try await body(["text": Value(template)], dialect: "voodoo") == expected)
  }

  @Test(arguments: [
    (#"[{{#list}}"{{x}}"{{^last()}},{{/last()}}{{/list}}]"#, "[2,1]"),
    (#"{"a":"{{#n}}{{name}}!{{/n}}","b":"{{list}}"}"#, #"{"a":"a \"b\" <c>!","b":[{"x":2},{"x":1}]}"#),
    (#"[{{> book}},"{{> book}}","in {{> book}}"]"#, #"[{"n":3},{"n":3},"in {\"n\":3}"]"#),
    (#"{{<layout}}{{$b}}{{! why }}{{n}}{{/b}}{{/layout}}"#, "[3]"),
    (#"{{^none}}{{=<% %>=}}["<%n%>","<%nothing%>","{{n}}"]<%/none%>"#, #"[3,"<%nothing%>","{{n}}"]"#),
    (#"{{^unset}}"{{mockServer}}"{{/unset}}"#, #""127.0.0.1:9""#),
    (#"["{{count(list)}}","{{plusone(n)}}","{{uppercased(first(sorted(words)))}}"]"#, #"[2,4,"A"]"#),
    (#""{{#enumerated(words)}}{{offset}}{{element}}{{/words}}{{#no}}x{{/no}}""#, #""0b1a""#),
  ])
  func jsonIsFilledInAsJSON(template: String, expected: String) async throws {
    #expect(try await body(["json": Value(template)]) == expected)
  }

  @Test(arguments: [
    "{{! note }}", "{{#open}} {{/shut}}", "{{&name}} {{.}} {{variables}}", "{{=| |=}}|n|", "{{$b}}c{{/b}}", "{{",
    "{{<no}}{{/no}}",
  ])
  func textThatDoesntShowItselfAsMustacheStaysAsTyped(text: String) async throws {
    #expect(try await body(["text": Value(text + " {{n}}")]) == text + " 3")
  }

  @Test func aTreesLonePartialKeepsItsType() async throws {
    #expect(
      try await body(["json": Value([Value("{{> book}}"), Value("{{#words}}{{.}}{{/words}}")])]) == #"[{"n":3},"ba"]"#)
  }

  @Test func transformsCountTowardTheLimit() async throws {
    let data = Value(object: ["a": Value((0..<200).map { Value($0) })])
    let template = Value("{{#a}}{{#a}}{{count(reversed(a))}}{{/a}}{{/a}}")
    #expect(try await body(["text": template], data: data) == "limit-exceeded")
  }

  @Test func inVoodoosDialectATreeIsText() async throws {
    let tree = Value([Value("{{n}}"), Value("{{name}}{{nothing}}")])
    #expect(try await body(["json": tree], dialect: "voodoo") == #"["3","a &quot;b&quot; &lt;c&gt;"]"#)
  }

  @Test(arguments: [
    ("{{>self}}", "limit-exceeded"), ("{{#n}}", "invalid-template"), ("{{n", "invalid-template"),
    (String(repeating: "{{#list}}", count: 40) + String(repeating: "{{/list}}", count: 40), "limit-exceeded"),
    (String(repeating: "{{#n}}", count: 200) + String(repeating: "{{/n}}", count: 200), "limit-exceeded"),
  ])
  func aBadTemplateIsRefused(template: String, outcome: String) async throws {
    #expect(try await body(["text": Value(template)], dialect: "voodoo") == outcome)
  }
}
