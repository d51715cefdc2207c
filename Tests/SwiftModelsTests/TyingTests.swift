import CommandSupport
import TestSupport
import Testing

struct TyingTests {
  private static let query = #""query Q { book { title pages } }""#
  /// Two models of one shape, so that only use can tell them apart.
  private static let models = """
    struct Envelope<T: Decodable>: Decodable { let data: T?; let errors: [Failure]? }
    struct Reply: Decodable { let book: Book? }
    struct Twin: Decodable { let book: Book? }
    struct Book: Decodable { let title: String; let pages: Int? }
    """

  @Test(arguments: [
    "func f() async { let r: Envelope<Reply>? = await send(QUERY) }",
    "func f() async throws -> Reply { try await send(QUERY) }",
    "func f() {\n let q = QUERY\n var r = URLRequest(url: u)\n r.httpBody = encode(q)\n"
      + " session.dataTask(with: r) { d, _, _ in\n try? JSONDecoder().decode(Reply.self, from: d) }\n other(Twin.self) }",
    "enum Q { static let book = QUERY }\nfunc f() { send(Q.book, as: Reply.self) }\nfunc g() { send(R.book, as: Twin.self) }",
    "enum Q: String { case book = QUERY }\nfunc f() -> Request<Reply> { Request(.book) }",
    "struct Q: Request { typealias Response = Reply\n var text: String { QUERY } }",
    "struct Q { var text: String { QUERY } }\nfunc f() async throws {\n let q = Q()\n let r: Reply = try await run(q) }",
    "class C {\n private func build() -> String { return QUERY }\n func f() {\n let p = [\"query\": build()]\n"
      + " AF.request(p)\n .responseDecodable(of: Reply.self) { _ in } } }",
    "class C { static let query = QUERY\n func f() { send(Self.query, as: Reply.self) }\n func g(query: String) { send(query, as: Twin.self) } }",
  ])
  func aModelIsFoundWhereItsDocumentIsUsed(code: String) throws {
    let app = try Sandbox.app(["Models.swift": Self.models, "API.swift": code.replacing("QUERY", with: Self.query)])
    #expect(try app.verify().ties == ["Reply by use"])
  }

  @Test func eachDocumentOfAFunctionOrAnEnumGetsItsOwnModel() throws {
    let code = """
      struct A: Decodable { struct B: Decodable { let id: String }; let book: B? }
      struct C: Decodable { struct B: Decodable { let id: String; let title: String }; let book: B? }
      enum Route {
        case short, long
        var query: String {
          switch self {
          case .short: return "query Short { book { id } }"
          case .long: return "query Long { book { id title } }"
          }
        }
      }
      func f() {
        send(Route.short, as: A.self)
        send(.long, as: C.self)
      }
      func g() {
        let first = "query First { book { id } }"
        let second = "query Second { book { id title } }"
        fire(first)
        send(second, as: C.self)
      }
      """
    let run = try Sandbox.app(["API.swift": code]).verify()
    #expect(run.ties == ["A by use", "C by use", "A by shape", "C by use"])
    #expect(run.verdicts == [])
  }

  @Test func aCloseCallIsNoMatch() throws {
    let app = try Sandbox.app(["Models.swift": Self.models, "contracts/q.graphql": "query Q { book { title pages } }"])
    #expect(try app.verify().ties == ["none"])
    #expect(try app.run("verify", "--verbose").output.contains("no model was found"))
  }

  @Test func aModelMayBeTheValueOfTheRootField() throws {
    let code =
      "struct Book: Decodable { let title: String; let pages: Int }\nfunc f() { send(\(Self.query), as: Book.self) }"
    #expect(try Sandbox.app(["API.swift": code]).verify().verdicts == ["not-optional"])
  }

  @Test func aResultThatTheAppMakesItselfIsNoModel() throws {
    let code = """
      struct Book: Codable { let title: String; let pages: Int }
      func f() async -> Book { Book(title: await send(\(Self.query)).title, pages: 0) }
      """
    #expect(try Sandbox.app(["API.swift": code]).verify().ties == ["none"])
  }

  @Test func aRootFieldThatGetsAnAliasStillFails() throws {
    let app = try Sandbox.app(query: "query Q { item: book { title pages } }", models: Self.models)
    #expect(try app.verify().verdicts == ["unselected-key?"])
    try app.replace(
      "Reply: Decodable { let book: Book?", with: "Reply: Decodable { let book: Book", in: "App/Models.swift")
    #expect(try app.verify().verdicts == ["unselected-key"])
  }

  @Test(arguments: [
    ("// contracts: operation Q\ntypealias Mine = Envelope<Twin>", []),
    ("// contracts: operation Other\nstruct Mine: Decodable { let a: Int }", ["unknown-operation"]),
    ("// contracts: operation Q\nstruct Mine { let a: Int }", ["unread-source"]),
    ("// contracts: operation Q\nstruct Mine: Decodable { let a: Int }", ["unselected-key"]),
  ])
  func aCommentIsObeyedOrReported(code: String, expected: [String]) throws {
    let files = [
      "Models.swift": Self.models, "Mine.swift": code, "contracts/q.graphql": "query Q { book { title pages } }",
    ]
    #expect(try Sandbox.app(files).verify().verdicts == expected)
  }

  @Test func aNameMeansTheNearestTypeThatTheAppCanSee() throws {
    let wrong = "struct Book: Decodable { let pages: Int }"
    let app = try Sandbox.app([
      "Shop/API.swift": "struct Reply: Decodable { let book: Book? }\nfunc f() { send(\(Self.query), as: Reply.self) }",
      "Shop/Models/Book.swift": "struct Book: Decodable { let pages: Int? }", "Shop/Hidden.swift": "private " + wrong,
      "Shop/BookTests.swift": "import Testing\n" + wrong, "Widget/Book.swift": wrong,
    ])
    #expect(try app.verify().names(withStatus: "passed") == ["Q", "Reply", "Book"])
  }
}
