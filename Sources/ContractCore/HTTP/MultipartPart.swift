import ContractBase

/// One part of a `multipart/form-data` body (RFC 7578).
package struct MultipartPart: Sendable {
  package let name: String
  package let filename: String?
  package let contentType: String?
  package let bytes: [UInt8]

  static func parts(of body: [UInt8], contentType: String) -> [MultipartPart] {
    guard let boundary = MediaType.parameter("boundary", of: contentType) else { return [] }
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
      guard let disposition = headers["Content-Disposition"], let name = MediaType.parameter("name", of: disposition)
      else {
        continue
      }
      parts.append(
        MultipartPart(
          name: name, filename: MediaType.parameter("filename", of: disposition), contentType: headers["Content-Type"],
          bytes: Array(part[(gap + 4)...])))
    }
    return parts
  }

}
