/// What stands in a document or a body for a part that only the running program knows, such as Swift's `\(id)`.
package enum Hole {
  /// For one name, key or value, with a number after it. No schema has such a name, since `__` is reserved.
  package static let name = "__hole"
  /// For what may be any number of selections, arguments or members, with a number after it.
  package static let several = name + "s"
  /// For part of a string. The word joiner, which doesn't show, tells it from an ellipsis that someone typed.
  package static let text = "…\u{2060}"

  /// Whether a hole of any kind stands in the text.
  package static func appears(in text: [UInt8]) -> Bool { text.contains(name) || text.contains(Self.text) }
}

extension Name {
  package var isHole: Bool { isReserved && utf8.starts(with: Hole.name.utf8) }
  package var isHoleForSeveral: Bool { isReserved && utf8.starts(with: Hole.several.utf8) }
}

extension Value {
  /// Whether nothing at all is known of it.
  package var isHole: Bool { variable?.isHole == true }

  /// Whether it is a string that is only partly known.
  package var isOpenText: Bool { string.map { Array($0.utf8).contains(Hole.text) } ?? false }

  /// Whether any part of it isn't known.
  package var hasHole: Bool {
    items?.contains(where: \.hasHole) ?? members?.contains { $0.key.isHole || $0.value.hasHole }
      ?? (isHole || isOpenText)
  }

  /// Whether a key isn't known, at any depth.
  package var hasHoleAsKey: Bool {
    items?.contains(where: \.hasHoleAsKey) ?? members?.contains { $0.key.isHole || $0.value.hasHoleAsKey } ?? false
  }
}
