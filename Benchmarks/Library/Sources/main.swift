// The library as an app's tests build it, in debug. Its peer is a hand-made URLProtocol that checks nothing.
import Foundation
import GraphQLContracts

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

final class HandMadeProtocol: URLProtocol {
  override class func canInit(with request: URLRequest) -> Bool { true }
  override class func canonicalRequest(for request: URLRequest) -> URLRequest { request }
  override func stopLoading() {}

  override func startLoading() {
    guard let url = request.url,
      let response = HTTPURLResponse(
        url: url, statusCode: 200, httpVersion: nil, headerFields: ["Content-Type": "application/json"])
    else { return }
    client?.urlProtocol(self, didReceive: response, cacheStoragePolicy: .notAllowed)
    client?.urlProtocol(self, didLoad: Data("{}".utf8))
    client?.urlProtocolDidFinishLoading(self)
  }
}

@MainActor func microseconds(each count: Int = 1, _ body: () async throws -> Void) async rethrows -> Int {
  let start = DispatchTime.now().uptimeNanoseconds
  for _ in 0..<count { try await body() }
  return Int(DispatchTime.now().uptimeNanoseconds - start) / 1000 / count
}

func peakMegabytes() -> Int {
  var usage = rusage()
  getrusage(0, &usage)
  #if os(Linux)
    return usage.ru_maxrss >> 10
  #else
    return usage.ru_maxrss >> 20
  #endif
}

let schema = URL(fileURLWithPath: CommandLine.arguments[1])
let query = "query Types { __schema { types { name kind fields { name isDeprecated } } } }"
let request = URLRequest(url: URL(string: "http://127.0.0.1:9/graphql") ?? schema, graphQLQuery: query)
let type: ContractValue = ["name": "A", "kind": "OBJECT", "fields": [["name": "a", "isDeprecated": false]]]

@MainActor func makeStub() throws -> ContractStub {
  try ContractStub(schema: schema) {
    GraphQLEndpoint(.operations("Types"), response: .graphQL(data: ["__schema": ["types": [type, type, type]]]))
  }
}

print("First stub, with the schema's load: \(try await microseconds { _ = try makeStub() } / 1000) ms")
print("Each later stub: \(try await microseconds(each: 1000) { _ = try makeStub() }) µs")

let configuration = URLSessionConfiguration.ephemeral
configuration.protocolClasses = [HandMadeProtocol.self]
let (handMade, stub) = (URLSession(configuration: configuration), try makeStub())
let bare = try await microseconds(each: 2000) { _ = try await handMade.data(for: request) }
let answered = try await microseconds(each: 2000) { _ = try await stub.session.data(for: request) }
let checked = try await microseconds { try stub.verify() } / 2000
print("Each request: \(answered) µs to answer and \(checked) µs to check, against \(bare) µs for the hand-made stub")

let filling = try ContractStub(schema: schema) {
  GraphQLEndpoint(
    .operations("Types"), response: .graphQL(filling: ["__schema": ["types": [[:], [:], ["name": "A"]]]]))
}
let filled = try await microseconds(each: 2000) { _ = try await filling.session.data(for: request) }
let filledCheck = try await microseconds { try filling.verify() } / 2000
let ratio = Double(filled + filledCheck) / Double(answered + checked)
print(
  "Each filled reply: \(filled) µs to answer and \(filledCheck) µs to check, \(String(format: "%.1f", ratio)) times a fixed one"
)

for count in 1...10_000 {
  let stub = try makeStub()
  _ = try await stub.session.data(for: request)
  try stub.verify()
  if count == 1000 || count == 10_000 { print("Peak memory after \(count) stubs: \(peakMegabytes()) MB") }
}
