import ContractBase
import GraphQLSyntax

/// A fragment's type exists (spec 5.5.1.2), and is an object type, an interface or a union (5.5.1.3).
enum FragmentTypes {
  static func condition(_ use: NameUse, in context: inout RuleContext) -> NamedType? {
    guard let type = context.knownType(use.name, at: use.location) else { return nil }
    if type.kind.isComposite { return type }
    let message = "a fragment can't be on \(type.name), which is \(type.kind.phrase)"
    context.report(.fragmentOnLeafType, at: use.location, about: Coordinate(type.name), message)
    return nil
  }
}
