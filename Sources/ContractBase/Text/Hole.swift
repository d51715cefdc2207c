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
