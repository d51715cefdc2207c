import ContractBase

package struct Header: Equatable, Sendable {
  package let name: String
  package let value: String

  package static let jsonContent = Header("Content-Type", MediaType.json)
  package static let acceptsGraphQL = Header("Accept", "application/graphql-response+json, application/json;q=0.9")

  package init(_ name: String, _ value: String) {
    self.name = name
    self.value = value
  }

  package func isNamed(_ other: String) -> Bool {
    name == other
      || (name.utf8.count == other.utf8.count && name.utf8.elementsEqual(other.utf8) { $0.lowercased == $1.lowercased })
  }

  package var isValid: Bool {
    !name.isEmpty && name.utf8.allSatisfy { (UInt8(ascii: "!")...UInt8(ascii: "~")).contains($0) && $0 != ":" }
      && !value.utf8.contains { $0.isLineBreak || $0 == 0 }
  }
}

extension [Header] {
  /// A header's value, by its name in any letter case.
  package subscript(name: String) -> String? { first { $0.isNamed(name) }?.value }

  /// Puts a header in place of any of its name.
  package mutating func set(_ name: String, to value: String) {
    removeAll { $0.isNamed(name) }
    append(Header(name, value))
  }

  /// One header of each name, whose values are joined with commas, as `HTTPURLResponse` has them.
  package var joiningRepeats: [Header] {
    reduce(into: []) { joined, header in
      guard let index = joined.firstIndex(where: { $0.isNamed(header.name) }) else { return joined.append(header) }
      joined[index] = Header(joined[index].name, "\(joined[index].value), \(header.value)")
    }
  }

  package init(_ dictionary: [String: String]) { self = dictionary.sorted(by: <).map(Header.init) }
}
