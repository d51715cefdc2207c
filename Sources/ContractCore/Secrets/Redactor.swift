import ContractBase
import Foundation

/// Finds the echoes of secret values in a text, and hides them.
package struct Redactor: Sendable {
  /// What our messages put before a number that they quote.
  static let numberOpening = "the number "
  /// A shorter value would too often be in data by chance.
  static var leastEcho: Int { 4 }
  /// Each value is looked for at every byte, so a reply with thousands of tokens would take minutes.
  private static var credentialLimit: Int { 256 }

  private var secrets: [Secret]

  private init(texts: some Sequence<String>) {
    secrets = Set(texts).filter { !$0.isEmpty }.map { Secret(bytes: Array($0.utf8)) }
  }

  package init(_ headers: [Header]) {
    // A server may echo only the token of "Bearer token", one cookie's value, or what it decoded.
    let values = headers.map(\.value).flatMap { [$0, $0.removingPercentEncoding ?? $0] }
    let words = values.flatMap { $0.utf8.split { " ;,".utf8.contains($0) } }.flatMap { item in
      // A cookie's name is no secret, and may well be a field's name too.
      item.split(separator: UInt8(ascii: "=")).dropFirst().isEmpty
        ? item.split { "=\"".utf8.contains($0) } : item.drop { $0 != "=" }.split { "=\"".utf8.contains($0) }
    }.map(\.text)
    let decoded = values.filter { $0.hasPrefix("Basic ") }.compactMap { Data(base64Encoded: String($0.dropFirst(6))) }
      .flatMap { $0.split(separator: UInt8(ascii: ":"), maxSplits: 1) }.map { Array($0).text }
    self.init(texts: values + (words + decoded).filter { $0.utf8.count >= 8 })
  }

  /// For the strings and numbers that were given as credentials.
  package init(credentials: [Value]) {
    self.init(texts: credentials.prefix(Self.credentialLimit).compactMap { $0.string ?? $0.number })
  }

  package static func + (left: Redactor, right: Redactor) -> Redactor {
    var both = left
    both.secrets += right.secrets
    return both
  }

  package var isEmpty: Bool { secrets.isEmpty }

  /// For text that no server wrote, where a short value is no echo.
  package var ignoringShortValues: Redactor { ignoringValues(shorterThan: Secret.shortLimit) }

  func ignoringValues(shorterThan length: Int) -> Redactor {
    var redactor = self
    redactor.secrets.removeAll { $0.bytes.count < length }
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
    return replacingEchoes(in: Array(text.utf8)) { _ in Array(Credential.mark.utf8) }.text
  }

  /// For a message of ours, in which only what is quoted can be a value. Its names and its keys stay.
  func redactQuotations(in message: String) -> String {
    let text = Array(message.utf8)
    var output: [UInt8] = []
    var offset = 0
    while offset < text.count {
      let isString = text[offset] == "\""
      let start = offset + (!isString && text.has(Self.numberOpening.utf8, at: offset) ? Self.numberOpening.count : 1)
      var end = start
      if isString {
        while end < text.count, text[end] != "\"" { end = min(end + (text[end] == "\\" ? 2 : 1), text.count) }
      } else if start > offset + 1 {
        end = text[start...].prefix { !" ,;".utf8.contains($0) }.endIndex
      }
      let isKey = text.has("\":".utf8, at: end)
      let next = min(end + (isString ? 1 : 0), text.count)
      output += text[offset..<start]
      output += (isKey ? text[start..<end].text : redact(text[start..<end].text)).utf8
      output += text[end..<next]
      offset = next
    }
    return output.text
  }

  /// Whether a string or a number holds an echo.
  func isEchoed(in leaf: Value) -> Bool {
    guard !isEmpty, let text = (leaf.string ?? leaf.number).map({ Array($0.utf8) }) else { return false }
    return text.indices.contains { offset in
      secrets.contains { $0.bytes.count >= Self.leastEcho && $0.endOfEcho(in: text, at: offset) != nil }
    }
  }

  /// Every other byte keeps its place, and so does a key that is spelled as a secret, such as `password`.
  package func mask(_ bytes: [UInt8]) -> [UInt8] {
    replacingEchoes(in: bytes) { echo in
      let isKey =
        bytes[echo].allSatisfy(\.isLetter) && [":", "\":"].contains { bytes.has($0.utf8, at: echo.upperBound) }
      return isKey ? Array(bytes[echo]) : Array(repeating: UInt8(ascii: "*"), count: echo.count)
    }
  }

  private func replacingEchoes(in text: [UInt8], with replacement: (Range<Int>) -> [UInt8]) -> [UInt8] {
    var output: [UInt8] = []
    var copied = 0
    for offset in text.indices where offset >= copied {
      var end = offset
      for secret in secrets { end = max(end, secret.endOfEcho(in: text, at: offset) ?? end) }
      guard end > offset else { continue }
      output += text[copied..<offset] + replacement(offset..<end)
      copied = end
    }
    return copied == 0 ? text : output + text[copied...]
  }
}
