import ContractBase
import ContractCore

struct HTTPRequest: Equatable, Sendable {
  var method = ""
  var target = ""
  /// HTTP/1.0 has no chunks, and closes its connection unless it says otherwise.
  var isOldVersion = false
  var headers: [Header] = []
  var body: [UInt8] = []
  var unpackedBody: [UInt8]?

  /// The comma-separated words of every header of that name, in lower case.
  func tokens(of name: String) -> [String] {
    headers.filter { $0.isNamed(name) }.flatMap { $0.value.utf8.split(separator: UInt8(ascii: ",")) }
      .map { $0.text.trimmed.lowercased() }
  }

  var keepsAlive: Bool {
    isOldVersion ? tokens(of: "Connection").contains("keep-alive") : !tokens(of: "Connection").contains("close")
  }

  var url: RequestURL {
    let isPath = target.utf8.first == UInt8(ascii: "/")
    return RequestURL(isPath ? "http://\(headers["Host"] ?? "127.0.0.1")\(target)" : target, isOnAnyOrigin: true)
  }

  /// A browser says so in one of these ways, whatever page it shows.
  var isFromBrowser: Bool {
    headers["Origin"] != nil || headers["Sec-Fetch-Site"] != nil || headers["User-Agent"]?.hasPrefix("Mozilla/") == true
  }

  /// Whether it asks for what a browser looks for on any site that it opens.
  var isStray: Bool {
    method == "GET"
      && ["/favicon.ico", "/apple-touch-icon", "/.well-known/appspecific/"].contains {
        target.utf8.starts(with: $0.utf8)
      }
  }

  var wire: WireRequest {
    var wire = WireRequest(method: method, url: url, headers: headers, body: body)
    wire.unpackedBody = unpackedBody
    return wire
  }
}
