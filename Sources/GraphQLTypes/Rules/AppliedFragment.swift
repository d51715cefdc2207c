import ContractBase
import GraphQLSyntax

/// An inline fragment, or a spread with its fragment's definition.
struct AppliedFragment {
  /// Nil for an inline fragment.
  let name: Name?
  let condition: Name?
  let set: SelectionSet
  let isClientOnly: Bool
}

extension ResolvedOperation {
  /// Nil for a field, and for a spread of a fragment that isn't defined.
  func fragment(appliedBy selection: Selection) -> AppliedFragment? {
    switch selection {
    case .field:
      return nil
    case .inline(let inline):
      return AppliedFragment(
        name: nil, condition: inline.typeCondition?.name, set: inline.selectionSet,
        isClientOnly: Conventions.isClientOnly(inline.directives))
    case .spread(let spread):
      guard let fragment = fragments[spread.name] else { return nil }
      return AppliedFragment(
        name: spread.name, condition: fragment.typeCondition.name, set: fragment.selectionSet,
        isClientOnly: fragments.serverFragment(for: spread) == nil)
    }
  }
}
