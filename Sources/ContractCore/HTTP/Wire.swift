import ContractBase
import Foundation

/// An HTTP request as plain values. Adapters, such as the `URLProtocol`, make these.
package struct WireRequest: Sendable {
  package var method: String
  package var url: RequestURL
  package var headers: [Header] = []
  package var body: [UInt8] = []
  /// The body without its `Content-Encoding`, if it has one that is known.
  package var unpackedBody: [UInt8]?
  /// Whether it came as a WebSocket's message, so that each result is to be a part of its own, with no framing.
  package var isMessage = false
  /// Whether it came on a connection that runs no query or mutation, as AppSync's real-time one.
  package var mustBeSubscription = false
  /// The request in its adapter's own form, which is carried along and never read.
  package var original: (any Sendable)?

  package init(method: String, url: RequestURL, headers: [Header] = [], body: [UInt8] = []) {
    self.method = method
    self.url = url
    self.headers = headers
    self.body = body
  }

  /// A GraphQL request. With no `query`, it is a persisted query that only names its operation.
  package init(
    method: String, url: String, query: [UInt8]?, operationName: String?, variables: [Value.Member],
    onError: String? = nil
  ) {
    let variables = variables.isEmpty ? nil : Value(.object(variables))
    let extensions =
      query != nil
      ? nil
      : Value(object: [
        "persistedQuery": Value(object: ["version": Value(1), "sha256Hash": Value(String(repeating: "0", count: 64))])
      ])
    self.init(method: method, url: RequestURL(url))
    if method == "GET" {
      let items = [
        ("query", query?.text), ("operationName", operationName), ("variables", variables?.json),
        ("extensions", extensions?.json),
      ]
      let added = RequestURL.queryString(items.compactMap { name, value in value.map { (name, $0) } })
      let base = url.utf8.prefix { $0 != "#" }.text
      self.url = RequestURL(base + (base.utf8.contains(UInt8(ascii: "?")) ? "&" + added.dropFirst() : added))
      return
    }
    body = Value(object: [
      "query": query.map { Value($0.text) }, "operationName": operationName.map(Value.init), "variables": variables,
      "extensions": extensions, "onError": onError.map(Value.init),
    ]).jsonBytes()
    headers = [.jsonContent]
  }
}

extension WireRequest {
  /// The most that a server reads of a body, and that anyone unpacks of one. `docs/reference/limits.md` states this.
  package static let bodyLimit = 32 << 20

  /// What its body says, however it was packed.
  package var content: [UInt8] { unpackedBody ?? body }

  /// For a body that says it is packed in a way that can't be read. Servers pass over a value that is no compression.
  package var codingFault: HTTPFault? {
    guard unpackedBody == nil, !body.isEmpty, let name = headers["Content-Encoding"]?.lowercased(),
      ["br", "zstd", "compress"].contains(name) || name.hasByte(",")
    else { return nil }
    return HTTPFault(415, "its body has Content-Encoding: \(name.shortened()), but only gzip and deflate can be read")
  }

  /// Whether it is surely meant for GraphQL, however malformed it is. A REST request may have a `query` too.
  package var isAimedAtGraphQL: Bool {
    url.segments.last?.lowercased() ?? "graphql" == "graphql" || isMessage
      || Acceptance(of: self).prefersGraphQLResponse
  }

  /// With its port, and no scheme.
  package var host: String {
    headers["Host"] ?? url.origin.split(separator: "/").last?.split(separator: "@").last.map(String.init) ?? ""
  }
}

/// An HTTP reply as plain values: a head, and then the parts of its body. Or else a transport failure.
package struct WireReply: Sendable {
  package struct Head: Equatable, Sendable {
    package var status: Int
    package var headers: [Header]

    package init(status: Int = 200, headers: [Header] = []) {
      self.status = status
      self.headers = headers
    }

    package var isSuccess: Bool { (200..<300).contains(status) }
  }

  /// The parts that are still to come once the head and the first have gone out. A throw drops the connection.
  package typealias LaterParts = AsyncThrowingStream<[UInt8], any Error>

  package var head: Head
  /// The first part, which for most replies is the only one.
  package var body: [UInt8]
  package var laterParts: LaterParts?
  /// What may be sent between parts to keep the connection alive, if the protocol has such a thing.
  package var heartbeat: [UInt8]?
  package var delay = 0.0
  package var error: (any Error)?

  package init(head: Head = Head(), body: [UInt8] = [], error: (any Error)? = nil) {
    self.head = head
    self.body = body
    self.error = error
  }

  package static func json(_ body: [UInt8], status: Int = 200) -> WireReply {
    WireReply(head: Head(status: status, headers: [.jsonContent]), body: body)
  }

  /// A reply of one GraphQL error, which any client can show.
  package static func error(_ status: Int, _ message: String) -> WireReply {
    json(Value(data: nil, errors: Value([Value(message)])).jsonBytes(), status: status)
  }

  package static func failure(_ code: URLError.Code, _ message: String) -> WireReply {
    WireReply(error: URLError(code, userInfo: [NSLocalizedDescriptionKey: message]))
  }

  /// The reply with all its parts as one, for a way of sending that has no streams.
  package func gathered() async -> WireReply {
    guard let laterParts else { return self }
    var whole = self
    whole.laterParts = nil
    do { for try await part in laterParts { whole.body += part } } catch { whole.error = error }
    return whole
  }
}
