import ContractBase
import ContractCore
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

extension WireRequest {
  private static let jsonFields = [Header.jsonContent.name: Header.jsonContent.value]

  /// The request must have had its body read.
  package init(_ request: URLRequest) {
    self.init(
      method: request.httpMethod?.uppercased() ?? "GET", url: RequestURL(request.url?.absoluteString ?? ""),
      headers: request.allHTTPHeaderFields?.map(Header.init) ?? [], body: request.httpBody.map(Array.init) ?? [])
    original = request
  }

  /// `base` is used as the URL if it is this request's, which saves parsing it.
  package func urlRequest(base: URL) -> URLRequest {
    var request = URLRequest(url: base.absoluteString == url.text ? base : URL(lenient: url.text) ?? base)
    request.httpMethod = method
    if headers == [.jsonContent] {
      // Setting one header capitalizes its name, which is slow.
      request.allHTTPHeaderFields = Self.jsonFields
    } else {
      for header in headers { request.setValue(header.value, forHTTPHeaderField: header.name) }
    }
    if !body.isEmpty { request.httpBody = Data(body) }
    return request
  }
}

extension URL {
  /// Before iOS 17 and macOS 14, `URL(string:)` refuses a space or an accent, where later ones encode it.
  package init?(lenient text: String, relativeTo base: URL? = nil) {
    func parsed(_ text: String) -> URL? { URL(string: text, relativeTo: base) }
    guard let url = parsed(text) ?? Self.encodingInvalidCharacters(in: text).flatMap(parsed) else { return nil }
    self = url
  }

  package static func encodingInvalidCharacters(in text: String) -> String? {
    text.addingPercentEncoding(
      withAllowedCharacters: CharacterSet.urlQueryAllowed.union(CharacterSet(charactersIn: "%#")))
  }
}

extension WireReply {
  package init(_ response: HTTPURLResponse, body: Data) {
    let headers = response.allHeaderFields.map { Header("\($0.key)", "\($0.value)") }
    self.init(head: Head(status: response.statusCode, headers: headers), body: Array(body))
  }
}

extension URLRequest {
  /// Moves the bytes of `httpBodyStream`, which can be read only once, to `httpBody`.
  package mutating func drainBodyStream() throws {
    guard httpBody == nil, let stream = httpBodyStream else { return }
    if stream.streamStatus == .notOpen { stream.open() }
    defer { stream.close() }
    var body = Data()
    var buffer = [UInt8](repeating: 0, count: 1 << 16)
    // `hasBytesAvailable` can be false before the end, so only a read of 0 ends the loop.
    while case let count = stream.read(&buffer, maxLength: buffer.count), count != 0 {
      guard count > 0 else { throw stream.streamError ?? URLError(.requestBodyStreamExhausted) }
      guard body.count < 1 << 30 else { throw URLError(.dataLengthExceedsMaximum) }
      body.append(buffer, count: count)
    }
    httpBodyStream = nil
    httpBody = body
  }
}

extension HTTPURLResponse {
  private struct Made {
    let url: URL
    let head: WireReply.Head
    let response: HTTPURLResponse
  }

  private static let newest = Locked<Made?>(nil)

  /// Making one costs as much as the rest of an answer, and most are the same as the last.
  static func make(_ head: WireReply.Head, for url: URL) -> HTTPURLResponse? {
    if let made = newest.withLock({ $0 }), made.head == head, made.url == url { return made.response }
    let fields = Dictionary(Platform.deliverableHeaders(of: head).map { ($0.name, $0.value) }) { first, _ in first }
    let response = HTTPURLResponse(url: url, statusCode: head.status, httpVersion: "HTTP/1.1", headerFields: fields)
    newest.withLock { $0 = response.map { Made(url: url, head: head, response: $0) } }
    return response
  }
}
