import ContractCore
import Foundation
import GraphQLSyntax

/// Keeps the values of `--header` out of what is printed or saved, since servers echo them.
package struct Redactor: Sendable {
  private var secrets: [Secret]

  package init(_ headers: [Header]) {
    // A server may echo only the token of "Bearer token", one cookie's value, or what it decoded.
    let values = headers.map(\.value).flatMap { [$0, $0.removingPercentEncoding ?? $0] }
    let words = values.flatMap { $0.utf8.split { " ;,=\"".utf8.contains($0) } }.map(\.text)
    let decoded = values.filter { $0.hasPrefix("Basic ") }.compactMap { Data(base64Encoded: String($0.dropFirst(6))) }
      .flatMap { $0.split(separator: UInt8(ascii: ":"), maxSplits: 1) }.map { Array($0).text }
    secrets = Set(values + (words + decoded).filter { $0.utf8.count >= 8 }).filter { !$0.isEmpty }
      .map { Secret(bytes: Array($0.utf8)) }
  }

  var isEmpty: Bool { secrets.isEmpty }

  /// For text that no server wrote, where a short value is no echo.
  package var ignoringShortValues: Redactor {
    var redactor = self
    redactor.secrets.removeAll(where: \.isShort)
    return redactor
  }

  /// For text in which a change could be wrong, such as a schema's names and defaults: only a token is this long.
  package var ignoringAllButTokens: Redactor {
    var redactor = self
    redactor.secrets.removeAll { $0.bytes.count < 16 || !$0.bytes.contains(where: \.isDigit) }
    return redactor
  }

  package func redact(_ text: String) -> String {
    guard !isEmpty else { return text }
    return replacingEchoes(in: Array(text.utf8)) { _ in Array("[hidden]".utf8) }.text
  }

  package func redact(_ value: Value) -> Value {
    switch value.kind {
    case .string(let text): Value(redact(text))
    case .list(let items): Value(items.map(redact))
    case .object(let members): Value(.object(members.map { Value.Member(redact($0.key), redact($0.value)) }))
    default: value.number.map { ignoringShortValues.redact($0) != $0 } == true ? Value(0) : value
    }
  }

  func redact(_ name: Name) -> Name { Name(ignoringShortValues.redact(name.description)) }

  /// Every other byte keeps its place.
  func mask(_ bytes: [UInt8]) -> [UInt8] {
    replacingEchoes(in: bytes) { Array(repeating: UInt8(ascii: "*"), count: $0) }
  }

  private func replacingEchoes(in text: [UInt8], with replacement: (_ length: Int) -> [UInt8]) -> [UInt8] {
    var output: [UInt8] = []
    var copied = 0
    for offset in text.indices where offset >= copied {
      var end = offset
      for secret in secrets { end = max(end, secret.endOfEcho(in: text, at: offset) ?? end) }
      guard end > offset else { continue }
      output += text[copied..<offset] + replacement(end - offset)
      copied = end
    }
    return copied == 0 ? text : output + text[copied...]
  }
}
