/// What stands in a document or a body for a part that only the running program knows, such as Swift's `\(id)`.
package enum Hole {
  /// For a name or a key, with a number after it. No schema has such a name, since `__` is reserved.
  package static let name = "__hole"
  /// For any number of an object's members.
  package static let members = Name(name + "s")
  /// For part of a string. The word joiner, which doesn't show, tells it from an ellipsis that someone typed.
  package static let text = "…\u{2060}"
}

extension Name {
  package var isHole: Bool { isReserved && utf8.starts(with: Hole.name.utf8) }
}

extension Value {
  /// Whether nothing at all is known of it.
  package var isHole: Bool { variable?.isHole == true }

  /// Whether it is a string that is only partly known.
  package var isOpenText: Bool { string.map { Array($0.utf8).offset(of: Array(Hole.text.utf8)) != nil } ?? false }

  /// Whether any part of it isn't known.
  package var hasHole: Bool {
    items?.contains(where: \.hasHole) ?? members?.contains { $0.key.isHole || $0.value.hasHole } ?? (isHole || isOpenText)
  }
}
