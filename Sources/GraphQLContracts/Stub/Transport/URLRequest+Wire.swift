import Foundation
import GraphQLSyntax

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

extension WireRequest {
  /// The request must have had its body read.
  package init(_ request: URLRequest) {
    self.init(
      method: request.httpMethod?.uppercased() ?? "GET", url: RequestURL(request.url?.absoluteString ?? ""),
      headers: request.allHTTPHeaderFields?.map(Header.init) ?? [], body: request.httpBody.map(Array.init) ?? [])
  }

  /// `base` is used as the URL if it is this request's, which saves parsing it.
  package func urlRequest(base: URL) -> URLRequest {
    var request = URLRequest(url: base.absoluteString == url.text ? base : URL(string: url.text) ?? base)
    request.httpMethod = method
    for header in headers { request.setValue(header.value, forHTTPHeaderField: header.name) }
    if !body.isEmpty { request.httpBody = Data(body) }
    return request
  }
}

extension WireReply {
  package init(_ response: HTTPURLResponse, body: Data) {
    self.init(
      status: response.statusCode, headers: response.allHeaderFields.map { Header("\($0.key)", "\($0.value)") },
      body: Array(body))
  }
}
