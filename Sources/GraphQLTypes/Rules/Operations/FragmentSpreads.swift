import ContractBase
import GraphQLSyntax

/// A spread's fragment is defined (spec 5.5.2.1), and can apply where it is spread (5.5.2.3).
enum FragmentSpreads {
  static func check(
    _ spread: FragmentSpread, among fragments: FragmentSet, on parent: NamedType?, in context: inout RuleContext
  ) {
    guard let fragment = fragments[spread.name] else {
      let hint = context.hint(for: spread.name, among: fragments.names)
      return context.report(
        .unknownFragment, at: spread.location, about: Coordinate(spread.name),
        "no fragment is named \(spread.name)\(hint)")
    }
    checkPossible(context.schema.composite(fragment.typeCondition.name), on: parent, at: spread.location, in: &context)
  }

  static func checkPossible(
    _ type: NamedType?, on parent: NamedType?, at location: Location, in context: inout RuleContext
  ) {
    guard let type, let parent, type !== parent, !parent.includes(type.name), !type.implements(parent.name),
      !parent.objectTypes.contains(where: type.includes)
    else { return }
    let subject = parent.kind.isAbstract ? Coordinate(parent.name, type.name) : Coordinate(type.name, parent.name)
    let unimplemented = [type, parent].first { $0.kind == .interface && $0.objectTypes.isEmpty }
    let reason = unimplemented.map { "nothing implements \($0.name)" } ?? "no object is both that and \(parent.name)"
    let message = "a fragment on \(type.name) can never apply here, since \(reason)"
    context.report(.impossibleSpread, at: location, about: subject, message)
  }
}
