import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

struct ScriptTests {
  private static let borrow = "mutation Borrow($book: ID!) { borrowBook(input: { bookID: $book }) { id due } }"
  private static let loans = "query MyLoans { viewer { loans { id book { id } } } }"

  /// A stub whose `GET /NAME` runs each body of a `response` function.
  private func stub(_ scripts: [String: String]) throws -> (ContractStub, Sandbox) {
    let contracts = scripts.map {
      "- { http: { api: get /\($0) }, javascript: \(ContractValue("function response(request, cache) { \($1) }")) }\n"
    }
    let project = try Sandbox([
      "app/contracts/a.yaml": contracts.joined(), "app/contracts/in.txt": "inside", "out.txt": "outside",
    ])
    try FileManager.default.createSymbolicLink(
      at: project.url("app/contracts/link.txt"), withDestinationURL: project.url("out.txt"))
    return (try ContractStub(contracts: [project.url("app/contracts")]), project)
  }

  private func get(_ path: String, from stub: ContractStub) async throws -> String {
    String(decoding: try await stub.patientSession.data(from: Fixture.loopback(path)).0, as: UTF8.self)
  }

  @Test func theManualsExampleRemembersALoanUntilAReset() async throws {
    let page = try String(contentsOf: repositoryRoot.appending(path: "docs/scripts.md"), encoding: .utf8)
    let project = try Sandbox(["a.yaml": String(try #require(page.firstMatch(of: /(?s)```yaml\n(.*?)```/)).1)])
    let stub = try ContractStub(
      contracts: [project.url("a.yaml")], schema: repositoryRoot.appending(path: "schema/schema.graphql"))
    _ = try await stub.send(Self.borrow, ["book": "7"])
    #expect(try await stub.send(Self.loans)[path: "data.viewer.loans"] == [["id": "1", "book": ["id": "7"]]])
    try stub.verify(strict: true)
    stub.reset()
    #expect(try await stub.send(Self.loans)[path: "data.viewer.loans"] == [])
  }

  @Test func aScriptsReplyIsCheckedAtItsLine() async throws {
    let script =
      "function response() {\n  const count = 'many';\n  return Response.ok(Body.json({ data: { count } }));\n}"
    let project = try Sandbox(["a.yaml": "{ graphQL: { operations: A }, javascriptFile: a.js }", "a.js": script])
    let stub = try ContractStub(contracts: [project.url("a.yaml")], schema: Fixture.url)
    _ = try await stub.send("query A { count }")
    #expect(stub.findings.map { "\($0.code) \($0.file.suffix(4)):\($0.line)" } == ["wrong-type a.js:3"])
  }

  @Test func whatAScriptFillsInIsNoTemplate() async throws {
    let script = "function response(request) { return Response.ok(Body.fill({ book: { id: request.variables.id } })) }"
    let project = try Sandbox(["a.yaml": "{ graphQL: { operations: A }, javascript: '\(script)' }"])
    let stub = try ContractStub(
      contracts: [project.url("a.yaml")], schema: repositoryRoot.appending(path: "schema/schema.graphql"))
    stub.cache.token = "secret"
    let reply = try await stub.send("query A($id: ID!) { book(id: $id) { id } }", ["id": "{{token}}"])
    #expect(reply[path: "data.book.id"] == "{{token}}")
  }

  @Test func handlersScriptsAndTemplatesShareTheCache() async throws {
    let (stub, project) = try stub([
      "add": "cache.n = cache.n + 1; cache.gone = null; return Response.ok(Body.text('{{n}} {{gone}}'))"
    ])
    try stub.add(HTTPEndpoint(.GET, "/read", response: .dynamic { .ok(body: .json($0.cache.n ?? "none")) }))
    stub.cache.n = 1
    stub.cache["gone"] = true
    #expect(try await get("/add", from: stub) == "2 {{gone}}")
    #expect(try await get("/read", from: stub) == "2")
    withExtendedLifetime(project) {}
  }

  @Test func scriptsThatRunAtOnceLoseNoUpdate() async throws {
    let (stub, _) = try stub(["add": "cache.n = cache.n + 1; return Response.ok()"])
    try await withThrowingTaskGroup(of: String.self) { group in
      for _ in 0..<40 { group.addTask { try await get("/add", from: stub) } }
      try await group.waitForAll()
    }
    #expect(stub.cache.n == 40)
  }

  @Test func aScriptThatLoopsFailsOnlyItsOwnRequest() async throws {
    let (stub, _) = try stub([
      "loop": "cache.n = 1; for (;;) {}",
      "chain": "(async function f() { await 0; f() })(); return Response.ok(Body.text('a'))",
    ])
    async let looping = ending { try await get("/loop", from: stub) }
    #expect(try await get("/chain", from: stub) == "a")
    #expect(await looping == .failure(.resourceUnavailable))
    #expect(stub.findings.map(\.message) == ["the script failed: it was stopped after 5 s"])
    #expect(stub.cache.n == nil)
  }

  @Test(arguments: [
    ("throw new Error('no')", "script-failed"), ("return", "script-failed"), ("return response()", "script-failed"),
    ("return Promise.resolve()", "script-failed"), ("if", "script-failed"),
    ("cache.a = 1; return { status: 'a' }", "invalid-contract"), ("return { toJSON() {} }", "invalid-contract"),
    ("return Response.ok(Body.text('a'.repeat(7e7)))", "script-failed"),
    ("return Response.ok(Body.template('a'))", "script-failed"),
    ("return Response.ok(Body.file('../../out.txt'))", "unreadable-file"),
    ("return Response.ok(Body.file('link.txt'))", "unreadable-file"),
    ("return Response.ok(Body.template('../../../out', 'a/b'))", "unreadable-file"),
  ])
  func aBadScriptFailsItsRequestAndTheTest(script: String, code: String) async throws {
    let (stub, project) = try stub(["a": script])
    #expect(await ending { try await get("/a", from: stub) } == .failure(.resourceUnavailable))
    #expect(stub.errorCodes == [code])
    #expect(stub.cache.a == nil)
    withExtendedLifetime(project) {}
  }

  @Test(arguments: [
    ("return Response.ok(Body.file('in.txt'))", "inside"),
    (
      "return Response.ok(Body.text([typeof require, typeof fetch, typeof setTimeout, typeof WebAssembly].join()))",
      "undefined,undefined,undefined,undefined"
    ),
    (
      "cache.d = new Date(5); cache.u = undefined; return Response.ok(Body.json([cache.d.getTime(), cache.u]))",
      "[5,null]"
    ),
    ("cache.o = { a: 1 }; cache.o.a = 2; return { status: 200, body: { json: cache.o } }", #"{"a":1}"#),
    (
      "return Response.ok(Body.json([request.query, request.queryParameters, request.body]))",
      #"["b=1&b=2&c=d+e",{"b":["1","2"],"c":"d e"},null]"#
    ),
  ])
  func aScriptHasVoodoosAPI(script: String, expected: String) async throws {
    let (stub, project) = try stub(["a": script])
    #expect(try await get("/a?b=1&b=2&c=d+e", from: stub) == expected)
    withExtendedLifetime(project) {}
  }
}
