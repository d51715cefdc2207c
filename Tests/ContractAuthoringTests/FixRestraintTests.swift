import CommandSupport
import TestSupport
import Testing

/// What `fix` leaves as it is, though it could make it fit.
struct FixRestraintTests {
  private func project(_ files: [String: String], configuration: String = "") throws -> Sandbox {
    try Sandbox(
      [
        "schema.graphql": """
        type Query { book: Book }
        type Book { id: ID title: String pages: Int genre: Genre tags: [String] at: Date authors: [Author] }
        type Author { name: String } enum Genre { FICTION HISTORY } scalar Date
        """,
        ".contracts.yml": "sources: [Sources, Tests]\nscalars: { Date: string }\n" + configuration,
        "Sources/API.swift": ["id", "title", "pages", "genre", "tags", "at", "authors { name }"].enumerated().map {
          "let query\($0) = \"query Q\($0) { book { \($1) } }\"\n"
        }.joined(),
        "Tests/Empty.swift": "import XCTest",
      ].merging(files) { $1 })
  }

  private static func body(_ members: String) -> String { #"{"data": {"book": {\#(members)}}}"# }
  private static func literal(_ members: String) -> String { "#\"\(body(members))\"#" }
  private static func reply(withID id: String) -> String { "let reply = " + literal("\"id\": \\#(\(id))") + "\n" }

  private func expectUntouched(_ files: [String: String], saying reason: String, configuration: String = "") throws {
    let project = try project(files, configuration: configuration)
    let run = try project.run("fix", "--guess")
    #expect(run.errors.contains(reason), "\(run.text)")
    #expect(try files.keys.map(project.read) == Array(files.values))
    #expect(try !project.run("fix").text.contains("--guess"))
  }

  // MARK: Guesses

  @Test(arguments: [
    #""title": false"#, #""tags": """#, #""tags": "a,b""#, #""at": 1700000000"#, #""authors": {}"#, #""pages": 1.5"#,
  ])
  func whatMayChangeTheMeaningWaitsForGuess(members: String) throws {
    let text = "let reply = " + Self.literal(members)
    let project = try project(["Tests/A.swift": text])
    #expect(try project.run("fix").output.contains("--guess"))
    #expect(try project.read("Tests/A.swift") == text)
    #expect(try project.run("fix", "--guess").status == 0)
  }

  @Test func aCommentThatGoesWithADroppedKeyIsQuoted() throws {
    let contract = """
      graphQL: { operations: Q1 }
      response:
        body:
          json:
            data:
              book:
                title: Emma
                zzz: # ask Ann
                  - 1
      """
    #expect(try project(["contracts/a.yaml": contract]).run("fix", "--guess").output.contains("# ask Ann"))
  }

  // MARK: Constants

  @Test(arguments: [
    "let id = \"42\"\n\(reply(withID: "id"))",
    "enum IDs { static let home = \"42\" }\n\(reply(withID: "IDs.home"))load(home: 1)",
    "let id = \"42\"\nlet same = id\n\(reply(withID: "same"))",
    "func a() {\nlet id = \"42\"\n\(reply(withID: "id"))check(book.id) }\nfunc b() { let id = 1; check(id) }",
  ])
  func aConstantThatOnlyRepliesUseIsMended(text: String) throws {
    let project = try project(["Tests/A.swift": text])
    #expect(try project.run("fix").status == 0)
    #expect(try project.read("Tests/A.swift").contains(#""\"42\"""#))
  }

  @Test(arguments: [
    "XCTAssertEqual(book.id, id)", #"let url = "/books/\(id)""#, "let byID = [id: 1]", "switch a { case id: break }",
    "check(a ? id : b)", "run { check(id, in: list) }", #"let request = "{\"cursor\": \(id)}""#,
    #"let other: [String: Any] = ["data": ["book": ["title": id]]]"#,
    #"let other = "{\"data\": {\"book\": {\"pages\": \(id.count)}}}""#,
  ])
  func aConstantThatAnythingElseUsesIsLeft(use: String) throws {
    try expectUntouched(
      ["Tests/A.swift": "func test() {\nlet id = \"42\"\n\(Self.reply(withID: "id"))\(use)\n}"], saying: "constant id")
  }

  @Test(arguments: ["Tests/B.swift", "Unlisted/B.swift"])
  func aUseInAnotherFileCounts(path: String) throws {
    try expectUntouched(
      [
        "Tests/A.swift": "enum IDs { static let home = \"42\" }\n" + Self.reply(withID: "IDs.home"),
        path: "open(.home)",
      ],
      saying: "\(path):1:7")
  }

  @Test func aConstantThatGoesIntoASharedOneIsLeft() throws {
    try expectUntouched(
      ["Tests/A.swift": "let id = \"42\"\nlet same = id\n\(Self.reply(withID: "same"))check(same)"],
      saying: "constant same")
  }

  @Test(arguments: [
    "enum ID: String { case home = \"42\" }\n" + reply(withID: "ID.home.rawValue"),
    "enum Stub: String { case book = \(literal(#""id": 42"#)) }",
  ])
  func aRawValueIsLeft(text: String) throws { try expectUntouched(["Tests/A.swift": text], saying: "raw value") }

  @Test(arguments: [
    ["Sources/A.swift": "let home = \"42\"", "Tests/A.swift": reply(withID: "home")],
    ["Sources/A.swift": "let fallback = " + literal(#""id": 42"#)],
  ])
  func theAppsOwnTextIsLeft(files: [String: String]) throws { try expectUntouched(files, saying: "the app's own") }

  @Test func aStubInTheAppIsMendedOnceItIsMarked() throws {
    let project = try project([
      "Sources/A.swift": "// contracts: operation Q0\nlet mock = " + Self.literal(#""id": 42"#)
    ])
    #expect(try project.run("fix").output.contains("Made 1 edit"))
  }

  // MARK: Formats

  @Test(
    arguments: [#""genre": "%@""#, #""genre": "%1$@""#, #""pages": %d"#, #""pages": %1$ld"#],
    [
      "String(format: template, a)", "NSString(format: Self.template + \"\", a)",
      "String.localizedStringWithFormat(Stubs.template, a)", #""\(String(format: template, arguments: a))""#,
    ])
  func aFormatInAConstantHasHoles(members: String, call: String) throws {
    let project = try project([
      "Tests/A.swift": "enum Stubs { static let template = \(Self.literal(members)) }",
      "Tests/B.swift": "extension Stubs { static func make() { send(\(call)) } }",
    ])
    let run = try project.verify("--strict")
    #expect(run.codes == [])
    #expect(run.names(withStatus: "passed").contains("template"))
  }

  @Test func aFormatThatAHelperFillsHasHoles() throws {
    let text = "func fill(_ text: String) { String(format: text, a) }\nfill(\(Self.literal(#""genre": "%@""#)))"
    #expect(try project(["Tests/A.swift": text]).verify().codes == [])
  }

  @Test func aMarkThatNothingFillsIsAnErrorAndStays() throws {
    try expectUntouched(["Tests/A.swift": "let a = " + Self.literal(#""genre": "%@""#)], saying: "format's mark")
  }

  @Test func aDoubledPercentSignStays() throws {
    let text = "let a = \(Self.literal(#""title": ["100%% sure"]"#))\nlet b = String(format: a)"
    try expectUntouched(["Tests/A.swift": text], saying: "format's mark")
  }

  @Test func aMarkInAFixtureStays() throws {
    try expectUntouched(
      ["Tests/a.json": Self.body(#""genre": "%@""#)], saying: "format's mark", configuration: "fixtures: [Tests]")
  }

  // MARK: Replacements

  @Test(
    arguments: [
      #"text.replacingOccurrences(of: "KIND", with: a)"#, #"text.replacing("\"KIND\"", with: a)"#,
      "let marker = \"KIND\"\ntext.replace(marker, with: a)", "for (key, a) in all { text.replace(key, with: a) }",
      #"text.replacing(/K\w+/, with: a)"#,
      #"text.replacingOccurrences(of: "K.+D", with: a, options: .regularExpression)"#,
    ],
    [
      ["Tests/a.json": body(#""genre": "KIND""#)],
      ["Tests/a.json": "[]", "Tests/A.swift": #"let text = "{\"data\": {\"book\": {\"genre\": \"KIND\"}}}""#],
    ])
  func textThatCodeReplacesStays(code: String, files: [String: String]) throws {
    try expectUntouched(
      files.merging(["Tests/B.swift": code]) { $1 }, saying: "replaces", configuration: "fixtures: [Tests]")
  }

  @Test func replacingOtherTextHoldsNothingBack() throws {
    let code =
      #"a.replacing("\"", with: "").replacing("1", with: "").replacing("KIND", with: "").replacing(b, with: "")"#
    let project = try project(["Tests/A.swift": "let a = \(Self.literal(#""pages": "12""#))\n" + code])
    #expect(try project.run("fix").output.contains("Made 1 edit"))
  }

  @Test(arguments: [#""pages": 1000"#, #""pages": 1, "zzz": [1000]"#])
  func aConfiguredMarkerStays(members: String) throws {
    try expectUntouched(
      ["Tests/a.json": Self.body(members)], saying: "`substitutions` replace 1000",
      configuration: "fixtures: [Tests]\nsubstitutions: { '1000': '1.5' }")
  }
}
