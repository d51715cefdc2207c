import ContractBase
import ContractCore

/// Keeps web pages from driving or reading the server, which any page in a browser on the machine can reach.
struct AccessPolicy: Sendable {
  private let origins: [String]
  private let isOnLoopback: Bool

  init(origins: [String], isOnLoopback: Bool) {
    self.origins = origins.map { ($0.hasSuffix("/") ? String($0.dropLast()) : $0).lowercased() }
    self.isOnLoopback = isOnLoopback
  }

  /// Why the request may not reach the stubs.
  func objection(to request: HTTPRequest) -> String? {
    if isOnLoopback, let objection = Self.objection(toHostOf: request) { return objection }
    if let origin = request.headers["Origin"] {
      return allows(origin, in: request)
        ? nil : "the origin \(origin.shortened()) isn't on loopback; allow it with --cors"
    }
    // A page's images and scripts are fetched with no Origin.
    guard request.headers["Sec-Fetch-Site"] == "cross-site", request.headers["Sec-Fetch-Dest"] != "document",
      case let page = RequestURL(request.headers["Referer"] ?? "").origin,
      !allows(page.isEmpty ? "null" : page, in: request)
    else { return nil }
    return "a page of \(page.isEmpty ? "the origin null" : page.shortened()) asked for this; allow it with --cors"
  }

  func objection(toAdmin request: HTTPRequest, isFromLoopback: Bool) -> String? {
    guard isFromLoopback else { return "the admin routes answer only callers on this machine" }
    if let objection = Self.objection(toHostOf: request) { return objection }
    let isOwn = request.headers["Origin"].map {
      $0.lowercased() == "http://" + (request.headers["Host"] ?? "").lowercased()
    }
    let isEmbedded =
      ["cross-site", "same-site"].contains(request.headers["Sec-Fetch-Site"])
      && request.headers["Sec-Fetch-Dest"] != "document"
    return isOwn == false || isEmbedded ? "the admin routes take no origin but their own" : nil
  }

  /// What lets a page read the reply, for a request that is allowed.
  func headers(for request: HTTPRequest) -> [Header] {
    guard let origin = request.headers["Origin"] else { return [] }
    return [
      Header("Access-Control-Allow-Origin", origin), Header("Access-Control-Allow-Credentials", "true"),
      Header("Vary", "Origin"),
    ]
  }

  func preflight(_ request: HTTPRequest) -> WireReply? {
    guard request.method == "OPTIONS", let method = request.headers["Access-Control-Request-Method"] else { return nil }
    var headers = [Header("Access-Control-Allow-Methods", method), Header("Access-Control-Max-Age", "600")]
    if let wanted = request.headers["Access-Control-Request-Headers"] {
      headers.append(Header("Access-Control-Allow-Headers", wanted))
    }
    return WireReply(head: .init(status: 204, headers: headers))
  }

  /// A page can point a name of its own at this machine, and is then of the same origin.
  private static func objection(toHostOf request: HTTPRequest) -> String? {
    guard let host = request.headers["Host"] else { return nil }
    let name = name(in: host)
    guard IPAddress(name) == nil, !isLoopback(name) else { return nil }
    return "the host \(host.shortened()) is neither localhost nor an IP address; use one of those, or --host 0.0.0.0"
  }

  private func allows(_ origin: String, in request: HTTPRequest) -> Bool {
    let origin = origin.lowercased()
    guard !origins.contains(origin), !origins.contains("*") else { return true }
    guard let separator = Array(origin.utf8).offset(of: Array("://".utf8)) else { return false }
    let name = Self.name(in: origin.utf8.dropFirst(separator + 3).text)
    // A native WebSocket client gives the server's own address as its origin.
    return Self.isLoopback(name) || (IPAddress(name) != nil && name == request.headers["Host"].map(Self.name))
  }

  private static func isLoopback(_ name: String) -> Bool {
    IPAddress(name)?.isLoopback ?? (name == "localhost" || name.hasSuffix(".localhost"))
  }

  /// Without its port or its brackets.
  private static func name(in authority: String) -> String {
    var name = Array(authority.lowercased().utf8)[...]
    if let colon = name.lastIndex(of: UInt8(ascii: ":")), name[(colon + 1)...].allSatisfy(\.isDigit) {
      name = name[..<colon]
    }
    return (name.first == UInt8(ascii: "[") && name.last == UInt8(ascii: "]") ? name.dropFirst().dropLast() : name).text
  }
}
