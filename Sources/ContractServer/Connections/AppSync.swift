import ContractBase
import ContractCore
import Foundation

/// What AWS AppSync's real-time protocol adds to the older `graphql-ws`, whose name it goes by.
enum AppSync {
  /// Amplify drops a connection on which no `ka` has come for this long.
  static let acknowledgement = Array(#"{"connectionTimeoutMs":300000}"#.utf8)

  private static let protocolPrefix = "header-"

  /// The headers that a client has packed into its opening request. Nil unless that request is for AppSync.
  ///
  /// They are in the query item `header` or in a second subprotocol. Newer Amplify sends them as real headers.
  static func credentials(in opening: HTTPRequest) -> Value? {
    let offered = (opening.headers["Sec-WebSocket-Protocol"] ?? "").split(separator: ",").map { String($0).trimmed }
    let packed =
      opening.url.queryItems.first { $0.name == "header" }?.value
      ?? offered.first { $0.hasPrefix(protocolPrefix) }.map { String($0.dropFirst(protocolPrefix.count)) }
    guard packed != nil || opening.url.segments.last == "realtime" else { return nil }
    // Either alphabet, with no padding, and with a `+` that the query has made a space.
    let digits = String((packed ?? "").map { $0 == "-" || $0 == " " ? "+" : $0 == "_" ? "/" : $0 })
    let json = Data(base64Encoded: digits + String(repeating: "=", count: (4 - digits.count % 4) % 4))
    return json.flatMap { try? DecodedRequest.json(Array($0)) } ?? Value(.null)
  }

  /// The request of a `start`, which is JSON in a string, and its headers. Nil for any other form of `start`.
  static func request(in payload: Value) -> (body: [UInt8], credentials: Value?)? {
    guard payload[.query] == nil, let text = payload[.data]?.string else { return nil }
    return (Array(text.utf8), payload[.extensions]?["authorization"])
  }
}
