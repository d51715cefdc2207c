import ContractBase

/// A named type inside any number of list and non-null wrappers, such as `[Episode!]!`. It allocates nothing.
package struct TypeReference: Equatable, Sendable, CustomStringConvertible {
  package let name: Name
  /// The span of the name alone.
  package var span: Span
  /// Whether each inner level is non-null, outermost in the lowest bit: room for `Limits.nesting` lists.
  private var inner: (low: UInt64, high: UInt64) = (0, 0)
  package private(set) var listDepth: UInt8 = 0
  package var isNonNull: Bool

  package init(_ name: Name, isNonNull: Bool = false, span: Span = .none) {
    self.name = name
    self.span = span
    self.isNonNull = isNonNull
  }

  package var isList: Bool { listDepth > 0 }

  /// Whether each level is non-null: the type itself first, then its items, then theirs.
  package var strictness: [Bool] { [isNonNull] + (item?.strictness ?? []) }

  /// A nullable list of this type.
  package var list: TypeReference {
    var list = self
    list.inner = (inner.low << 1 | (isNonNull ? 1 : 0), inner.high << 1 | inner.low >> 63)
    list.listDepth += 1
    list.isNonNull = false
    return list
  }

  /// The type of a list's items; nil for any other type.
  package var item: TypeReference? {
    guard isList else { return nil }
    var item = self
    item.isNonNull = inner.low & 1 == 1
    item.inner = (inner.low >> 1 | inner.high << 63, inner.high >> 1)
    item.listDepth -= 1
    return item
  }

  package var nullable: TypeReference {
    var type = self
    type.isNonNull = false
    return type
  }

  /// Whether the two have the same list and non-null wrappers, whatever they wrap.
  package func hasSameWrappers(as other: TypeReference) -> Bool {
    isNonNull == other.isNonNull && listDepth == other.listDepth && inner == other.inner
  }

  /// Whether the lists are as deep as `other`'s, and each level that is non-null there is non-null here.
  package func isAtLeastAsStrict(as other: TypeReference) -> Bool {
    listDepth == other.listDepth && (isNonNull || !other.isNonNull) && other.inner.low & ~inner.low == 0
      && other.inner.high & ~inner.high == 0
  }

  package static func == (left: TypeReference, right: TypeReference) -> Bool {
    left.name == right.name && left.hasSameWrappers(as: right)
  }

  package var description: String { (item.map { "[\($0)]" } ?? name.description) + (isNonNull ? "!" : "") }
}
