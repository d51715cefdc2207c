import ContractBase
import Foundation

/// A URL, split and decoded on demand. Each part is decoded once only, and in a query `+` is a space.
package struct RequestURL: Sendable {
  package let text: String
  /// Whether it came to a server that stands in for every host.
  private let isOnAnyOrigin: Bool

  package init(_ text: String, isOnAnyOrigin: Bool = false) {
    self.text = text
    self.isOnAnyOrigin = isOnAnyOrigin
  }

  private var parts: (origin: ArraySlice<UInt8>, path: ArraySlice<UInt8>, query: ArraySlice<UInt8>) {
    let bytes = Array(text.utf8).prefix { $0 != "#" }
    let head = bytes.prefix { $0 != "?" }
    let scheme = head.prefix { $0.isLetter }
    let authority = !scheme.isEmpty && head[scheme.endIndex...].starts(with: "://".utf8) ? scheme.endIndex + 3 : nil
    let pathStart = authority.map { head[$0...].firstIndex(of: UInt8(ascii: "/")) ?? head.endIndex } ?? 0
    return (head[..<pathStart], head[pathStart...], bytes[head.endIndex...].dropFirst())
  }

  /// The scheme, host and port, in lower case.
  package var origin: String { parts.origin.text.lowercased() }
  package var path: String { parts.path.isEmpty ? "/" : parts.path.text }
  package var query: String? { parts.query.isEmpty ? nil : parts.query.text }
  package var segments: [String] {
    parts.path.split(separator: UInt8(ascii: "/")).map { Self.decoded($0, isForm: false) }
  }
  package var queryItems: [(name: String, value: String)] {
    text.utf8.contains(UInt8(ascii: "?")) ? Self.formItems(parts.query) : []
  }

  /// The URL with all that needs it percent-encoded.
  var encoded: String {
    origin + "/" + segments.map { Self.escaped($0) }.joined(separator: "/") + Self.queryString(queryItems)
  }

  /// The URL without its credentials and its query, either of which may be secret.
  package var redacted: String {
    let (origin, path, _) = parts
    guard let at = origin.lastIndex(of: UInt8(ascii: "@")), let slash = origin.firstIndex(of: UInt8(ascii: "/")) else {
      return (origin + path).text
    }
    return (origin[...(slash + 1)] + origin[(at + 1)...] + path).text
  }

  package static func formItems(_ form: ArraySlice<UInt8>) -> [(name: String, value: String)] {
    form.split(separator: UInt8(ascii: "&")).map { item in
      let name = item.prefix { $0 != "=" }
      return (decoded(name, isForm: true), decoded(item[name.endIndex...].dropFirst(), isForm: true))
    }
  }

  static func queryString(_ items: [(name: String, value: String)]) -> String {
    items.isEmpty ? "" : "?" + items.map { "\(escaped($0.name))=\(escaped($0.value))" }.joined(separator: "&")
  }

  /// Those of RFC 3986.
  private static let unreserved = CharacterSet(
    charactersIn: "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~")

  static func escaped(_ text: String) -> String {
    text.addingPercentEncoding(withAllowedCharacters: unreserved) ?? text
  }

  private static func decoded(_ bytes: ArraySlice<UInt8>, isForm: Bool) -> String {
    let text = bytes.map { isForm && $0 == "+" ? UInt8(ascii: " ") : $0 }.text
    return text.removingPercentEncoding ?? text
  }
}

extension RequestURL {
  func isOn(_ origin: String) -> Bool { isOnAnyOrigin || self.origin == origin }

  /// Whether it has the origin and the path of `other`, and at least its query items. A path alone is on any origin.
  package func includes(_ other: RequestURL) -> Bool {
    let items = queryItems
    return (other.origin.isEmpty || isOn(other.origin)) && segments == other.segments
      && other.queryItems.allSatisfy { wanted in items.contains { $0 == wanted } }
  }
}
