import ContractBase

/// The keys that a kind of mapping may have.
package struct MappingKeys: Sendable {
  let subject: String
  let names: [Name]
  /// Whether keys that start with `x-` are allowed, to hold anchors.
  let allowsExtensions: Bool

  package init(_ subject: String, _ names: String, allowsExtensions: Bool = false) {
    self.subject = subject
    self.names = names.split(separator: " ").map { Name(String($0)) }
    self.allowsExtensions = allowsExtensions
  }
}

/// Reads one mapping of a contract or a configuration, and throws a placed finding for what doesn't fit.
/// A null value counts as absent.
package struct Mapping {
  package let value: Value
  package let source: Source
  private let members: [Value.Member]
  private let code: FindingCode
  /// Whether it passes over unknown keys, and takes a Boolean for the word that it is written as where text is wanted.
  private let isLax: Bool

  package init(_ value: Value, keys: MappingKeys, in source: Source, code: FindingCode, isLax: Bool = false) throws {
    self.isLax = isLax
    self.value = value
    self.source = source
    self.code = code
    members = value.members ?? []
    guard value.members != nil else {
      throw fault("\(keys.subject) must be a mapping, but is \(value.summary)", at: value)
    }
    for member in members where !isLax && !keys.names.contains(member.key) {
      if keys.allowsExtensions, member.key.utf8.starts(with: "x-".utf8) { continue }
      let hint = Suggestions.hintOrChoices(for: member.key, among: keys.names)
      throw Finding(
        .unknownKey, "\(keys.subject) has no key \(member.key.description.shortened())\(hint)",
        at: source[member.keySpan]
      ).naming(member.key.description.shortened())
    }
    try checkDistinct(members)
  }

  package subscript(key: String) -> Value? {
    guard let value = members[Name(key)], !value.isNull else { return nil }
    return value
  }

  package func fault(_ message: String, at value: Value) -> Finding { Finding(code, message, at: source[value.span]) }

  package func mapping(_ key: String, keys: MappingKeys) throws -> Mapping? {
    try self[key].map { try Mapping($0, keys: keys, in: source, code: code, isLax: isLax) }
  }

  /// Any scalar, as text: `scenario: 404` means "404".
  package func text(_ value: Value, for key: String) throws -> String {
    if isLax, value.boolean != nil { return source[value.span].bytes.text }
    guard let text = value.string ?? value.number ?? value.boolean?.description else {
      throw fault("\(key) must be text, but is \(value.summary)", at: value)
    }
    return text
  }

  package func text(_ key: String) throws -> String? { try self[key].map { try text($0, for: key) } }

  /// One text, or a list of them.
  package func texts(_ key: String) throws -> [(text: String, value: Value)] {
    try self[key].map { $0.items ?? [$0] }?.map { (try text($0, for: key), $0) } ?? []
  }

  package func integer(_ key: String, in range: ClosedRange<Int>, _ expected: String) throws -> Int? {
    guard let value = self[key] else { return nil }
    guard let integer = value.integer, range.contains(integer) else {
      throw fault("\(key) must be \(expected), but is \(value.summary)", at: value)
    }
    return integer
  }

  /// A mapping whose keys are the user's own.
  package func entries(_ key: String) throws -> [Value.Member] {
    guard let value = self[key] else { return [] }
    guard let entries = value.members else {
      throw fault("\(key) must be a mapping, but is \(value.summary)", at: value)
    }
    try checkDistinct(entries)
    return entries
  }

  private func checkDistinct(_ members: [Value.Member]) throws {
    var finding: Finding?
    members.forEachRepeat { member, first in
      finding =
        finding
        ?? Finding(code, "the key \(member.key) is given twice", at: source[member.keySpan])
        .noting("the first is here", at: source[first.keySpan])
    }
    if let finding { throw finding }
  }
}
