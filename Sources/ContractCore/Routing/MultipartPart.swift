import GraphQLSyntax

/// One part of a `multipart/form-data` body (RFC 7578).
package struct MultipartPart: Sendable {
  package let name: String
  package let filename: String?
  package let contentType: String?
  package let bytes: [UInt8]

  static func parts(of body: [UInt8], contentType: String) -> [MultipartPart] {
    guard let boundary = parameter("boundary", of: contentType) else { return [] }
    let body = Array("\r\n".utf8) + body
    let delimiter = Array("\r\n--\(boundary)".utf8)
    var parts: [MultipartPart] = []
    var start = body.offset(of: delimiter)
    while let open = start, let close = body.offset(of: delimiter, from: open + delimiter.count) {
      start = close
      let part = Array(body[(open + delimiter.count)..<close])
      guard let gap = part.offset(of: Array("\r\n\r\n".utf8)) else { continue }
      let headers = part[..<gap].split(whereSeparator: \.isLineBreak).map { line in
        Header(line.prefix { $0 != ":" }.text, line.drop { $0 != ":" }.dropFirst().text.trimmed)
      }
      guard let disposition = headers["Content-Disposition"], let name = parameter("name", of: disposition) else {
        continue
      }
      parts.append(
        MultipartPart(
          name: name, filename: parameter("filename", of: disposition), contentType: headers["Content-Type"],
          bytes: Array(part[(gap + 4)...])))
    }
    return parts
  }

  private static func parameter(_ name: String, of header: String) -> String? {
    var isQuoted = false
    let pieces = header.utf8.split { byte in
      if byte == "\"" { isQuoted.toggle() }
      return byte == ";" && !isQuoted
    }
    return pieces.map(\.text.trimmed).first { $0.lowercased().hasPrefix(name + "=") }
      .map { $0.utf8.dropFirst(name.utf8.count + 1).filter { $0 != "\"" }.text }
  }
}
