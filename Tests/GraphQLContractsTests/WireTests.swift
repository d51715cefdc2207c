import ContractBase
import ContractCore
import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// What real clients send, and what real servers refuse, through the `URLProtocol`.
struct WireTests {
  private static let count = #"{"query":"query Count { count }"}"#
  private static let upload = "mutation Up($f: Upload!) { upload(file: $f) }"

  private func makeStub() throws -> ContractStub {
    try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(.operations("Count"), response: .graphQL(data: ["count": 1]))
      GraphQLEndpoint(.operations("Up"), response: .graphQL(filling: [:]))
    }
  }

  @Test(arguments: ["application/x-www-form-urlencoded", "text/plain"])
  func jsonUnderAnotherContentTypeIsAnError(type: String) async throws {
    let stub = try makeStub()
    _ = try await stub.post(Self.count, as: type)
    #expect(stub.findings.map(\.code) == ["invalid-request"])
  }

  @Test func aVariableThatIsNotDeclaredIsAWarning() async throws {
    let stub = try ContractStub(schema: Fixture.url, unstubbed: .generate)
    _ = try await stub.send("query Found($text: String) { search(text: $text) { __typename } }", ["txet": "a"])
    try stub.verify()
    #expect(stub.findings.map(\.code) == ["unknown-variable"])
    #expect(stub.findings.first?.message.contains("did you mean text") == true)
  }

  @Test func theVariableThatApolloAddsToAnUploadIsNoWarning() async throws {
    let sandbox = try Sandbox([
      "schema.graphql":
        "scalar Upload input Scan { file: Upload! } type Query { a: ID } type Mutation { scan(input: Scan!): ID }"
    ])
    let stub = try ContractStub(schema: sandbox.url("schema.graphql"), unstubbed: .generate)
    let operations =
      #"{"query":"mutation($input: Scan!) { scan(input: $input) }","variables":{"input":{"file":""},"input.file":null}}"#
    _ = try await stub.session.data(
      for: .form(["operations": operations, "map": #"{"0":["variables.input.file"]}"#], files: ["0"]))
    #expect(stub.findings.isEmpty)
  }

  @Test(arguments: [
    (#"{"0":["variables.f"]}"#, [String](), "that part is missing"),
    (#"{"0":["variables.f"]}"#, ["0", "1"], #"the file "1.txt" in no variable"#),
    (#"{"0":["variables.g"]}"#, ["0"], "no variable $g"),
    (#"{"0":["variables.f"],"1":["variables.f"]}"#, ["0", "1"], "one is lost"),
    (#"{"0":["variables.f"]}"#, ["0", "0"], "in no variable"),
    (#"{"0":["f"]}"#, ["0"], "variables.NAME"),
    (#"{"0":"variables.f"}"#, ["0"], "lists of paths"),
    (#"{"0":["variables.f.3"]}"#, ["0"], "leads to no place"),
  ])
  func aMapThatNoServerTakesIsNamedAsTheFault(map: String, files: [String], words: String) async throws {
    let stub = try makeStub()
    let operations = #"{"query":"\#(Self.upload)","variables":{"f":null}}"#
    _ = try await stub.session.data(for: .form(["operations": operations, "map": map], files: files))
    #expect(stub.findings.map { $0.message.contains(words) } == [true])
  }

  @Test func aFileInAStringIsAnError() async throws {
    let stub = try ContractStub(schema: Fixture.url, unstubbed: .generate)
    let operations = #"{"query":"query($t: String) { search(text: $t) { __typename } }"}"#
    _ = try? await stub.session.data(
      for: .form(["operations": operations, "map": #"{"0":["variables.t"]}"#], files: ["0"]))
    #expect(stub.findings.map { $0.message.contains("of type String") } == [true])
  }

  @Test(arguments: [
    (["query": upload, "variables": #"{"f":"page"}"#], ["page"], [ContractFinding.Severity]()),
    (["query": #"mutation Up { upload(file: "page") }"#], ["page"], []),
    (["query": upload, "variables": #"{"f":"page"}"#], ["page", "spare"], [.warning]),
    (["query": upload, "variables": #"{"f":"page"}"#], [], [.error]),
    (["query": #"mutation Up { upload(file: "page") }"#], [], [.error]),
  ])
  func aValueMayNameItsFilesPart(fields: [String: String], files: [String], expected: [ContractFinding.Severity])
    async throws
  {
    let stub = try makeStub()
    _ = try await stub.session.data(for: .form(fields, files: files))
    #expect(stub.findings.map(\.severity) == expected)
    #expect(stub.requests.first?.uploads.map(\.name) == files)
  }

  @Test(arguments: [ContentCoding.gzip, .deflate])
  func aPackedRequestIsRead(coding: ContentCoding) async throws {
    let stub = try makeStub()
    let request = URLRequest.post(coding.packed(Array(Self.count.utf8)), headers: ["Content-Encoding": coding.rawValue])
    #expect(try await ContractValue(json: stub.session.data(for: request).0) == ["data": ["count": 1]])
    try stub.verify()
  }

  @Test func aRequestThatUnpacksPastTheLimitIsRefused() async throws {
    let stub = try makeStub()
    let bomb = ContentCoding.gzip.packed([UInt8](repeating: 0x20, count: WireRequest.bodyLimit + 1))
    let (_, response) = try await stub.session.data(for: .post(bomb, headers: ["Content-Encoding": "gzip"]))
    #expect((response as? HTTPURLResponse)?.statusCode == 413)
    #expect(stub.errorCodes == ["invalid-request"])
  }

  @Test func aHeaderThatRepeatsReachesTheAppAndItsCookies() async throws {
    let stub = try ContractStub {
      HTTPEndpoint(.GET, "/in", response: .ok.addingHeader("Set-Cookie", "a=1").addingHeader("Set-Cookie", "b=2"))
    }
    let (_, response) = try await stub.session.data(from: Fixture.loopback("/in"))
    _ = try await stub.session.data(from: Fixture.loopback("/in"))
    #expect((response as? HTTPURLResponse)?.value(forHTTPHeaderField: "Set-Cookie") == "a=1, b=2")
    #expect(stub.requests[1].header("Cookie")?.components(separatedBy: "; ").sorted() == ["a=1", "b=2"])
  }

  @Test func aCloseCodeLosesAnyOtherConnection() async throws {
    let stub = try ContractStub { HTTPEndpoint(.GET, "/events", response: .events([], then: .close(4401))) }
    #expect(
      await ending { try await stub.patientSession.data(from: Fixture.loopback("/events")) }
        == .failure(.networkConnectionLost))
    #expect(throws: ContractFailure.self) {
      try stub.add(HTTPEndpoint(.GET, "/bad", response: .events([], then: .close(1005))))
    }
  }

  @Test(arguments: [
    ("NULL", #"{"human":{"name":null}}"#), ("PROPAGATE", #"{"human":null}"#), ("HALT", "null"),
  ])
  func aFilledReplyPutsItsNullWhereTheRequestAsks(onError: String, data: String) async throws {
    let stub = try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(
        .operations("H"),
        response: .graphQL(filling: [:], errors: [["message": "lost", "path": ["human", "name"]] as ContractValue]))
    }
    let reply = try await stub.post(#"{"query":"query H { human(id: 1) { name } }","onError":"\#(onError)"}"#)
    #expect(reply.hasSuffix(#""data":\#(data)}"#))
    try stub.verify()
  }

  @Test(arguments: [
    (#","onError":"NULL""#, [String]()), ("", ["null-value"]),
    (#","onError":"null""#, ["null-value", "invalid-request"]),
  ])
  func aNullInAFailedFieldIsRightOnlyIfTheRequestAsksForIt(key: String, codes: [String]) async throws {
    let stub = try ContractStub(schema: Fixture.url) {
      GraphQLEndpoint(
        .operations("Count"),
        response: .graphQL(data: ["count": nil], errors: [["message": "lost", "path": ["count"]] as ContractValue]))
    }
    _ = try await stub.post(#"{"query":"query Count { count }"\#(key)}"#)
    #expect(stub.errorCodes == codes)
  }

  @Test func aFragmentsArgumentsDecideWhatIsFilledIn() async throws {
    let stub = try ContractStub(schema: Fixture.url, unstubbed: .generate)
    let query = """
      query($id: ID!, $tall: Boolean!) { a: human(id: $id) { ...Size(tall: true) } ...Other(id: 7) @skip(if: $tall) }
      fragment Other($id: ID!) on Query { b: human(id: $id) { ...Size } }
      fragment Size($tall: Boolean! = false) on Human { id height @include(if: $tall) }
      """
    let reply = try await stub.send(query, ["id": "1", "tall": false])
    #expect(reply[path: "data.a.height"] != nil)
    #expect(reply[path: "data.b"] == ["id": "7"])
    try stub.verify(strict: true)
  }

  @Test(arguments: [
    ("", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"),
    ("abc", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
    (
      "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
      "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"
    ),
  ])
  func theHashIsThatOfTheStandardsExamples(text: String, digest: String) {
    #expect(SHA256.digest(of: Array(text.utf8)) == digest)
  }
}
