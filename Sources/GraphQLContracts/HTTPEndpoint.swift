import ContractCore
import ContractTransport
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Answers plain HTTP requests. Its optional parameters mean what those of ``GraphQLEndpoint`` do.
public struct HTTPEndpoint: StubEndpoint {
  /// What the endpoint says.
  public let definition: StubDefinition

  /// Answers a path on any host. `:name` and `*` match any one segment, and a last `**` all the rest.
  public init(
    _ method: StubMethod?, _ path: String, headers: [String: String] = [:],
    where predicate: (@Sendable (StubRequest) -> Bool)? = nil, name: String? = nil, scenario: String? = nil,
    times: Int? = nil, unchecked: String? = nil, response: StubResponse, file: StaticString = #filePath,
    line: UInt = #line
  ) {
    definition = StubDefinition(
      .http(HTTPSelector(path)), method: method, headers: headers, filter: RequestFilter(where: predicate), name: name,
      scenario: scenario, times: times, unchecked: unchecked, response: response, file: file, line: line)
  }

  /// Answers exactly this URL, whatever the order of its query items.
  public init(
    _ method: StubMethod? = nil, url: URL, headers: [String: String] = [:], name: String? = nil,
    scenario: String? = nil,
    times: Int? = nil, unchecked: String? = nil, response: StubResponse, file: StaticString = #filePath,
    line: UInt = #line
  ) {
    self.init(
      method, url.absoluteString, headers: headers, name: name, scenario: scenario, times: times, unchecked: unchecked,
      response: response, file: file, line: line)
  }

  /// Answers every URL whose path ends in this file extension, such as `png`.
  public init(
    _ method: StubMethod? = nil, fileExtension: String, headers: [String: String] = [:], name: String? = nil,
    scenario: String? = nil, times: Int? = nil, unchecked: String? = nil, response: StubResponse,
    file: StaticString = #filePath, line: UInt = #line
  ) {
    definition = StubDefinition(
      .http(.fileExtension(String(fileExtension.drop { $0 == "." }))), method: method, headers: headers, name: name,
      scenario: scenario, times: times, unchecked: unchecked, response: response, file: file, line: line)
  }
}

/// Answers whatever no other stub does, with the kind of handler that a hand-made `URLProtocol` has.
public struct CatchAllEndpoint: StubEndpoint {
  /// What the endpoint says.
  public let definition: StubDefinition

  /// Makes an endpoint. The request's body is in `httpBody`, and replies to GraphQL requests are type-checked.
  public init(
    file: StaticString = #filePath, line: UInt = #line,
    _ handler: @escaping @Sendable (URLRequest) async throws -> (HTTPURLResponse, Data)
  ) {
    let response = StubResponse.dynamic { request in
      let (response, data) = try await handler(request.urlRequest)
      let reply = WireReply(response, body: data)
      return StubResponse(
        answer: .fixed(Reply(status: reply.head.status, headers: reply.head.headers, body: Body(.data(reply.body)))))
    }
    definition = StubDefinition(.anything, response: response, file: file, line: line)
  }
}
