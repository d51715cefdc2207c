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

  @Test(arguments: [
    "func f() async -> Book { make(await send(QUERY)) }",
    "func f(_ book: Book) async -> Book { _ = await send(QUERY)\n return book }",
    "func f() async -> Any { JSONSerialization.jsonObject(with: await send(QUERY)) }\nstruct Saved: Codable { let book: Book }",
  ])
  func aTypeThatIsNeverDecodedFromTheReplyIsNoModel(code: String) throws {
    let book = """
      struct Book: Codable { let title: String; let pages: Int }
      func make(_ json: [String: Any]) -> Book { Book(title: "", pages: json["pages"] as? Int ?? 0) }
      """
    let app = try Sandbox.app(["API.swift": code.replacing("QUERY", with: Self.query), "Book.swift": book])
    #expect(try app.verify().ties == ["none"])
  }

  @Test(arguments: [
    "func f() async -> Book { await send(QUERY, as: Reply.self).book }",
    "func f() async -> Book { let r: Reply = await send(QUERY)\n return r.book }",
    "struct Q: Request { typealias Response = Reply\n let text = QUERY }",
  ])
  func aModelWithTheOldRootKeyFails(code: String) throws {
    let models = "struct Reply: Decodable { let book: Book }\nstruct Book: Decodable { let title: String }"
    let api = code.replacing("QUERY", with: #""query Q { item: book { title } }""#)
    #expect(try Sandbox.app(["API.swift": api, "Models.swift": models]).verify().verdicts == ["unselected-key"])
  }

  @Test func aFileOfOperationsIsFollowedByItsName() throws {
    let app = try Sandbox.app([
      "Models.swift": Self.models, "contracts/one-book.graphql": "query Q { book { title pages } }",
      "API.swift": #"func f() { send(file: "one-book", as: Reply.self) }"#,
    ])
    #expect(try app.verify().ties == ["Reply by use"])
  }

  @Test func aModelThatIsOnlyTriedFirstMayFail() throws {
    let code = """
      struct Strict: Decodable { struct B: Decodable { let title: String; let pages: Int }; let book: B? }
      func f() async throws {
        let data = await post(\(Self.query))
        if let strict = try? decode(Strict.self, from: data) { return }
        try decode(Reply.self, from: data)
      }
      """
    #expect(try Sandbox.app(["API.swift": code, "Models.swift": Self.models]).verify().verdicts == [])
  }

  @Test(arguments: [
    ("", []), ("func g() async { let year = await post(q)[\"year\"] as! Int }", ["breaking-change"]),
    (
      "func g() async { stored = await post(q) }\n"
        + "struct Widget: Decodable { struct B: Decodable { let title: String; let year: Int }; let book: B? }",
      ["breaking-change", "not-optional"]
    ),
  ])
  func aModelVouchesForAChangeOnlyIfNothingElseReadsTheReply(other: String, expected: [String]) throws {
    let code = """
      let q = "query Q { book { title year } }"
      struct Reply: Decodable { struct B: Decodable { let title: String; let year: Int? }; let book: B? }
      func f() async { await send(q, as: Reply.self) }
      """
    let app = try Sandbox.app(["API.swift": code, "Other.swift": other])
    try app.run("lock")
    try app.replace("year: Int!", with: "year: Int", in: "schema.graphql")
    #expect(try app.verify().verdicts.sorted() == expected)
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
