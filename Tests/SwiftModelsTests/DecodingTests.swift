import CommandSupport
import TestSupport
import Testing

struct DecodingTests {
  private func verdicts(ofBook body: String, selecting fields: String, beside: String = "", configuration: String = "")
    throws -> [String]
  {
    let models = "struct Reply: Decodable { let book: Book? }\nstruct Book: Decodable {\n\(body)\n}\n\(beside)"
    let run = try Sandbox.app(query: "query Q { book { \(fields) } }", models: models, configuration: configuration)
      .verify()
    #expect(run.ties == ["Reply by use"])
    return run.verdicts
  }

  @Test(
    arguments: [
      ("let pages: Int", "pages", ["not-optional"]),
      ("\u{A0}let\u{A0}pages: Int", "pages", ["not-optional"]),
      ("let pages: Int!", "pages", []),
      ("let pages: Optional<Int>", "pages", []),
      ("var pages = 0", "pages", ["not-optional"]),
      ("let pages = 0", "pages", []),
      ("var pages: Int { 0 }; static var title: Int = 1; lazy var year: String = \"\"", "pages", []),
      ("var pages: Int { didSet {} }", "pages", ["not-optional"]),
      ("let year, pages: Int", "year pages", ["not-optional"]),
      ("var uuid = UUID()", "id", ["unselected-key"]),
      ("var uuid = makeID()", "id", []),
      ("let id: Int", "id", ["wrong-type"]),
      ("let year: Double, price: Decimal", "year price", []),
      ("let year: UInt8", "year", ["wrong-type"]),
      ("let year: UInt", "year", ["wrong-type?"]),
      ("let author: [String]", "author { name }", ["wrong-type"]),
      ("let author: [String: String]", "author { name }", []),
      ("let author: [String: Int]", "author { name }", ["wrong-type"]),
      ("let extras: [Int]?; let published: Date", "extras published", []),
      ("let extras: AnyCodable", "extras", []),
      ("let title: String", "title @include(if: false) id", ["unselected-key"]),
      ("let `id`: String; let name: String", "id name: title", []),
      ("let name: String; let local: Int; enum CodingKeys: String, CodingKey { case name = \"title\" }", "title", []),
      (
        "let name: String; enum CodingKeys: CodingKey { case name; var stringValue: String { \"title\" } }", "title", []
      ),
      ("@Default var pages: Int", "pages", []),
      ("#if DEBUG\nlet pages: Int\n#endif\nlet id: Int", "pages id", ["wrong-type"]),
      ("// contracts: unchecked it is never null\nlet pages: Int\nlet id: Int", "pages id", ["wrong-type"]),
      ("let pages: String", "pages", ["not-optional"]),
    ] as [(String, String, [String])])
  func aPropertyIsReadAsTheCompilerDoes(body: String, fields: String, expected: [String]) throws {
    #expect(try verdicts(ofBook: body, selecting: fields) == expected)
  }

  @Test(
    arguments: [
      ("pages = try c.decode(Int.self, forKey: .pages)", ["not-optional"]),
      ("pages = try c.decodeIfPresent(Int.self, forKey: .pages) ?? 0", []),
      ("pages = (try? c.decode(Int.self, forKey: .pages)) ?? 0", []),
      ("pages = try c.decode(Int?.self, forKey: .pages) ?? 0", []),
      ("do { pages = try c.decode(Int.self, forKey: .pages) } catch { pages = 0 }", []),
      ("do { pages = try c.decode(Int.self, forKey: .pages) }", ["not-optional"]),
      ("if try c.decodeNil(forKey: .pages) { pages = 0; return }\npages = try c.decode(Int.self, forKey: .pages)", []),
      ("pages = try c.decodeNil(forKey: .pages) ? 0 : c.decode(Int.self, forKey: .pages)", []),
      ("pages = try c.lenient(.pages)", []),
      ("_ = [1].map { return $0 }\npages = try c.decode(Int.self, forKey: .pages)", ["not-optional"]),
      (
        "let a = try c.nestedContainer(keyedBy: K.self, forKey: .author)\npages = try a.decode(Int.self, forKey: .name)",
        ["wrong-type"]
      ),
      ("_ = try c.nestedContainer(keyedBy: K.self, forKey: .sequel)", ["not-optional"]),
      ("pages = try Inner(from: decoder).pages", ["not-optional"]),
    ] as [(String, [String])])
  func onlyACallThatSurelyThrowsIsAtFault(statements: String, expected: [String]) throws {
    let body = """
      let pages: Int
      enum K: CodingKey { case pages, author, name, sequel }
      init(from decoder: any Decoder) throws {
        let c = try decoder.container(keyedBy: K.self)
        \(statements)
      }
      """
    let found = try verdicts(
      ofBook: body, selecting: "pages author { name } sequel { id }",
      beside: "struct Inner: Decodable { let pages: Int }")
    #expect(found == expected)
  }

  @Test(
    arguments: [
      ("enum Genre: String, Codable { case NOVEL, POETRY }", ["closed-enum?"]),
      ("enum Genre: String, Codable { case NOVEL, unknown }", ["missing-case"]),
      ("enum Genre: Int, Codable { case NOVEL, POETRY }", ["wrong-type"]),
      ("enum Genre: String, Codable, UnknownCaseRepresentable { case NOVEL }", []),
      (
        "enum Genre: String, Open { case NOVEL }\nprotocol Open: Decodable {}\nextension Open { init(from d: Decoder) throws {} }",
        []
      ),
      ("enum Genre: String, Codable { case NOVEL\n init?(rawValue: String) { self = .NOVEL } }", []),
      (
        "enum Genre: String { case NOVEL, other }\nextension Genre: Decodable { init(from d: Decoder) throws {\n"
          + "self = Genre(rawValue: try d.singleValueContainer().decode(String.self)) ?? .other } }", []
      ),
      (
        "enum Genre: Decodable { case novel\n init(from d: Decoder) throws {\n"
          + "switch try d.singleValueContainer().decode(String.self) {\ncase \"NOVEL\": self = .novel\ndefault: throw E() } } }",
        ["missing-case"]
      ),
      (
        "enum Genre: String, Codable, Open { case NOVEL }\nprotocol Open {}\n"
          + "extension RawRepresentable where Self: Open { init(from d: Decoder) throws {} }", []
      ),
      (
        "enum Genre: String, Codable { case NOVEL }\nprotocol Open {}\n"
          + "extension RawRepresentable where Self: Open { init(from d: Decoder) throws {} }", ["missing-case"]
      ),
      (
        "enum Genre: Decodable { case a\n init(from d: Decoder) throws {\n"
          + "switch lower(try d.singleValueContainer().decode(String.self)) {\ncase \"novel\": break\ndefault: throw E() } } }",
        []
      ),
      ("struct Genre: RawRepresentable, Codable { let rawValue: String }", []),
      ("typealias Genre = Kind<String>\nstruct Kind<T: Decodable>: Decodable { let name: T }", ["wrong-type"]),
    ] as [(String, [String])])
  func anEnumNeedsEachValueOrAFallback(declaration: String, expected: [String]) throws {
    #expect(try verdicts(ofBook: "let genre: Genre", selecting: "genre", beside: declaration) == expected)
  }

  @Test(
    arguments: [
      ("{ books { id } }", "let books: [Item]", ["not-optional?"]),
      (
        "{ shelf { edges { node { id } } } }",
        "let shelf: S; struct S: Decodable { let edges: [E?] }; struct E: Decodable { let node: Item }",
        ["not-optional?", "not-optional?"]
      ),
      ("mutation { save { id } }", "let save: Item", ["not-optional?"]),
      ("{ node { id } }", "let node: Item", ["not-optional"]),
      ("{ found { ... on Book { id } } }", "let found: Item", ["not-optional"]),
      ("{ found { ... on Node { id } } }", "let found: Item", []),
      ("query ($a: Boolean!) { book { id @skip(if: $a) } }", "let book: Item?", ["not-optional"]),
      ("query ($a: Boolean!) { book { id @skip(if: $a) id @include(if: $a) } }", "let book: Item?", []),
      ("query ($a: Boolean!) { book @include(if: $a) { id @include(if: $a) } }", "let book: Item?", []),
      ("{ book { ... @defer { id } } }", "let book: Item?", ["not-optional"]),
    ] as [(String, String, [String])])
  func aNullOrAnAbsenceIsJudgedByItsPlace(query: String, body: String, expected: [String]) throws {
    let models = "struct Reply: Decodable { \(body) }\nstruct Item: Decodable { let id: String }"
    #expect(
      try Sandbox.app(query: query.hasPrefix("{") ? "query Q " + query : query, models: models).verify().verdicts
        == expected)
  }

  @Test(arguments: [
    (#"switch type { case "Book": self = .book(try Book(from: d)); default: self = .other }"#, ["not-optional"]),
    (#"switch type { case "Book": self = .other; default: throw E() }"#, ["missing-case"]),
    (#"switch type { case "Book", "Author": self = .other; default: throw E() }"#, ["closed-enum?"]),
    (#"switch type { case "Author": self = .book(try Book(from: d)); default: self = .other }"#, ["unselected-key"]),
    (#"self = switch type { case "Book": .book(try Book(from: d)); default: .other }"#, ["not-optional"]),
    (#"if type == "Author" { self = .other } else { self = .book(try Book(from: d)) }"#, ["not-optional"]),
    (
      #"if type == "Book" { self = .other } else if type == "Shelf" { self = .other } else { throw E() }"#,
      ["missing-case"]
    ),
    (#"if type == "Author", isNew { self = .book(try Book(from: d)) }"#, []),
  ])
  func eachTypeTakesItsOwnBranch(choice: String, expected: [String]) throws {
    let models = """
      struct Reply: Decodable { let found: Found }
      struct Book: Decodable { let pages: Int }
      enum Found: Decodable {
        case book(Book), other
        enum K: String, CodingKey { case type = "__typename" }
        init(from d: Decoder) throws {
          let type = try d.container(keyedBy: K.self).decode(String.self, forKey: .type)
          \(choice)
        }
      }
      """
    #expect(
      try Sandbox.app(query: "query Q { found { __typename ... on Book { pages } } }", models: models).verify().verdicts
        == expected)
  }

  @Test func aSubclassDecodesOnlyWhatItsSuperclassDoes() throws {
    let models = """
      struct Reply: Decodable { let book: Book? }
      class Base: Decodable { let pages: Int }
      final class Book: Base { var note: String = "" }
      """
    #expect(
      try Sandbox.app(query: "query Q { book { pages } }", models: models).verify().places == [
        "model-not-optional App/Models.swift:2:29"
      ])
  }

  @Test(arguments: [
    ("// convertFromSnakeCase", ["unselected-key"]), ("func f() { d.keyDecodingStrategy = .convertFromSnakeCase }", []),
  ])
  func snakeCaseIsConvertedOnlyInAnAppThatAsksForIt(code: String, expected: [String]) throws {
    #expect(try verdicts(ofBook: "let firstLine: String", selecting: "first_line", beside: code) == expected)
  }

  @Test(
    arguments: [
      ("d.keyDecodingStrategy = .convertFromSnakeCase", "let first_line: String", "first_line", ["unselected-key"]),
      ("d.keyDecodingStrategy = .convertFromSnakeCase", "let cover2X: String", "cover_2x: title", []),
      ("", "let title: Date", "title", ["wrong-type"]),
      ("d.dateDecodingStrategy = .iso8601", "let title: Date", "title", []),
    ] as [(String, String, String, [String])])
  func theStrategiesAreThoseOfTheFunctionThatDecodes(strategy: String, body: String, fields: String, expected: [String])
    throws
  {
    let client = "func send<T>(_ q: String, as: T.Type) -> T {\n let d = JSONDecoder()\n\(strategy) }"
    #expect(try verdicts(ofBook: body, selecting: fields, beside: client) == expected)
  }

  @Test(arguments: [
    ("let data: [String: Book]", ["not-optional"]),
    ("let data: [String: Book?]; let errors: [Book]", ["not-optional?"]),
  ])
  func anEnvelopeMustTakeTheReplyToo(body: String, expected: [String]) throws {
    let models = "struct Reply: Decodable { \(body) }\nstruct Book: Decodable { let id: String }"
    #expect(try Sandbox.app(query: "query Q { book { id } }", models: models).verify().verdicts == expected)
  }

  @Test func aFaultThatMayNotBeReachedIsCounted() throws {
    let models = """
      struct Reply: Decodable { let book: Book? }
      struct Inner: Decodable { let pages: Int }
      struct Book: Decodable { init(from d: Decoder) throws { if isNew { _ = try Inner(from: d) } } }
      """
    let run = try Sandbox.app(query: "query Q { book { pages } }", models: models).run("verify")
    #expect(run.output.contains("may take anything: Inner.pages"))
  }

  @Test func anOverloadOfDecodeIsNotSecondGuessed() throws {
    let overload = "extension KeyedDecodingContainer { func decode(_ t: Int.Type, forKey k: Key) throws -> Int { 0 } }"
    #expect(
      try verdicts(ofBook: "let pages: Int; let id: Bool", selecting: "pages id", beside: overload) == ["wrong-type"])
  }

  @Test func anOverloadForOneKindOfArrayLeavesOthersChecked() throws {
    let overload = "extension KeyedDecodingContainer { func decode(_: [Any].Type, forKey k: K) throws -> [Any] { [] } }"
    #expect(try verdicts(ofBook: "let id: [String]", selecting: "id", beside: overload) == ["wrong-type"])
  }

  @Test(arguments: [("", []), ("scalars: { DateTime: date-time }", ["wrong-type"])])
  func aCustomScalarIsJudgedOnceItsFormatIsKnown(configuration: String, expected: [String]) throws {
    #expect(
      try verdicts(ofBook: "let published: Int", selecting: "published", configuration: configuration) == expected)
  }

  @Test(arguments: [
    "typealias Odd = Other\ntypealias Other = Odd",
    "typealias Odd = Odd?",
    "typealias Odd = Odd.Inner",
    "class Odd: Other {}\nclass Other: Odd {}",
    "struct Odd: Decodable { init(from d: Decoder) throws { _ = try Odd(from: d); _ = try Odd(from: d) } }",
    "typealias Odd = Grow<Int>\nstruct Grow<T>: Decodable { init(from d: Decoder) throws {\n_ = try Grow<[T]>(from: d)\n_ = try Grow<T?>(from: d) } }",
    "#if os(iOS)\nstruct Odd: Decodable { let a: Int }\n#else\ntypealias Odd = Int?\n#endif",
    "@Codable struct Odd: Decodable { let a: Int }",
    "protocol P: Q {}\nprotocol Q: P {}\nstruct Odd: P { let a: Int }",
    "struct Odd: Decodable { let a: Int",
    "typealias Odd = " + String(repeating: "[", count: 5000) + "Int" + String(repeating: "]", count: 5000),
  ])
  func whatIsNotUnderstoodTakesAnything(declaration: String) throws {
    #expect(try verdicts(ofBook: "let year: Odd", selecting: "year", beside: declaration) == [])
  }

  @Test func aRecursiveModelIsFollowedAsFarAsTheQueryGoes() throws {
    let models =
      "struct Reply: Decodable { let book: Book? }\nfinal class Book: Decodable { let id: String; let sequel: Book? }"
    let run = try Sandbox.app(query: "query Q { book { id sequel { id sequel { title } } } }", models: models).verify()
    #expect(
      run.findings.map { $0.text("message") } == ["Q doesn't select id in book.sequel.sequel, but Book.id needs it"])
  }

  @Test func anEnumOfWhichTheSchemaListsNoValueIsSaidToBeUnchecked() throws {
    let app = try Sandbox.app(
      query: "query Q { state }",
      models: "struct Reply: Decodable { let state: State }\nenum State: String, Decodable { case on }")
    try app.write("type Query { state: State! } enum State", to: "schema.graphql")
    let run = try app.run("verify", "--strict")
    #expect(run.status == 0)
    #expect(run.output.contains("The schema lists no values of State"))
  }
}
