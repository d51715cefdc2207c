import ContractBase

/// Values of `Content-Type`.
package enum MediaType {
  package static let json = "application/json"
  package static let yaml = "application/yaml"
  package static let text = "text/plain; charset=utf-8"
  package static let unknown = "application/octet-stream"

  package static let graphQLResponse = "application/graphql-response+json"
  package static let multipart = "multipart/mixed"
  package static let eventStream = "text/event-stream"

  package static let forSuffix = [
    "json": json, "txt": text, "html": "text/html; charset=utf-8", "htm": "text/html; charset=utf-8",
    "xml": "application/xml", "yaml": yaml, "yml": yaml, "csv": "text/csv", "png": "image/png", "jpg": "image/jpeg",
    "jpeg": "image/jpeg", "gif": "image/gif", "svg": "image/svg+xml", "pdf": "application/pdf",
  ]

  /// The type without its parameters, in lower case.
  package static func essence(of header: String) -> String {
    header == json ? header : header.utf8.prefix { $0 != ";" }.text.trimmed.lowercased()
  }

  package static func isJSON(_ header: String) -> Bool { header == json || essence(of: header).hasSuffix("json") }

  /// A parameter's value, without its quotes. `name` is in lower case.
  package static func parameter(_ name: String, of header: String) -> String? {
    var isQuoted = false
    let pieces = header.utf8.split { byte in
      if byte == "\"" { isQuoted.toggle() }
      return byte == ";" && !isQuoted
    }
    return pieces.map(\.text.trimmed).first { $0.lowercased().hasPrefix(name + "=") }
      .map { $0.utf8.dropFirst(name.utf8.count + 1).filter { $0 != "\"" }.text }
  }
}
