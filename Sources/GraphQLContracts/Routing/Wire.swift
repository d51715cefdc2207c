import Foundation
import GraphQLSyntax

/// An HTTP request as plain values. Adapters, such as the `URLProtocol`, make these.
package struct WireRequest: Sendable {
  package var method: String
  package var url: RequestURL
  package var headers: [Header] = []
  package var body: [UInt8] = []

  package init(method: String, url: RequestURL, headers: [Header] = [], body: [UInt8] = []) {
    self.method = method
    self.url = url
    self.headers = headers
    self.body = body
  }

  /// A GraphQL request. With no `query`, it is a persisted query that only names its operation.
  package init(method: String, url: String, query: [UInt8]?, operationName: String?, variables: [Value.Member]) {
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
      self.url = RequestURL(base + (base.utf8.contains(0x3F) ? "&" + added.dropFirst() : added))
      return
    }
    body.reserveCapacity((query?.count ?? 0) * 9 / 8 + 128)
    func add(_ key: String, _ write: (inout [UInt8]) -> Void) {
      body.append(body.isEmpty ? 0x7B : 0x2C)
      body.appendQuoted(key)
      body.append(0x3A)
      write(&body)
    }
    if let query { add("query") { $0.appendQuoted(query) } }
    if let operationName { add("operationName") { $0.appendQuoted(operationName) } }
    if let variables { add("variables") { variables.writeJSON(to: &$0) } }
    if let extensions { add("extensions") { extensions.writeJSON(to: &$0) } }
    body.append(0x7D)
    headers = [Header("Content-Type", "application/json")]
  }
}

/// An HTTP reply, or a transport failure, as plain values.
package struct WireReply: Sendable {
  package var status = 200
  package var headers: [Header] = []
  package var body: [UInt8] = []
  package var delay = 0.0
  package var error: (any Error)?

  static func json(_ body: [UInt8]) -> WireReply {
    WireReply(headers: [Header("Content-Type", "application/json")], body: body)
  }

  package static func failure(_ code: URLError.Code, _ message: String) -> WireReply {
    WireReply(error: URLError(code, userInfo: [NSLocalizedDescriptionKey: message]))
  }
}
