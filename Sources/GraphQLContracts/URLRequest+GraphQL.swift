import ContractCore
import ContractTransport
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

extension URLRequest {
  /// A GraphQL request: JSON in the body or, for `GET`, items in the URL's query.
  ///
  /// The query may be anything that prints as GraphQL, such as the value of a query builder.
  public init(
    url: URL, graphQLQuery query: some CustomStringConvertible, variables: [String: ContractValue] = [:],
    operationName: String? = nil, method: StubMethod = .POST
  ) {
    var request = WireRequest(
      method: method.description, url: url.absoluteString, query: Array(query.description.utf8),
      operationName: operationName, variables: ContractValue.members(variables))
    request.headers.append(.acceptsGraphQL)
    self = request.urlRequest(base: url)
  }

  /// Returns the body, from `httpBody` or `httpBodyStream`.
  ///
  /// A stream can be read only once, so its bytes move to `httpBody`, where they can be read again.
  ///
  /// - Throws: The stream's error, or `URLError.dataLengthExceedsMaximum` past 1 GB.
  @discardableResult
  public mutating func readBody() throws -> Data? {
    try drainBodyStream()
    return httpBody
  }
}

extension URLSession {
  /// Sends a GraphQL request, and returns the reply whatever its status.
  public func graphQLRequest(
    url: URL, query: some CustomStringConvertible, variables: [String: ContractValue] = [:],
    operationName: String? = nil, method: StubMethod = .POST
  ) async throws -> (data: Data, response: HTTPURLResponse) {
    let request = URLRequest(
      url: url, graphQLQuery: query, variables: variables, operationName: operationName, method: method)
    return try await cancellableReply(to: request)
  }
}
