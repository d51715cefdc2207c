import ContractBase
import GraphQLSyntax

/// A request in JSON text that may have holes: at the top, in a batch, or as the `payload` of a socket's message.
struct RequestText {
  let query: Source
  var variables: Source?
  var operationName: Source?

  /// The values of one object's keys, by where they start.
  private struct Object {
    let mayBeRequest: Bool
    var query: Int?
    var operationName: Int?
    var variables: Range<Int>?
  }

  /// The text needn't be JSON, since a document is often put into it with no escapes.
  static func all(in source: Source) throws -> [RequestText] {
    guard source.bytes.contains("\"query\"") else { return [] }
    let text = HoledText(source)
    let bytes = text.bytes
    var requests: [RequestText] = []
    var open: [(object: Object, start: Int, key: ArraySlice<UInt8>)] = []
    var key: ArraySlice<UInt8> = []
    var offset = 0
    func close() throws {
      guard let (object, start, key) = open.popLast() else { return }
      if key.elementsEqual("variables".utf8), !open.isEmpty { open[open.count - 1].object.variables = start..<offset }
      guard object.mayBeRequest, let query = try object.query.flatMap({ try string(at: $0, in: source) }) else {
        return
      }
      requests.append(
        RequestText(
          query: query, variables: try object.variables.map { try part($0, of: source) },
          operationName: try object.operationName.flatMap { try string(at: $0, in: source) }))
    }
    while case let next = bytes.offset(of: "\"", "{", or: "}", from: offset), next < bytes.count {
      offset = next + 1
      switch bytes[next] {
      case "{":
        open.append(
          (Object(mayBeRequest: open.isEmpty || (open.count == 1 && key.elementsEqual("payload".utf8))), next, key))
      case "}":
        try close()
      default:
        let isValue = !key.isEmpty && !open.isEmpty && bytes[..<next].last { !$0.isWhitespace } == UInt8(ascii: ":")
        let isQuery = isValue && key.elementsEqual("query".utf8)
        if isValue, key.elementsEqual("operationName".utf8) { open[open.count - 1].object.operationName = next }
        if isQuery { open[open.count - 1].object.query = next }
        offset = text.endOfString(at: next, spanningLines: isQuery)
        key = text.next(from: offset) == ":" ? bytes[next..<offset].dropFirst().dropLast() : []
      }
    }
    while !open.isEmpty { try close() }
    return requests
  }

  /// A server refuses a request whose `operationName` isn't in its document.
  func fault(inNameOf document: Document) -> Finding? {
    guard let name = operationName, !name.bytes.isEmpty, !(name.bytes + query.bytes).contains(where: \.isHole),
      !document.operations.contains(where: { $0.name?.isSpelled(name.bytes.text) == true })
    else { return nil }
    let hint = Suggestions.hintOrChoices(
      for: name.bytes.text, among: document.operations.compactMap(\.name?.description))
    return Finding(
      .unknownOperation, "this request's document has no operation named \(name.bytes.text.shortened())\(hint)",
      at: name[Span(0, name.bytes.count)].resolved)
  }

  private static func part(_ range: Range<Int>, of source: Source) throws -> Source {
    var splice = Splice(source)
    try splice.copy(source[Span(range.lowerBound, range.upperBound)])
    return splice.finished(joiningPieces: true)
  }

  private static func string(at quote: Int, in source: Source) throws -> Source? {
    let bytes = source.bytes
    var splice = Splice(source)
    var offset = quote + 1
    while case let end = bytes.offset(of: "\"", "\\", or: "\"", from: offset), end + 1 < bytes.count {
      try splice.copy(source[Span(offset, end)])
      guard bytes[end] == "\\" else { return splice.finished(joiningPieces: true) }
      let escaped = bytes[end + 1]
      try splice.insert(
        ["nrt".utf8.contains(escaped) ? UInt8(ascii: "\n") : escaped], replacing: source[Span(end, end + 2)])
      offset = end + 2
    }
    return nil
  }
}
