import GraphQLSyntax

/// Values of `Content-Type`.
enum MediaType {
  static let json = "application/json"
  static let yaml = "application/yaml"
  static let text = "text/plain; charset=utf-8"
  static let unknown = "application/octet-stream"

  static let forSuffix = [
    "json": json, "txt": text, "html": "text/html; charset=utf-8", "htm": "text/html; charset=utf-8",
    "xml": "application/xml", "yaml": yaml, "yml": yaml, "csv": "text/csv", "png": "image/png", "jpg": "image/jpeg",
    "jpeg": "image/jpeg", "gif": "image/gif", "svg": "image/svg+xml", "pdf": "application/pdf",
  ]

  /// The type without its parameters, in lower case.
  static func essence(of header: String) -> String {
    header == json ? header : header.utf8.prefix { $0 != ";" }.text.trimmed.lowercased()
  }

  static func isJSON(_ header: String) -> Bool { header == json || essence(of: header).hasSuffix("json") }
}
