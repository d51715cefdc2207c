import ContractBase
import ContractCore

/// The bytes of a reply's head and first part, and how the rest is then delimited.
struct ResponseHead {
  enum Body {
    case none, plain, chunked
  }

  private(set) var bytes: [UInt8] = []
  let body: Body
  let keepsAlive: Bool

  private static let reasons = [
    101: "Switching Protocols", 200: "OK", 201: "Created", 204: "No Content", 206: "Partial Content",
    304: "Not Modified", 400: "Bad Request", 401: "Unauthorized", 403: "Forbidden", 404: "Not Found",
    405: "Method Not Allowed", 408: "Request Timeout", 413: "Content Too Large", 431: "Request Header Fields Too Large",
    500: "Internal Server Error", 503: "Service Unavailable",
  ]

  /// A stub's own `Content-Length` is believed only if its parts are still to come.
  init(of reply: WireReply, to request: HTTPRequest, adding extra: [Header] = [], closes: Bool = false) {
    let reply = reply.encoded
    let status = reply.head.status
    let isBodiless = status < 200 || status == 204 || status == 304
    let length = reply.laterParts == nil ? String(reply.body.count) : reply.head.headers["Content-Length"]
    let isChunked = length == nil && !request.isOldVersion
    body = isBodiless || request.method == "HEAD" ? .none : isChunked ? .chunked : .plain
    keepsAlive = !closes && status >= 200 && request.keepsAlive && (length != nil || isChunked)
    var headers = reply.head.headers.filter { $0.isValid && !Self.isOurs($0) && extra[$0.name] == nil } + extra
    if !isBodiless, let length { headers.append(Header("Content-Length", length)) }
    if !isBodiless, isChunked { headers.append(Header("Transfer-Encoding", "chunked")) }
    if extra["Connection"] == nil, !keepsAlive || request.isOldVersion {
      headers.append(Header("Connection", keepsAlive ? "keep-alive" : "close"))
    }
    bytes += "HTTP/1.1 \(status) \(Self.reasons[status] ?? "Status")\r\n".utf8
    for header in headers { bytes += "\(header.name): \(header.value)\r\n".utf8 }
    bytes += "\r\n".utf8
    bytes += framed(reply.body)
  }

  private static func isOurs(_ header: Header) -> Bool {
    header.isNamed("Content-Length") || header.isNamed("Transfer-Encoding") || header.isNamed("Connection")
  }

  func framed(_ part: [UInt8]) -> [UInt8] {
    guard body == .chunked, !part.isEmpty else { return body == .none ? [] : part }
    return "\(String(part.count, radix: 16))\r\n".utf8 + part + "\r\n".utf8
  }

  var ending: [UInt8] { body == .chunked ? Array("0\r\n\r\n".utf8) : [] }
}

extension WireReply {
  /// The reply with its body packed as its `Content-Encoding` says. A header that can't be made true is left out.
  fileprivate var encoded: WireReply {
    guard let name = head.headers["Content-Encoding"] else { return self }
    var reply = self
    reply.head.headers.removeAll { $0.isNamed("Content-Encoding") }
    guard laterParts == nil else { return reply }
    let coding = ContentCoding(of: head.headers)
    // What isn't text is taken to be packed already, in a way that zlib doesn't have.
    guard coding != nil || body.firstInvalidUTF8 != nil else { return reply }
    reply.head.headers.append(Header("Content-Encoding", name))
    reply.body = coding?.packed(body) ?? body
    return reply
  }
}
