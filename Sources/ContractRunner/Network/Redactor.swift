import GraphQLContracts
import GraphQLSyntax

/// Keeps the values of `--header` out of what is printed or saved, since servers echo them in errors.
package struct Redactor: Sendable {
  private let secrets: [[UInt8]]

  package init(_ headers: [Header]) {
    // A server may echo only the token of "Bearer token", or one cookie's value, and JSON may escape it.
    let parts = headers.flatMap { header in
      [header.value]
        + header.value.utf8.split { $0 == " " || $0 == ";" || $0 == "=" }.filter { $0.count >= 8 }.map(\.text)
    }
    secrets = Set(parts + parts.map { String(Value($0).json.dropFirst().dropLast()) }).filter { !$0.isEmpty }
      .map { Array($0.utf8) }.sorted { $0.count > $1.count }
  }

  /// Hides each secret, and any start of one that was cut short with an ellipsis.
  package func redact(_ text: String) -> String {
    guard !secrets.isEmpty else { return text }
    let bytes = Array(text.utf8)
    var (output, offset) = ([UInt8](), 0)
    while offset < bytes.count {
      let length = secrets.lazy.compactMap { secret -> Int? in
        let shared = zip(secret, bytes[offset...]).prefix { $0 == $1 }.count
        guard shared == secret.count else {
          return shared >= 3 && bytes.has("…".utf8, at: offset + shared) ? shared : nil
        }
        // A short value, such as "1", is hidden only where it is a word of its own.
        let touchesWord =
          (offset > 0 && bytes[offset - 1].continuesName)
          || (offset + shared < bytes.count && bytes[offset + shared].continuesName)
        return shared < 8 && touchesWord ? nil : shared
      }.first
      output += length == nil ? [bytes[offset]] : Array("[hidden]".utf8)
      offset += length ?? 1
    }
    return output.text
  }

  package func redact(_ value: Value) -> Value {
    switch value.kind {
    case .string(let text): Value(redact(text))
    case .list(let items): Value(items.map(redact))
    case .object(let members): Value(.object(members.map { Value.Member($0.key, redact($0.value)) }))
    default: value
    }
  }
}
