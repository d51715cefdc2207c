import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

extension URLRequest {
  /// A POST to the test endpoint, as JSON unless `headers` say otherwise.
  package static func post(_ body: [UInt8], headers: [String: String] = [:]) -> URLRequest {
    var request = URLRequest(url: Fixture.endpoint)
    (request.httpMethod, request.httpBody) = ("POST", Data(body))
    request.allHTTPHeaderFields = headers.merging(["Content-Type": "application/json"]) { given, _ in given }
    return request
  }

  /// A multipart form, with a small file in each of the parts that `files` names.
  package static func form(_ fields: [String: String], files: [String]) -> URLRequest {
    let parts =
      fields.sorted(by: >).map { (#"name="\#($0)""#, $1) }
      + files.map { (#"name="\#($0)"; filename="\#($0).txt""#, "bytes") }
    let body = parts.map { "--B\r\nContent-Disposition: form-data; \($0)\r\n\r\n\($1)\r\n" }.joined() + "--B--\r\n"
    return post(Array(body.utf8), headers: ["Content-Type": "multipart/form-data; boundary=B"])
  }
}
