import CommandSupport
import TestSupport
import Testing

struct ModelCommandTests {
  private static let models =
    "struct Reply: Decodable { let book: Row? }\nstruct Row: Decodable {\n  let pages: Int\n}\n"

  private func app(configuration: String = "") throws -> Sandbox {
    try Sandbox.app(
      query: "query Q { book { pages author { name } } }", models: Self.models, configuration: configuration)
  }

  @Test func oneFindingNamesTheFieldAndEveryOperation() throws {
    let app = try app()
    try app.write(#"func g() { send("query Shelf { book { pages } }", as: Reply.self) }"#, to: "App/Shelf.swift")
    let lines = try app.run("verify").output.split(separator: "\n").filter { $0.contains(": ") && !$0.contains("|") }
    #expect(
      lines.prefix(3) == [
        "App/Models.swift:3:7: error: Book.pages is Int, so it may be null, but Row.pages isn't optional [model-not-optional]",
        "schema.graphql:5:28: note: Book.pages is declared here",
        "App/API.swift:1:61: note: Reply reads the reply to Q; also to Shelf",
      ])
    #expect(try app.verify().failed == ["Row"])
    #expect(try app.read("reports/junit.xml").contains("Row.pages isn't optional"))
  }

  @Test func aRuleChangesItsLevel() throws {
    #expect(try app(configuration: "rules: { model-not-optional: warning }").verify().verdicts == ["not-optional?"])
  }

  @Test func aBaselineExcusesOnlyTheFaultThatItRecorded() throws {
    let app = try app(configuration: "baseline: known.json")
    try app.run("verify", "--write-baseline", "known.json")
    try app.replace("struct Row", with: "\nstruct Row", in: "App/Models.swift")
    #expect(try app.verify().status == 0)
    try app.replace("pages: Int ", with: "pages: Float ", in: "schema.graphql")
    #expect(try app.verify().verdicts == ["wrong-type"])
  }

  @Test func theFileOfAModelCanBeCheckedAlone() throws {
    #expect(try app().verify("App/Models.swift").failed == ["Row"])
  }

  @Test func fixMakesAPropertyOptionalOnlyAsAGuess() throws {
    let app = try app()
    #expect(try app.run("fix").status == 1)
    #expect(try app.read("App/Models.swift") == Self.models)
    #expect(try app.run("fix", "--guess").status == 0)
    #expect(try app.read("App/Models.swift") == Self.models.replacing("Int", with: "Int?"))
  }

  @Test func coverageListsTheFieldsThatNoModelReads() throws {
    #expect(try app().run("coverage").output.contains("Q (App/API.swift:1): book.author\n"))
  }

  @Test func initSaysWhatReadsTheReplies() throws {
    #expect(try app().run("init").output.contains("a Decodable model for 1 operation"))
  }

  @Test(
    arguments: [
      ("let title: String?", "title: String!", "title: String", []),
      ("let id: String", "title: String!", "title: String", []),
      ("let title: String", "title: String!", "title: String", ["breaking-change", "not-optional"]),
      ("let title: Text", "title: String!", "title: String", ["breaking-change"]),
      ("@Lenient var title: String", "title: String!", "title: String", ["breaking-change"]),
      ("let title: String", "title: String!", "title: DateTime!", ["breaking-change"]),
      ("let published: Date?", "published: DateTime!", "published: DateTime", []),
      ("let year: Double", "year: Int!", "year: Float!", []),
      ("let year: Int", "year: Int!", "year: Float!", ["breaking-change", "wrong-type"]),
      ("let genre: String", "NOVEL", "NOVEL EPIC", []),
      (
        "let genre: G; enum G: String, Decodable { case NOVEL, POETRY }", "NOVEL", "NOVEL EPIC",
        ["dangerous-change?", "missing-case"]
      ),
    ] as [(String, String, String, [String])])
  func driftFailsUnlessTheModelIsKnownToTakeIt(body: String, old: String, new: String, expected: [String]) throws {
    let app = try Sandbox.app(
      query: "query Q { book { id title year genre published } }",
      models: "struct Reply: Decodable { let book: Row? }\nstruct Row: Decodable { \(body) }")
    try app.run("lock")
    try app.replace(old, with: new, in: "schema.graphql")
    #expect(try app.verify().verdicts == expected)
  }
}
