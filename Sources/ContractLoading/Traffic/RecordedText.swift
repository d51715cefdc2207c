import ContractBase
import ContractCore
import Foundation

/// A file that holds requests and replies as strings. Headers lie beside those, so no excerpt may be cut from the file.
struct RecordedText {
  let source: Source

  /// A place that shows no text.
  func place(of value: Value) -> Location { source[value.span].withoutText }

  /// A text of its own, whose findings are at the value that holds it.
  func text(_ bytes: [UInt8], in value: Value) -> Source {
    Source(path: source.path, bytes: bytes, fixedPosition: source[value.span].position)
  }

  static func bytes(of value: Value, isBase64: Bool) -> [UInt8]? {
    guard let text = value.string else { return nil }
    return isBase64 ? Data(base64Encoded: text, options: .ignoreUnknownCharacters).map(Array.init) : Array(text.utf8)
  }

  /// JSON is checked in its place. Anything else, such as the parts of a stream, goes as it was saved.
  func body(_ bytes: [UInt8], in value: Value, contentType: String?) -> Body {
    let first = bytes.first { !$0.isWhitespace }
    guard first == UInt8(ascii: "{") || first == UInt8(ascii: "[") else {
      return Body(.data(bytes), contentType: contentType)
    }
    return Body(.found(Result { try JSONParser.parse(text(bytes, in: value)) }.mapError(Finding.init)))
  }

  /// Nil unless it is GraphQL, as `?query=shoes` isn't.
  func contract(for call: GraphQLCall, in request: Value, isSurelyGraphQL: Bool = false) -> FoundContract? {
    let asked: FoundContract.Request
    if let query = call.document?.text {
      guard isSurelyGraphQL || DocumentLiteral.opening(of: query) ?? .nothing != .nothing else { return nil }
      asked = .text(text(query, in: request), operation: call.operationName)
    } else if let id = call.persistedHash ?? call.documentID {
      asked = .persisted(id, operation: call.operationName)
    } else {
      return nil
    }
    let variables = call.variables.map { Value.Member($0.key, $0.value.placed(at: .none)) }
    return FoundContract(origin: .recording, location: place(of: request), request: asked, variables: variables)
  }
}

extension Location {
  var withoutText: Location { .line(position.line, column: position.column, of: path) }
}
