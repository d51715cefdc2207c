import Foundation
import GraphQLSyntax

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
    guard httpBody == nil, let stream = httpBodyStream else { return httpBody }
    if stream.streamStatus == .notOpen { stream.open() }
    defer { stream.close() }
    var (body, buffer) = (Data(), [UInt8](repeating: 0, count: 1 << 16))
    // `hasBytesAvailable` can be false before the end, so only a read of 0 ends the loop.
    while case let count = stream.read(&buffer, maxLength: buffer.count), count != 0 {
      guard count > 0 else { throw stream.streamError ?? URLError(.requestBodyStreamExhausted) }
      guard body.count < 1 << 30 else { throw URLError(.dataLengthExceedsMaximum) }
      body.append(buffer, count: count)
    }
    httpBodyStream = nil
    httpBody = body
    return body
  }
}

extension Header {
  package static let acceptsGraphQL = Header("Accept", "application/graphql-response+json, application/json;q=0.9")
}

extension URLSession {
  /// Sends a GraphQL request, and returns the reply whatever its status.
  public func graphQLRequest(
    url: URL, query: some CustomStringConvertible, variables: [String: ContractValue] = [:],
    operationName: String? = nil,
    method: StubMethod = .POST
  ) async throws -> (data: Data, response: HTTPURLResponse) {
    let request = URLRequest(
      url: url, graphQLQuery: query, variables: variables, operationName: operationName, method: method)
    // On Linux, cancelling `data(for:)` just as it completes deadlocks; a plain task, cancelled from a queue, doesn't.
    let state = Locked<(task: URLSessionTask?, isCancelled: Bool)>((nil, false))
    return try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation { continuation in
        let task = dataTask(with: request) { data, response, error in
          guard let response = response as? HTTPURLResponse, error == nil else {
            return continuation.resume(throwing: error ?? URLError(.badServerResponse))
          }
          continuation.resume(returning: (data ?? Data(), response))
        }
        task.resume()
        let isCancelled = state.withLock { state in
          state.task = task
          return state.isCancelled
        }
        if isCancelled { task.cancel() }
      }
    } onCancel: {
      let task = state.withLock { state in
        state.isCancelled = true
        return state.task
      }
      DispatchQueue.global().async { task?.cancel() }
    }
  }
}
