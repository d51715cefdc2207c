import GraphQLSyntax

extension Schema {
  /// Whether a null of this type, which is the slot's own or that of items inside it, needs an error to explain it.
  func isSemanticallyNonNull(_ type: TypeReference, in slot: Slot) -> Bool {
    guard let name = slot.coordinate.member, let declared = slot.definition?.type else { return false }
    func promises(_ owner: NamedType?) -> Bool {
      guard let owner, let field = owner[name], case let levels = owner.semanticLevels(of: field), !levels.isEmpty
      else { return false }
      return levels.contains(Int(declared.listDepth) - Int(type.listDepth))
    }
    return promises(slot.owner)
      || (slot.coordinate.type != slot.owner.name && promises(slot.coordinate.type.flatMap { self[$0] }))
  }
}
