import ContractBase
import ContractCore
import Foundation
import GraphQLContracts
import TestSupport
import Testing

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// The `URLProtocol` and the server judge a request alike.
struct SameFindingsTests {
  private struct RandomRequest {
    var random: Seeded

    private static let documents = [
      ("query Count { count }", "{}"), ("query Old { old }", "{}"), ("query Unstubbed { featureFlag }", "{}"),
      ("query Human($id: ID!) { human(id: $id) { name } }", #"{"id":"1"}"#), ("query Stale { count }", "{}"),
      (
        "query Human($id: ID!) { ...H(key: $id) } fragment H($key: ID!) on Query { human(id: $key) { name } }",
        #"{"id":1}"#
      ),
      ("mutation Up($f: Upload!) { upload(file: $f) }", #"{"f":"0"}"#),
    ]

    /// The first choice is sound, and the most likely.
    private mutating func often<Item>(_ sound: Item, else broken: [Item]) -> Item {
      random.chance(85) ? sound : random.pick(broken)
    }

    private mutating func fields() -> [(name: String, json: String)] {
      let (text, variables) = random.pick(Self.documents)
      let query = often(
        text,
        else: [
          String(text.dropLast()), text + " query Second { count }", text + " fragment Spare on Query { count }",
          text.replacing(" { ", with: " { nothing ", maxReplacements: 1), "shoes", "fragment Alone on Query { count }",
        ])
      var fields = [
        ("query", often(Value(query).json, else: ["3", "null"])),
        ("variables", often(variables, else: ["{}", "[1]", #"{"id":true}"#, #"{"id":"1","spare":1}"#, #""{""#])),
      ]
      if random.chance(20) { fields.append(("operationName", random.pick([#""Count""#, #""Human""#, #""""#, "7"]))) }
      if random.chance(10) { fields.append(("onError", random.pick([#""NULL""#, #""HALT""#, #""IGNORE""#]))) }
      if random.chance(5) { fields.append(("documentId", #""unknown""#)) }
      if random.chance(20) {
        let hash = SHA256.digest(of: Array((random.chance(50) ? query : query + "\n").utf8))
        fields.append(("extensions", #"{"persistedQuery":{"version":1,"sha256Hash":"\#(hash)"}}"#))
      }
      return fields
    }

    private mutating func object() -> String { "{" + fields().map { #""\#($0)":\#($1)"# }.joined(separator: ",") + "}" }

    private mutating func texts() -> [(name: String, value: String)] {
      fields().map { ($0, (try? JSONDecoder().decode(String.self, from: Data($1.utf8))) ?? $1) }
    }

    mutating func make() -> URLRequest {
      var request: URLRequest
      switch random.next() % 10 {
      case 0:
        var parts = URLComponents(url: Fixture.endpoint, resolvingAgainstBaseURL: false)
        parts?.queryItems = texts().map(URLQueryItem.init)
        request = URLRequest(url: parts?.url ?? Fixture.endpoint)
      case 1:
        let map = random.pick([#"{"0":["variables.f"]}"#, #"{"0":["variables.id"]}"#, #"{"0":["f"]}"#, "{}", "["])
        request = .form(
          ["operations": often(object(), else: ["{"]), "map": map], files: often(["0"], else: [[], ["0", "1"]]))
      case 2: request = .form(Dictionary(uniqueKeysWithValues: texts()), files: random.pick([[], ["0"], ["1"]]))
      case 3: request = .post(Array("[\(object()),\(object())]".utf8))
      case 4:
        let (body, coding) = (Array(object().utf8), random.pick([ContentCoding.gzip, .deflate]))
        let packed = coding.packed(body)
        request = .post(
          random.pick([packed, packed, body, packed.dropLast(5)]),
          headers: ["Content-Encoding": often(coding.rawValue, else: ["br", "gzip"])])
      default:
        let type = often(
          "application/json", else: ["application/x-www-form-urlencoded", "text/plain", "application/graphql"])
        request = .post(Array(often(object(), else: ["{", "[]", "{}"]).utf8), headers: ["Content-Type": type])
        request.httpMethod = often("POST", else: ["PUT"])
      }
      request.setValue(
        random.pick(["*/*", "application/graphql-response+json", "text/event-stream"]), forHTTPHeaderField: "Accept")
      return request
    }
  }

  private func makeStub(seed: Int) throws -> ContractStub {
    try ContractStub(schema: Fixture.url, unstubbed: seed % 3 == 0 ? .generate : .fail) {
      GraphQLEndpoint(.operations("Count"), response: .graphQL(data: ["count": 1]))
      GraphQLEndpoint(.operations("Stale"), response: .graphQL(data: ["featureFlag": true]))
      for name in ["Old", "Human", "Up"] { GraphQLEndpoint(.operations(name), response: .graphQL(filling: [:])) }
      if seed % 4 == 0 { HTTPEndpoint(.PUT, "/graphql", response: .ok(body: .json(["data": ["count": 1]]))) }
    }
  }

  /// The words of a miss differ, since they have its URL, and since a server has files too.
  private func verdict(of stub: ContractStub) -> [String] {
    stub.findings.map { "\($0.severity) \($0.code): \($0.code == "unmatched-request" ? "" : $0.message)" }.sorted()
  }

  @Test(arguments: 0..<12)
  func randomRequestsGetTheSameFindings(seed: Int) async throws {
    let (inProcess, listening) = (try makeStub(seed: seed), try makeStub(seed: seed))
    let (server, client) = (try listening.listen(), URLSession(configuration: .ephemeral))
    var (maker, codes) = (RandomRequest(random: Seeded(seed)), Set<String?>())
    for _ in 0..<100 {
      var request = maker.make()
      request.timeoutInterval = 3600
      _ = try? await inProcess.session.data(for: request)
      request.url = URL(string: "/graphql?" + (request.url?.query ?? ""), relativeTo: server.url)?.absoluteURL
      _ = try await client.data(for: request)
      #expect(verdict(of: inProcess) == verdict(of: listening), "\(request) \(Array(request.httpBody ?? Data()).text)")
      codes.insert(inProcess.findings.first?.code)
      inProcess.reset()
      listening.reset()
    }
    #expect(codes.isSuperset(of: [nil, "invalid-request"]))
  }
}
