import ContractBase
import ContractCore
import ContractEngine
import GraphQLSyntax
import SwiftSource

/// JSON in a fixture or in Swift that may be a stubbed reply. Only a project can tell, and say to what.
package struct FoundReply: Sendable {
  enum Content: Sendable {
    case json(ValueDocument)
    /// A text that doesn't parse, and why.
    case broken(Finding, text: [UInt8])
  }

  let form: Pairing.Form
  let name: String
  let location: Location
  var body: Content
  /// The names around it, which may repeat its operation's.
  let hints: [String]
  var annotation: SwiftAnnotation?
  /// Whether it lies in a larger value, or in the app's own code, so that a key named `data` says little.
  var mayBeChance = false
  /// Findings for the holes that hide part of it.
  var doubts: [Finding] = []

  /// Each item, if it is a list of replies; or else itself, and the replies that it may wrap, as a socket's message does.
  var batch: [FoundReply] {
    guard case .json(let document) = body, !document.root.hasEnvelope else { return [self] }
    func reply(_ value: Value, mayBeChance: Bool) -> FoundReply {
      var reply = self
      let findings = document.findings.filter { $0.location.map { value.span.range.contains($0.span.start) } == true }
      reply.body = .json(ValueDocument(root: value, source: document.source, findings: findings))
      reply.mayBeChance = reply.mayBeChance || mayBeChance
      return reply
    }
    if let items = document.root.items, !items.isEmpty, items.allSatisfy(\.hasEnvelope) {
      return items.map { reply($0, mayBeChance: false) }
    }
    func wrapped(in value: Value) -> [Value] {
      value[.data]?.members != nil ? [value] : (value.items ?? value.members?.map(\.value) ?? []).flatMap(wrapped)
    }
    // A dictionary's inner ones are literals of their own.
    return [self]
      + (form == .dictionary || namedOperation != nil
        ? [] : wrapped(in: document.root).map { reply($0, mayBeChance: true) })
  }

  /// The operation that a comment says it answers.
  var namedOperation: NameUse? { if case .operation(let use) = annotation?.order { use } else { nil } }
}

extension Finding {
  /// The text such as `#ARTICLE#` at which JSON stopped parsing, which a test may replace before it sends the file.
  package var marker: String? {
    guard code == .invalidJSON, let location else { return nil }
    let text = location.source.bytes[location.span.start...].prefix(80).prefix {
      !$0.isWhitespace && !",]\"".utf8.contains($0)
    }
    let marker = text.first == UInt8(ascii: "$") || text.first == UInt8(ascii: "{") ? text : text.prefix { $0 != "}" }
    let isMarked = marker.first.map { "#%$<@_".utf8.contains($0) || $0.isUppercase } == true
    return isMarked && marker.count > 1 ? marker.text : nil
  }
}

extension Value {
  /// Whether it has the keys that a GraphQL reply has at its top.
  var hasEnvelope: Bool { self[.data] != nil || self[.errors] != nil }
}

extension SwiftAnnotation {
  var uncheckedReason: String? { if case .unchecked(let reason) = order { reason } else { nil } }
  var isIgnore: Bool { if case .ignore = order { true } else { false } }
  var isWaiver: Bool { isIgnore || uncheckedReason != nil }
}
