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
