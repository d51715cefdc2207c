import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

struct StubTests {
  private let count = GraphQLEndpoint(.operations("Count"), response: .graphQL(data: ["count": 1]))

  @Test(arguments: [StubMethod.GET, .POST])
  func awkwardTextSurvivesTheTrip(method: StubMethod) async throws {
    let stub = try ContractStub {
      GraphQLEndpoint(
        .query("{ search }"), method: method, response: .dynamic { .ok(body: .json($0.variables["text"] ?? nil)) })
    }
    let (query, text): (String, ContractValue) = (
      "query Q($text: String) {\n search(text: $text, other: \"a+b & \\\"c\\\"\") }", "1+1 = \"2\"\n%2B é&#"
    )
    #expect(try await stub.send(query, ["text": text], method: method) == text)
    #expect(
      stub.requests.map(\.query) == [query] && stub.requests[0].operationName == "Q"
        && stub.requests[0].method == method)
  }

  @Test(arguments: [
    (
      #"{"query":"query Count { count }","operationName":"","variables":null,"other":1}"#,
      "application/json; charset=utf-8"
    ),
    (
      #"{"query":"query Count { count }","variables":"{\"a\":1}","extensions":{"clientLibrary":{}}}"#,
      "application/json"
    ),
    (#"{"operationName":"Count","extensions":{"persistedQuery":{"sha256Hash":"a"}}}"#, "application/json"),
    ("query Count { count }", "application/graphql"),
    ("query=query+Count+%7B+count+%7D", "application/x-www-form-urlencoded"),
  ])
  func everyFormOfRequestMatches(body: String, type: String) async throws {
    #expect(try await ContractStub { count }.post(body, as: type) == #"{"data":{"count":1}}"#)
  }

  @Test func aBatchIsAnsweredInOrder() async throws {
    let stub = try ContractStub {
      count
      GraphQLEndpoint(.operations("Now"), response: .dynamic { _ in .graphQL(errors: ["late"]) })
    }
    #expect(
      try await stub.post(#"[{"query":"query Now { now }"},{"query":"query Count { count }"}]"#)
        == #"[{"errors":[{"message":"late"}]},{"data":{"count":1}}]"#)
    #expect(stub.requests.map(\.operationName) == ["Now", "Count"])
  }

  @Test func anUnknownPersistedQueryAsksForItsText() async throws {
    let stub = try ContractStub { GraphQLEndpoint(.query("{ count }"), response: .ok) }
    #expect(
      try await stub.post(#"{"operationName":"A","extensions":{"persistedQuery":{"sha256Hash":"a"}}}"#).contains(
        "PersistedQueryNotFound"))
    #expect(stub.findings.map(\.code) == ["unmatched-request"])
  }

  @Test func anUploadIsDecodedAndValid() async throws {
    let stub = try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(.operations("Up"), response: .graphQL(data: ["upload": "ok"]))
    }
    let parts = [
      ("name=\"operations\"", #"{"query":"mutation Up($f: Upload!) { upload(file: $f) }","variables":{"f":null}}"#),
      ("name=\"map\"", #"{"0":["variables.f"]}"#), ("name=\"0\"; filename=\"a;b.txt\"", "one\r\ntwo"),
    ]
    _ = try await stub.post(
      parts.map { "--B\r\nContent-Disposition: form-data; \($0)\r\n\r\n\($1)\r\n" }.joined() + "--B--",
      as: "multipart/form-data; boundary=\"B\"")
    #expect(
      stub.requests[0].uploads.map(\.data) == [Data("one\r\ntwo".utf8)]
        && stub.requests[0].variables == ["f": "a;b.txt"])
    #expect(stub.findings.isEmpty)
  }

  @Test func aLargeStreamedBodyIsReadOnceAndKept() async throws {
    let (stub, text) = (try ContractStub { count }, String(repeating: "aé😀", count: 750_000))
    var request = URLRequest(
      url: Fixture.endpoint, graphQLQuery: "query Count { count }", variables: ["text": ContractValue(text)],
      operationName: "")
    let body = try #require(request.httpBody)
    request.httpBodyStream = InputStream(data: body)
    _ = try await stub.session.data(for: request)
    #expect(
      body.count > 5_000_000 && stub.requests[0].body == body && stub.requests[0].variables["text"]?.string == text)
  }

  @Test func sequencesScenariosAndLateEndpointsRoute() async throws {
    let stub = try ContractStub {
      for value in 1...2 {
        GraphQLEndpoint(.operations("A"), times: 1, response: .ok(body: .json(ContractValue(value))))
      }
      GraphQLEndpoint(.operations("A"), scenario: "s", response: .ok(body: .json(3)))
      GraphQLEndpoint(.operations("B"), response: .ok)
    }
    #expect(try await stub.send("query A { a }") == 1)
    stub.scenario = "s"
    #expect(try await stub.send("query A { a }") == 3)
    stub.scenario = nil
    #expect(try await stub.send("query A { a }") == 2)
    #expect(await ending { try await stub.send("query A { a }") } == .failure(.unsupportedURL))
    try stub.add(GraphQLEndpoint(.operations("A"), response: .ok(body: .json(4))))
    #expect(try await stub.send("query A { a }") == 4)
    #expect(
      stub.unusedStubs == ["B"] && stub.errorCodes == ["unmatched-request"]
        && stub.findings[0].message.contains("used up"))
  }

  @Test(arguments: [
    ("/users/7", "7"), ("/exact?b=2&a=1", "exact"), ("/a/b.PNG", "image"), ("/users/7/posts", "GET other"),
    ("/exact?a=1", "GET other"),
  ])
  func httpEndpointsRouteAndTheCatchAllComesLast(path: String, expected: String) async throws {
    let stub = try ContractStub {
      CatchAllEndpoint { request in
        (
          try #require(HTTPURLResponse(url: Fixture.endpoint, statusCode: 200, httpVersion: nil, headerFields: nil)),
          Data("\(request.httpMethod ?? "") other".utf8)
        )
      }
      HTTPEndpoint(.GET, "/users/:id", response: .dynamic { .ok(body: .text($0.pathParameters["id"] ?? "")) })
      HTTPEndpoint(url: Fixture.loopback("/exact?a=1&b=2"), response: .ok(body: .data(Data("exact".utf8))))
      HTTPEndpoint(fileExtension: "png", response: .ok(body: .text("image")))
    }
    #expect(try await stub.session.data(from: Fixture.loopback(path)).0 == Data(expected.utf8))
  }

  @Test func eachResponseHasItsStatus() async throws {
    let responses: [(StubResponse, Int)] = [
      (.ok, 200), (.created(), 201), (.accepted, 202), (.movedPermanently("/a"), 301), (.temporaryRedirect("/a"), 307),
      (.permanentRedirect("/a"), 308),
      (.badRequest, 400), (.unauthorized, 401), (.forbidden, 403), (.notFound, 404), (.notAcceptable, 406),
      (.tooManyRequests, 429),
      (.internalServerError, 500), (.raw(418), 418), (.noContent.delayed(by: .milliseconds(1)), 204),
    ]
    let stub = try ContractStub {
      for (response, status) in responses { HTTPEndpoint(.GET, "/\(status)", response: response) }
    }
    for (_, status) in responses {
      #expect(
        (try await stub.session.data(from: Fixture.loopback("/\(status)")).1 as? HTTPURLResponse)?.statusCode == status)
    }
  }

  @Test func eachKindOfBodyIsFilledInForItsFormat() async throws {
    let files = try Sandbox([
      "t.json": #"{"n": "{{n}}", "s": "<{{s}}>", "raw": {{n}}, "u": "{{unknown}}"}"#, "f.json": "{{n}} ",
    ])
    let data: [String: ContractValue] = ["n": 7, "s": "a\"b"]
    let bodies: [(StubBody, String)] = [
      (.json(["n": "{{n}}", "v": "is {{variables.id}}"], templateData: data), #"{"n":7,"v":"is x"}"#),
      (.template("t", in: files.root, templateData: data), #"{"n": 7, "s": "<a\"b>", "raw": 7, "u": "{{unknown}}"}"#),
      (.text("{{s}} {{ n }}", templateData: data), "a\"b 7"), (.file(files.url("f.json")), "{{n}} "),
      (.yaml(["a": ["{{n}}"]], templateData: data), "a:\n  - 7\n"),
      (.json(encoding: ["a": [1]]), #"{"a":[1]}"#), (.json(text: "[1, 2]"), "[1, 2]"), (.empty, ""),
    ]
    for (body, expected) in bodies {
      let stub = try ContractStub { HTTPEndpoint(.POST, "/graphql", response: .ok(body: body)) }
      #expect(try await stub.post(#"{"query":"{ a }","variables":{"id":"x"}}"#) == expected)
    }
  }

  @Test func aBadStubIsRefusedAndBlamedOnItsLine() throws {
    let (bad, line) = (GraphQLEndpoint(.query("{ count }"), response: .graphQL(data: ["count": "1"])), #line)
    let failure = #expect(throws: ContractFailure.self) { try ContractStub(schema: Fixture.url) { bad } }
    #expect(
      failure?.findings.map { "\($0.code) \($0.file):\($0.line) \($0.path ?? "")" } == [
        "wrong-type \(#filePath):\(line) data.count"
      ])
  }

  @Test func aStrayKeyIsAnErrorUntilARequestShowsThatItIsAnAlias() async throws {
    let stub = try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(.operations("A"), response: .graphQL(data: ["total": 1]))
    }
    #expect(stub.errorCodes == ["unknown-field"])
    _ = try await stub.send("query A { total: count }")
    #expect(stub.findings.isEmpty)
  }

  @Test(
    arguments: [
      ("query Count { count now }", [:], "missing-field"), ("query Count { count nope }", [:], "undefined-field"),
      ("query Count($a: Boolean!) { count @include(if: $a) }", [:], "invalid-variable"),
      ("query Count($a: Boolean = true) { count now @include(if: $a) }", [:], "missing-field"),
      ("query Count($a: Boolean!) { count @include(if: $a) }", ["a": 1], "invalid-variable"),
    ] as [(String, [String: ContractValue], String)])
  func eachRequestAndItsReplyAreChecked(query: String, variables: [String: ContractValue], code: String) async throws {
    let stub = try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(.operations("Count"), response: .dynamic { _ in .graphQL(data: ["count": 1]) })
    }
    _ = try await stub.send(query, variables)
    #expect(stub.errorCodes == [code])
    #expect(throws: ContractFailure.self) { try stub.verify() }
  }

  @Test func aThrowingHandlerFailsTheTestUnlessItThrowsAURLError() async throws {
    struct Oops: Error {}
    let stub = try ContractStub {
      GraphQLEndpoint(.operations("A"), response: .dynamic { _ in throw URLError(.timedOut) })
      GraphQLEndpoint(.operations("B"), response: .dynamic { _ in throw Oops() })
    }
    #expect(await ending { try await stub.send("query A { a }") } == .failure(.timedOut))
    await #expect(throws: (any Error).self) { try await stub.send("query B { a }") }
    #expect(stub.errorCodes == ["handler-failed"])
  }

  @Test func aConfiguredStubKnowsTheAppsOperations() async throws {
    let project = try Sandbox.example()
    func stub() throws -> ContractStub {
      try ContractStub(
        contracts: [project.url("contracts")], config: project.url(".contracts.yml"), scenario: "signed-out")
    }
    #expect(try await stub().send("query Viewer { viewer { name } }")["errors"]?[0]?["path"] == ["viewer"])
    try project.replace("            pages: 880\n", with: "", in: "contracts/books.yaml")
    #expect(#expect(throws: ContractFailure.self) { try stub() }?.findings.map(\.code) == ["missing-field"])
  }

  @Test func aBodyCanBeCheckedWithNoNetworking() throws {
    #expect(
      try ContractStub.check(.json(["data": ["old": nil]]), against: "{ old }", schema: Fixture.url).map(\.code) == [
        "deprecated"
      ])
    let failure = #expect(throws: ContractFailure.self) {
      try ContractStub.check(.json(["data": [:]]), against: "{ old }", schema: Fixture.url)
    }
    #expect(failure?.findings.map(\.path) == ["data.old"])
  }
}
