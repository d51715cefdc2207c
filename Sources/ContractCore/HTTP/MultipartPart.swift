import ContractBase

/// One part of a `multipart/form-data` body (RFC 7578).
package struct MultipartPart: Sendable {
  package let name: String
  package let filename: String?
  package let contentType: String?
  package let bytes: [UInt8]

  /// What is wrong with a form's delimiters, so that its parts can't be told apart.
  package static func fault(inForm body: [UInt8], contentType: String) -> HTTPFault? {
    guard let boundary = MediaType.parameter("boundary", of: contentType) else {
      return HTTPFault(400, "its Content-Type is multipart/form-data, but has no boundary")
    }
    guard !body.contains("\r\n--\(boundary)--") else { return nil }
    return HTTPFault(
      400, "its form must end with CR LF and then --\(boundary.shortened())--, and each of its lines with CR LF")
  }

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
