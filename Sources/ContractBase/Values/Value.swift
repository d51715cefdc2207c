/// A JSON or YAML value, or a GraphQL literal, with the span that it was read from.
package struct Value: Sendable {
  package enum Kind: Sendable {
    case null
    case boolean(Bool)
    /// A number in JSON's syntax, as it was written.
    case number(String)
    case string(String)
    /// Only in GraphQL.
    case enumValue(Name)
    /// Only in GraphQL, and in a body for a request's variable whose value can't be known.
    case variable(Name)
    case list([Value])
    case object([Member])
  }

  /// An object's entry, or an argument.
  package struct Member: Sendable {
    package var key: Name
    package var keySpan: Span
    package var value: Value

    package init(_ key: Name, _ value: Value, keySpan: Span = .none) {
      self.key = key
      self.keySpan = keySpan
      self.value = value
    }
  }

  package var kind: Kind
  package var span: Span

  package init(_ kind: Kind, _ span: Span = .none) {
    self.kind = kind
    self.span = span
  }

  package init(_ text: String) { self.init(.string(text)) }
  package init(_ number: Int) { self.init(.number(String(number))) }
  package init(_ items: [Value]) { self.init(.list(items)) }

  /// An object of the entries that aren't nil.
  package init(object entries: KeyValuePairs<String, Value?>) {
    self.init(.object(entries.compactMap { key, value in value.map { Member(Name(key), $0) } }))
  }

  /// `true`, or else nothing, for a key that is written only when it holds.
  package static func flag(_ holds: Bool) -> Value? { holds ? Value(.boolean(true)) : nil }

  package var isNull: Bool { if case .null = kind { true } else { false } }
  package var boolean: Bool? { if case .boolean(let value) = kind { value } else { nil } }
  package var number: String? { if case .number(let text) = kind { text } else { nil } }
  package var string: String? { if case .string(let text) = kind { text } else { nil } }
  /// Swift 6.3's optimiser crashes when it inlines this into an optional chain.
  @inline(never) package var variable: Name? { if case .variable(let name) = kind { name } else { nil } }
  package var items: [Value]? { if case .list(let items) = kind { items } else { nil } }
  package var members: [Member]? { if case .object(let members) = kind { members } else { nil } }

  /// The number, if it is whole: `1.0` and `1e3` are.
  package var integer: Int? {
    number.flatMap { Int($0) ?? Double($0).flatMap { Int(exactly: $0) } }
  }

  package subscript(key: Name) -> Value? { members?[key] }
  package subscript(key: String) -> Value? { members?[Name(key)] }

  /// The value as a message names it: `the string "abc"`, `a list`.
  package var summary: String {
    switch kind {
    case .null: "null"
    case .boolean(let value): "\(value)"
    case .number(let text): "the number \(text.shortened())"
    case .string(let text): "the string \(Value(text.shortened()).json)"
    case .enumValue(let name): "the enum value \(name)"
    case .variable(let name): "$\(name)"
    case .list: "a list"
    case .object: "an object"
    }
  }

  /// Equality by meaning: key order, the spelling of numbers, and quotes around an enum value don't matter.
  package func isEquivalent(to other: Value) -> Bool {
    switch (kind, other.kind) {
    case (.null, .null): return true
    case (.boolean(let left), .boolean(let right)): return left == right
    case (.number(let left), .number(let right)): return left == right || canonicalNumber == other.canonicalNumber
    case (.string(let left), .string(let right)): return left.utf8.elementsEqual(right.utf8)
    case (.enumValue(let left), .enumValue(let right)), (.variable(let left), .variable(let right)):
      return left == right
    case (.enumValue(let name), .string(let text)), (.string(let text), .enumValue(let name)):
      return name.utf8.elementsEqual(text.utf8)
    case (.list(let left), .list(let right)): return left.elementsEqual(right) { $0.isEquivalent(to: $1) }
    case (.object(let left), .object(let right)): return left.isEquivalent(to: right)
    default: return false
    }
  }

  /// One spelling for each number. Integers too long for a `Double` keep their digits.
  package var canonicalNumber: String? {
    guard let number else { return nil }
    if let integer { return Int(number) == nil && number.utf8.allSatisfy(\.isDigit) ? number : String(integer) }
    return number.utf8.allSatisfy { $0.isDigit || $0 == "-" } ? number : Double(number)?.description
  }

  /// Whether lists and objects are nested more than `levels` deep.
  package func isDeeper(than levels: Int) -> Bool {
    switch kind {
    case .list(let items): levels == 0 || items.indices.contains { items[$0].isDeeper(than: levels - 1) }
    case .object(let members): levels == 0 || members.indices.contains { members[$0].value.isDeeper(than: levels - 1) }
    default: false
    }
  }
}

extension [Value.Member] {
  package subscript(key: Name) -> Value? {
    var index = 0
    while index < count {
      if self[index].key == key { return self[index].value }
      index &+= 1
    }
    return nil
  }

  package func isEquivalent(to other: [Value.Member]) -> Bool {
    guard count == other.count else { return false }
    let order: (Value.Member, Value.Member) -> Bool = { $0.key.fingerprint < $1.key.fingerprint }
    return zip(sorted(by: order), other.sorted(by: order)).allSatisfy {
      $0.key == $1.key && $0.value.isEquivalent(to: $1.value)
    }
  }

  package var hasRepeatedKey: Bool {
    guard count > 16 else {
      return indices.contains { later in (0..<later).contains { self[$0].key == self[later].key } }
    }
    var keys = NameIndex(capacity: count)
    return contains { keys.add($0.key) != nil }
  }

  /// Calls `body` with each member whose key an earlier one has, and with the first that has it.
  package func forEachRepeat(_ body: (_ repeated: Value.Member, _ first: Value.Member) -> Void) {
    guard hasRepeatedKey else { return }
    var (keys, firsts) = (NameIndex(), [Int]())
    for index in indices {
      if let known = keys.add(self[index].key) { body(self[index], self[firsts[known]]) } else { firsts.append(index) }
    }
  }
}

extension Value {
  /// The value as a reply would hold it, with every part blamed on `span`.
  package func placed(at span: Span) -> Value {
    switch kind {
    case .list(let items): Value(.list(items.map { $0.placed(at: span) }), span)
    case .object(let members):
      Value(.object(members.map { Member($0.key, $0.value.placed(at: span), keySpan: span) }), span)
    case .enumValue(let name): Value(.string(name.description), span)
    default: Value(kind, span)
    }
  }
}
